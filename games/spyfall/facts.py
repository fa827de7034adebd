"""What can happen in Spyfall, and how it is told."""

from games.core import Ballots, Fact
from games.core.wording import doing, grouped, listed

SPY = "spy"
NON_SPY = "non-spy"


class Briefing(Fact):
    """A seat's first event, and its only secret."""

    kind = "briefing"
    seat: str
    role: str
    location: str | None
    table: tuple[str, ...]
    rounds: int
    early_accusations: bool

    def narrate(self) -> str:
        secret = (
            f"You are not the spy. The location is: {self.location}."
            if self.location
            else "You are the spy, so you don't know the location."
        )
        opening = (
            "Accusations are open from round 1."
            if self.early_accusations
            else "Accusations open once everyone has had a turn, or half the rounds are gone."
        )
        return (
            f"You are {self.seat}. {secret} At the table: {listed(self.table)}. "
            f"The game ends after round {self.rounds}. {opening}"
        )


class Asked(Fact):
    kind = "asked"
    round: int
    asker: str
    target: str

    def narrate(self) -> str:
        return f"{self.asker} asks {self.target}"


class Answered(Fact):
    kind = "answered"
    round: int
    answerer: str
    asker: str

    def narrate(self) -> str:
        return f"{self.answerer} answers {self.asker}"


class Passed(Fact):
    """A missed question."""

    kind = "passed"
    round: int
    asker: str
    to: str

    def narrate(self) -> str:
        return f"No question from {self.asker}. The turn passes to {self.to}."


class Silence(Fact):
    """A missed answer."""

    kind = "silence"
    round: int
    answerer: str
    asker: str

    def narrate(self) -> str:
        return f"{self.answerer} meets {self.asker}'s question with silence."


class Accusations(Ballots):
    round: int
    indicted: str | None

    def narrate(self) -> str:
        accusers = {target: voters for target, voters in grouped(self.votes).items() if target}
        if not accusers:
            return "Nobody points a finger."
        charges = " ".join(
            f"{doing(voters, 'accuse')} {target}."
            for target, voters in sorted(accusers.items(), key=lambda charge: -len(charge[1]))
        )
        if self.indicted:
            return f"{charges} {self.indicted} is indicted!"
        count, needed = sum(map(len, accusers.values())), quorum(len(self.votes))
        if count >= needed:
            return f"{charges} A tie, so nobody is indicted."
        return f"{charges} It takes {needed} accusers to indict."


class Reveal(Fact):
    """The deal, for programs that read a finished match. The ending says it in words."""

    kind = "reveal"
    spy: str
    location: str
    guess: str | None


def quorum(seats: int) -> int:
    """How many must accuse somebody for an indictment."""
    return seats // 2 + 1
