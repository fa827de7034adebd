"""Wakes the seats that no person holds, and holds back their moves until a person could have made them."""

from dataclasses import replace
from math import inf
from typing import Protocol

from games.bot_among_us.ballot import Ballot
from games.bot_among_us.chat import Chat, mentions
from games.bot_among_us.moves import SendMessage, Vote
from games.bot_among_us.rhythm import LEAST_ROOM, Rhythm
from games.core import Decision, Move


class Table(Protocol):
    """The part of a match that turns act on."""

    now: float
    timers: dict[str, float]
    decisions: dict[str, Decision]
    ballot: Ballot
    chat: Chat

    @property
    def deadline(self) -> float: ...

    def standing(self, seat: str) -> Decision: ...

    def wake(self, seat: str) -> None: ...

    def say(self, seat: str, line: str) -> None: ...

    def vote(self, seat: str, target: str) -> None: ...


class Turns:
    """One such seat, for one phase. Its timers are `turn:SEAT`, `line:SEAT` and `vote:SEAT`."""

    def __init__(self, table: Table, seat: str, rhythm: Rhythm) -> None:
        self._table, self._seat, self._rhythm = table, seat, rhythm
        self._thinking = False
        self._held_vote: str | None = None
        self.held_line: str | None = None

    def hear_line(self, speaker: str, line: str) -> None:
        self._rhythm.hear(self._table.now)
        if speaker != self._seat and mentions(line, self._seat):
            self._rhythm.address(self._table.now)

    def hear_vote(self, target: str) -> None:
        ballot = self._table.ballot
        if target == self._seat and ballot.purpose == "elimination":
            self._rhythm.address(self._table.now)
        if len(ballot.waiting()) <= len(ballot.votes) / 2:
            self._rhythm.hurry_vote(self._table.now)

    def take(self, move: Move | None) -> None:
        table, rhythm = self._table, self._rhythm
        self._thinking = False
        rhythm.replied(table.now)
        table.decisions[self._seat] = table.standing(self._seat)
        if isinstance(move, SendMessage):
            self.held_line = move.message
            self._set("line", rhythm.typed_at(move.message))
        elif isinstance(move, Vote):
            self._held_vote = move.target
            at = min(rhythm.clicked_at(), table.deadline - 1)
            if at > table.now:
                self._set("vote", at)
            else:
                self._show_vote()

    def begin(self, seconds: float) -> None:
        """Plan the turns of a phase that has just opened, or got its full time back after a restart."""
        decision = self._table.decisions[self._seat]
        self._thinking = decision.due
        self._rhythm.plan(decision.id, self._table.now, seconds)

    def on_timer(self, what: str) -> None:
        {"turn": self._wake, "line": self._show_line, "vote": self._show_vote}[what]()

    def schedule(self) -> None:
        """Set the next turn from how things now stand."""
        self._set("turn", inf if self._thinking else min(self._vote_turn_at(), self._chat_turn_at()))

    def _vote_turn_at(self) -> float:
        table = self._table
        if self._held_vote or table.ballot.votes[self._seat]:
            return inf
        return self._rhythm.vote_turn_at(table.now, table.deadline)

    def _chat_turn_at(self) -> float:
        if self.held_line or self._held_vote:
            return inf
        return self._rhythm.chat_turn_at(self._table.now, self._table.deadline)

    def _set(self, what: str, at: float) -> None:
        name = f"{what}:{self._seat}"
        self._table.timers.pop(name, None)
        if at < inf:
            self._table.timers[name] = max(at, self._table.now)

    def _wake(self) -> None:
        table, seat = self._table, self._seat
        decision = table.standing(seat)
        left = f"{table.deadline - table.now:.0f} seconds left."
        # A vote that is nearly due goes first, so that a slow line can't crowd it out.
        if self._vote_turn_at() <= table.now + LEAST_ROOM:
            self._rhythm.take_vote_turn(table.now)
            offers = tuple(offer for offer in decision.offers if offer.move is Vote)
            decision = replace(decision, prompt=f"{decision.prompt} {left} Vote now.", offers=offers)
        elif self._chat_turn_at() <= table.now:
            self._rhythm.take_chat_turn(table.now)
            decision = replace(decision, prompt=f"{decision.prompt} {left} {self._standing_in_chat()}")
        else:  # The timer fired late, and a reply no longer fits.
            return
        self._thinking = True
        table.decisions[seat] = decision
        table.wake(seat)

    def _standing_in_chat(self) -> str:
        lines, votes = self._table.chat.lines, self._table.ballot.votes
        others = (lines.total() - lines[self._seat]) / (len(votes) - 1)
        vote = votes[self._seat]
        return (
            f"Your lines this phase: {lines[self._seat]}; the others average {others:.1f}. "
            f"{f'Your vote is on {vote}.' if vote else 'You will be asked for your vote in time.'}"
        )

    def _show_line(self) -> None:
        table = self._table
        if (free_at := table.chat.free_at(self._seat, len(table.ballot.votes))) > table.now:
            self._set("line", free_at + self._rhythm.reaction())
        elif line := self.held_line:
            self.held_line = None
            self._rhythm.rest(table.now)
            table.say(self._seat, line)

    def _show_vote(self) -> None:
        self._set("vote", inf)
        if target := self._held_vote:
            self._held_vote = None
            self._table.vote(self._seat, target)
