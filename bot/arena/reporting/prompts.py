"""What models were sent. Prompts aren't stored, so they are made again from each match's steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from bot.arena.records import Result
from bot.players.prompt import View, system_message, tools
from bot.providers.provider import Provider
from bot.providers.request import Json, Request, tool_body
from bot.providers.spec import ModelSpec
from games.core import Event, Game, Match, Missed, Played, Refusal, Resumed, Step, visible
from storage.competitors import Kind
from storage.imports import IMPORTED_RULES

USER_MESSAGE = "{user_message}"


class Rebuilt(StrEnum):
    EXACT = "exact"
    APPROXIMATE = "approximate"
    """In real time, moves that arrived together may have been shown to a seat that was asked just then."""
    NO_MODELS = "no-models"
    IMPORTED = "imported"
    RULES_CHANGED = "rules-changed"
    STAND_IN = "stand-in"
    """The moment at which a house player took over is not stored."""
    REPLAY_DIFFERS = "replay-differs"

    @property
    def lacking(self) -> bool:
        return self not in (Rebuilt.EXACT, Rebuilt.APPROXIMATE, Rebuilt.NO_MODELS)


@dataclass(slots=True)
class Asked:
    seat: str
    decision: str
    user_message: str
    answer: Played | Missed | None = None
    """None where the table moved on first."""


def template(game: Game, specs: Mapping[str, ModelSpec], providers: Mapping[str, Provider]) -> Json:
    """All that stays the same from one decision to the next: in general, and as each model is sent it."""

    def body(spec: ModelSpec) -> Json:
        request = Request(system_message(game), (), USER_MESSAGE, tools(game))
        return tool_body(providers.get(spec.provider) or Provider(spec.provider, ""), spec, request)

    return {
        "game": game.key,
        "rules_version": game.version,
        "system_message": system_message(game),
        "tools": body(ModelSpec(provider="", model=""))["tools"],
        "requests": {competitor: body(spec) for competitor, spec in specs.items()},
    }


def rebuild(
    game: Game, result: Result, steps: Sequence[Step], events: Sequence[Event]
) -> tuple[Rebuilt, list[Asked]]:
    """Each question that was put to a model, seat by seat, or why they can't be made again."""
    record = result.record
    models = [seat.name for seat in record.seats if result.holders[seat.name].kind == Kind.MODEL]
    if record.rules_version == IMPORTED_RULES:
        return Rebuilt.IMPORTED, []
    if not models:
        return Rebuilt.NO_MODELS, []
    if record.rules_version != game.version:
        return Rebuilt.RULES_CHANGED, []
    if any(seat.stand_in for seat in record.seats):
        return Rebuilt.STAND_IN, []
    try:
        replay = _Replay(game.start(record.setup), models, record.watched)
        for step in steps:
            replay.take(step)
    except (Refusal, KeyError):
        return Rebuilt.REPLAY_DIFFERS, []
    if [*map(_as_told, replay.match.events)] != [*map(_as_told, events)]:
        return Rebuilt.REPLAY_DIFFERS, []
    asked = sorted(replay.asked, key=lambda each: models.index(each.seat))
    return Rebuilt.APPROXIMATE if record.watched else Rebuilt.EXACT, asked


class _Replay:
    """Asks when the runner did: without a clock, only once every open question has been answered."""

    def __init__(self, match: Match, models: Sequence[str], real_time: bool) -> None:
        self.match, self._real_time = match, real_time
        self.asked: list[Asked] = []
        self._views = {seat: View() for seat in models}
        self._told = dict.fromkeys(models, 0)
        self._open: dict[str, tuple[str, Asked | None]] = {}

    def take(self, step: Step) -> None:
        if isinstance(step, Resumed):
            self._open.clear()
        elif self._real_time or not any(map(self._stands, self._open)):
            self._ask()
        if isinstance(step, Played | Missed) and (asked := self._open.pop(step.seat)[1]):
            asked.answer = step
        self.match.apply(step)

    def _ask(self) -> None:
        self._open = {seat: question for seat, question in self._open.items() if self._stands(seat)}
        for decision in self.match.due():
            if (seat := decision.seat) in self._open:
                continue
            asked = None
            if view := self._views.get(seat):
                view.add(visible(self.match.events[self._told[seat] :], seat))
                self._told[seat] = len(self.match.events)
                asked = Asked(seat, decision.id, "".join(view.parts()) + view.question(decision))
                self.asked.append(asked)
            self._open[seat] = self.match.phase.id, asked

    def _stands(self, seat: str) -> bool:
        return self._open[seat][0] == self.match.phase.id and seat in self.match.decisions


def _as_told(event: Event) -> tuple[object, ...]:
    return event.kind, event.audience, event.text, event.speaker, event.speech
