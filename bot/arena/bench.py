"""The players of one match that are not people, and the questions put to them."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from bot.players.player import Player
from games.core import Cause, Choice, Decision, Match, visible


@dataclass(frozen=True, slots=True)
class Question:
    decision: Decision
    phase: str
    answer: asyncio.Task[Choice | Cause]


class Bench:
    def __init__(self, match: Match, players: Mapping[str, Player], on_answer: Callable[[], None]) -> None:
        self._match, self._players, self._on_answer = match, dict(players), on_answer
        self._told = dict.fromkeys(players, 0)
        self._open: dict[str, Question] = {}
        self._withdrawn: list[asyncio.Task[Choice | Cause]] = []
        self._replaced: list[Player] = []

    def holds(self, seat: str) -> bool:
        return seat in self._players

    async def start(self) -> None:
        await asyncio.gather(*(player.start() for player in self._players.values()))

    def substitute(self, seat: str, player: Player) -> None:
        """Seat a player that needs no starting. It is told the seat's whole history."""
        self._withdraw(seat)
        if seat in self._players:
            self._replaced.append(self._players[seat])
        self._players[seat], self._told[seat] = player, 0

    def ask(self, seconds: float) -> None:
        """Put each due decision to its player, and take back the questions that the match has left behind."""
        for seat in [seat for seat, question in self._open.items() if not self._stands(question)]:
            self._withdraw(seat)
        for decision in self._match.due():
            seat = decision.seat
            if seat in self._players and seat not in self._open:
                self._players[seat].observe(visible(self._match.events[self._told[seat] :], seat))
                self._told[seat] = len(self._match.events)
                answer = asyncio.create_task(self._players[seat].decide(decision, seconds))
                answer.add_done_callback(lambda _: self._on_answer())
                self._open[seat] = Question(decision, self._match.phase.id, answer)

    async def wait_for_all(self) -> None:
        if self._open:
            await asyncio.wait([question.answer for question in self._open.values()])

    def take_answered(self) -> Question | None:
        """The next question that has its answer and still matters."""
        for seat, question in self._open.items():
            if question.answer.done() and self._stands(question):
                return self._open.pop(seat)
        return None

    async def close(self) -> None:
        for seat in list(self._open):
            self._withdraw(seat)
        # A cancelled call records its cost as it unwinds, and the result must include it.
        await asyncio.gather(*self._withdrawn, return_exceptions=True)
        await asyncio.gather(*(player.close() for player in [*self._players.values(), *self._replaced]))
        # A finished match waits for the collector, and its players' views are most of its weight.
        self._players, self._replaced, self._withdrawn = {}, [], []

    def _stands(self, question: Question) -> bool:
        return question.phase == self._match.phase.id and question.decision.seat in self._match.decisions

    def _withdraw(self, seat: str) -> None:
        if question := self._open.pop(seat, None):
            question.answer.cancel()
            self._withdrawn.append(question.answer)
