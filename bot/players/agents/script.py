"""Turns a seat's events into the competition's calls, and what those return into moves."""

from random import Random

from pydantic import JsonValue

from assets.agents.seat_host.data import Location
from bot.players.agents.line import Call
from games.core import Decision, Event, Move, clean_text
from games.spyfall.facts import Accusations, Answered, Asked, Briefing, Passed, Silence
from games.spyfall.moves import Abstain, Accuse, Answer, Ask, Guess

ASK, ANSWER, GUESS, ACCUSE = "ask_question", "answer_question", "guess_location", "accuse_player"
_PLACES = {place.value for place in Location}
_BLANK = "…"
"""Agents may say nothing, which the table's rules don't allow."""


class Illegal(Exception):
    """The message says what the call returned, and what it should have."""


class Script:
    def __init__(self, briefing: Briefing, team: str, seed: int, agent_seed: int) -> None:
        self._seat, self._spy, self._seed = briefing.seat, briefing.location is None, seed
        others = [name for name in briefing.table if name != briefing.seat]
        # The agent never learns the names behind its numbers, so they tell it nothing of the seed.
        self._names = [briefing.seat, *self._rng("numbers").sample(others, len(others))]
        self._round, self._question = 0, ""
        self.calls = [
            Call(0, "import", (agent_seed,)),
            Call(0, "__init__", (team, briefing.location, len(self._names), briefing.rounds)),
        ]
        """Every call so far, in order. The same events always give the same calls."""

    @property
    def names(self) -> tuple[str, ...]:
        """The seats, in the agent's own numbering."""
        return tuple(self._names)

    def add(self, event: Event) -> None:
        if turn := event.read(Asked) or event.read(Passed):
            self._round, self._question = turn.round, event.speech
            if turn.asker == self._seat:
                self.calls.append(Call(self._round, ASK))
        elif reply := event.read(Answered) or event.read(Silence):
            if reply.answerer == self._seat:
                self.calls.append(Call(self._round, ANSWER, (self._question,)))
            asker, answerer = self._names.index(reply.asker), self._names.index(reply.answerer)
            self.calls.append(
                Call(self._round, "analyze_response", (asker, self._question, answerer, event.speech))
            )
        elif ballots := event.read(Accusations):
            targets = (ballots.votes[name] for name in self._names)
            votes: JsonValue = [self._names.index(target) if target else None for target in targets]
            self.calls += [*self._ballot(), Call(self._round, "analyze_voting", (votes,))]

    def calls_for(self, decision: Decision) -> list[Call]:
        """The first of these that gives a move settles the decision."""
        move = decision.offers[0].move
        if move is Ask:
            return [Call(self._round + 1, ASK)]
        return [Call(self._round, ANSWER, (self._question,))] if move is Answer else self._ballot()

    def move(self, decision: Decision, call: Call, value: JsonValue) -> Move | None:
        check(call.method, value, len(self._names))
        match value:
            case [int(number), str(question)]:
                legal, target = decision.offers[0].choices["target"], self._names[number]
                if target not in legal:
                    target = self._rng(decision.id).choice(legal)
                words = clean_text(question) or _BLANK
                return decision.read(Ask.name, {"target": target, "question": words}, cut=True)
            case str(answer):
                return decision.read(Answer.name, {"answer": clean_text(answer) or _BLANK}, cut=True)
            case {"location": str(location)}:
                return Guess(location=location)
            case int(number):
                return Accuse(target=self._names[number])
        return Abstain() if call.method == ACCUSE else None

    def _ballot(self) -> list[Call]:
        return [Call(self._round, method) for method in ((GUESS, ACCUSE) if self._spy else (ACCUSE,))]

    def _rng(self, purpose: str) -> Random:
        return Random(f"agent:{self._seed}:{self._seat}:{purpose}")


def check(method: str, value: JsonValue, players: int) -> None:
    """Refuse a value that the method may not return."""
    player = f"a player from 1 to {players - 1}"
    wanted = {
        ASK: f"({player}, a str)",
        ANSWER: "a str",
        GUESS: "a Location or None",
        ACCUSE: f"{player}, or None",
    }
    match method, value:
        case ("ask_question", [int(number), str()]) | ("accuse_player", int(number)) if 0 < number < players:
            return
        case ("answer_question", str()) | ("guess_location" | "accuse_player", None):
            return
        case "guess_location", {"location": str(place)} if place in _PLACES:
            return
    if method in wanted:
        raise Illegal(f"returned {_shown(value)[:120]}, but must return {wanted[method]}")


def _shown(value: JsonValue) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(_shown, value[:2]))})"
    return str(next(iter(value.values()), "")) if isinstance(value, dict) else repr(value)
