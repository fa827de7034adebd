"""One phase's open vote."""

from collections import Counter
from collections.abc import Sequence

from games.bot_among_us.facts import Purpose

MOST_VOTES = 20
"""For one seat in one phase, changes included."""


class Ballot:
    def __init__(self, purpose: Purpose, voters: Sequence[str]) -> None:
        self.purpose: Purpose = purpose
        self.votes: dict[str, str | None] = dict.fromkeys(voters)
        self.casts: Counter[str] = Counter()

    def cast(self, voter: str, target: str) -> None:
        self.votes[voter] = target
        self.casts[voter] += 1

    def waiting(self) -> list[str]:
        return [voter for voter, target in self.votes.items() if target is None]

    def backers(self, target: str) -> list[str]:
        return [voter for voter, choice in self.votes.items() if choice == target]

    def leaders(self) -> list[str]:
        """The seats with the most votes: all of them, if nobody has voted."""
        counts = Counter(self.votes.values())
        most = max(counts[seat] for seat in self.votes)
        return [seat for seat in self.votes if counts[seat] == most]

    def tally(self) -> tuple[str, ...]:
        ranked = sorted(((seat, self.backers(seat)) for seat in self.votes), key=lambda row: -len(row[1]))
        return tuple(f"{seat}: {len(voters)} ({', '.join(voters)})" for seat, voters in ranked if voters)
