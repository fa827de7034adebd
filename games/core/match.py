"""One playing of a game: a deterministic state machine that takes steps and emits events."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from random import Random

from pydantic import BaseModel

from games.core.events import Defaulted, Ended, Event, Fact, Thought
from games.core.moves import Decision, Move, Offer, clean_text
from games.core.refusal import Refusal
from games.core.steps import DEADLINE, Cause, Expired, Missed, Played, Resumed, Step
from games.core.table import Seat, Setup

THOUGHT_LIMIT = 600


@dataclass(frozen=True, slots=True)
class Phase:
    """The public face of the match now. It reads the same whichever seat holds a secret."""

    id: str
    prompt: str
    seconds: float
    offers: tuple[Offer, ...] = ()
    """Buttons for all to see. They carry the phase's id, so decisions that they serve share it."""
    tally: tuple[str, ...] = ()
    """Lines that change while the phase is open, such as a live count of votes."""
    quiet: bool = False
    """Played out in private panels alone, so no public post shows its deadline."""


class Outcome(BaseModel, frozen=True):
    ending: str
    summary: str
    winner: str | None
    """The role that won. None closes the match unrated."""
    tallies: dict[str, dict[str, float]] = {}
    """Each seat's counts, such as points, which the game's measures sum over matches."""


class Match(ABC):
    """A game subclasses this, deals in its constructor, and opens its first phase there."""

    variant = "standard"
    unrated: str | None = None
    """Why the rules keep this match off the ladder, however it ends."""
    phase: Phase

    def __init__(self, setup: Setup, seats: Iterable[Seat]) -> None:
        self.setup = setup
        self.seats = {seat.name: seat for seat in seats}
        self.rng = Random(f"play:{setup.seed}")
        self.now = 0.0
        self.chapter = "Start"
        self.events: list[Event] = []
        self.decisions: dict[str, Decision] = {}
        self.timers: dict[str, float] = {}
        """When each falls due, in match time. Opening a phase clears them, so none fires in the next."""
        self.outcome: Outcome | None = None
        self.asked: Counter[str] = Counter()
        self.missed: dict[str, Counter[Cause]] = {name: Counter() for name in self.seats}

    # What a runner calls.

    def apply(self, step: Step) -> None:
        """Take one step, or raise a refusal and change nothing."""
        if self.outcome is not None:
            raise Refusal("This game is over.")
        match step:
            case Played():
                decision = self.decision(step.seat, step.decision)
                move = decision.read(step.move, step.arguments)
                self.check(step.seat, move, step.at)
                self.now = step.at
                if thought := clean_text(step.thought)[:THOUGHT_LIMIT]:
                    self.emit(Thought(), to=[step.seat], speaker=step.seat, speech=thought)
                self._answer(decision, move)
            case Missed():
                decision = self.decision(step.seat, step.decision)
                self.now = step.at
                self._default(decision, step.cause)
            case Expired():
                del self.timers[step.timer]
                self.now = step.at
                self._expire(step.timer)
            case Resumed():
                self.now = step.at
                self.timers[DEADLINE] = step.at + self.phase.seconds

    def decision(self, seat: str, decision_id: str | None = None) -> Decision:
        """The seat's open decision, which must be the one named, if one is."""
        if self.outcome is not None:
            raise Refusal("This game is over.")
        decision = self.decisions.get(seat)
        if decision is not None and decision_id in (None, decision.id):
            return decision
        if decision is None and decision_id in (None, self.phase.id):
            raise Refusal(self.why_idle(seat))
        raise Refusal("That moment has passed. Use the newest buttons.")

    def due(self) -> list[Decision]:
        return [decision for decision in self.decisions.values() if decision.due]

    def next_timer(self) -> tuple[str, float]:
        return min(self.timers.items(), key=lambda timer: timer[1])

    # What a game provides.

    @abstractmethod
    def on_move(self, seat: str, move: Move | None) -> None:
        """Play a legal move. None is the decision's default."""

    def on_timer(self, name: str) -> None:
        """A timer fell due. For the deadline, the defaults have been played and left the phase open."""
        raise NotImplementedError(f"Nothing handles the timer {name} in phase {self.phase.id}.")

    def check(self, seat: str, move: Move, at: float) -> None:  # noqa: B027
        """Refuse a move that its offer allows but the moment doesn't. Must change nothing."""

    def is_out(self, seat: str) -> bool:
        """Whether the seat has been eliminated, and so has nothing left to forfeit."""
        return False

    def why_idle(self, seat: str) -> str:
        """What to tell a seat that tries to act with no decision open."""
        return f"There is nothing for you to do right now. {self.phase.prompt}"

    # What a game calls.

    def emit(
        self,
        fact: Fact,
        *,
        to: Iterable[str] | None,
        speaker: str | None = None,
        speech: str = "",
        unmasks: str | None = None,
    ) -> None:
        """Record a fact. There is no default audience, so that nothing is public by oversight."""
        self.events.append(
            Event(
                kind=fact.kind,
                at=self.now,
                chapter=self.chapter,
                audience=None if to is None else tuple(to),
                text=fact.narrate(),
                speaker=speaker,
                speech=speech,
                unmasks=unmasks,
                fact=fact,
            )
        )

    def open(self, phase: Phase, decisions: Iterable[Decision] = ()) -> None:
        """Start a phase, closing every decision and timer of the last."""
        self.phase = phase
        self.decisions = {decision.seat: decision for decision in decisions}
        self.timers = {DEADLINE: self.now + phase.seconds}

    def wake(self, seat: str) -> None:
        """Ask again for a move on the seat's standing decision."""
        self.decisions[seat] = replace(self.decisions[seat], due=True)

    def finish(self, outcome: Outcome) -> None:
        self.emit(Ended(ending=outcome.ending, summary=outcome.summary), to=None)
        self.outcome = outcome
        self.decisions, self.timers = {}, {}

    def _answer(self, decision: Decision, move: Move | None) -> None:
        self.asked[decision.seat] += 1
        if decision.standing:
            self.decisions[decision.seat] = replace(decision, due=False)
        else:
            del self.decisions[decision.seat]
        self.on_move(decision.seat, move)

    def _default(self, decision: Decision, cause: Cause) -> None:
        self.missed[decision.seat][cause] += 1
        # Hidden until the end: a provider's failure must look like a person's silence.
        self.emit(Defaulted(seat=decision.seat, cause=cause), to=())
        self._answer(decision, None)

    def _expire(self, timer: str) -> None:
        phase = self.phase.id

        def still_open() -> bool:
            return self.outcome is None and self.phase.id == phase

        if timer == DEADLINE:
            for seat in [decision.seat for decision in self.due()]:
                if still_open() and seat in self.decisions:
                    self._default(self.decisions[seat], Cause.TIMEOUT)
        if still_open():
            self.on_timer(timer)
