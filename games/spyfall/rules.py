"""The rules of Spyfall: ask, answer, accuse, until someone is indicted, the spy guesses or time is up."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import Field

from games.core import Decision, Match, Move, Offer, Options, Outcome, Phase, Seat, Setup
from games.spyfall.facts import (
    NON_SPY,
    SPY,
    Accusations,
    Answered,
    Asked,
    Briefing,
    Passed,
    Reveal,
    Silence,
    quorum,
)
from games.spyfall.moves import Abstain, Accuse, Answer, Ask, Guess


class SpyfallOptions(Options):
    rounds: int = Field(12, ge=1, le=40, description="How many questions are asked before the spy gets away.")
    early_accusations: bool = Field(
        False, description="Open accusations from round 1, even with people at the table."
    )


@dataclass(frozen=True, slots=True)
class Deal:
    """Everything that chance settles before the first question."""

    table: tuple[str, ...]
    people: frozenset[str]
    spy: str
    location: str
    first: str


@dataclass(frozen=True, slots=True)
class Ending:
    key: str
    winner: str
    points: int
    """For each winner."""
    story: str


RIGHT_GUESS = Ending(
    "right-guess", SPY, 4, "{spy} was the spy, and names the location: {location}! The spy wins."
)
WRONG_GUESS = Ending(
    "wrong-guess",
    NON_SPY,
    1,
    "{spy} was the spy, and guesses {guess}. Wrong! The location was {location}. The non-spies win.",
)
SPY_INDICTED = Ending(
    "spy-indicted", NON_SPY, 1, "Caught! {spy} was the spy. The location was {location}. The non-spies win."
)
NON_SPY_INDICTED = Ending(
    "non-spy-indicted",
    SPY,
    4,
    "{indicted} was innocent! {spy} was the spy. The location was {location}. The spy wins.",
)
OUT_OF_ROUNDS = Ending(
    "out-of-rounds",
    SPY,
    2,
    "Time is up, and {spy}, the spy, slips away. The location was {location}. The spy wins.",
)


def indicted_by(votes: Mapping[str, str | None]) -> str | None:
    counts = Counter(target for target in votes.values() if target)
    if counts.total() < quorum(len(votes)):
        return None
    leaders = [seat for seat, count in counts.items() if count == max(counts.values())]
    return leaders[0] if len(leaders) == 1 else None


class SpyfallMatch(Match):
    def __init__(self, setup: Setup, deal: Deal, locations: tuple[str, ...]) -> None:
        super().__init__(
            setup,
            (Seat(name, SPY if name == deal.spy else NON_SPY, name in deal.people) for name in deal.table),
        )
        options = SpyfallOptions.read(setup.options)
        self.deal = deal
        self.locations = locations
        self.rounds = options.rounds
        self.early_accusations = options.early_accusations or not deal.people
        self.round = 0
        self.asker = deal.first
        self.just_asked_by: str | None = None
        self.had_turn: set[str] = set()
        self.ballots: dict[str, Move | None] = {}
        self.accused: dict[str, list[str]] = {name: [] for name in deal.table}
        for seat in self.seats.values():
            briefing = Briefing(
                seat=seat.name,
                role=seat.role,
                location=None if seat.role == SPY else deal.location,
                table=deal.table,
                rounds=self.rounds,
                early_accusations=self.early_accusations,
            )
            self.emit(briefing, to=[seat.name])
        self._next_round()

    def on_move(self, seat: str, move: Move | None) -> None:
        if self._in("ask"):
            self._ask(move)
        elif self._in("answer"):
            self._reply(seat, move)
        else:
            self.ballots[seat] = move
            # Even a guess waits for every ballot, so the order of arrival changes nothing.
            if not self.decisions:
                self._count()

    def why_idle(self, seat: str) -> str:
        if self._in("accuse"):
            return "Your choice is in. It is shown once everyone has chosen."
        return f"It isn't your turn. {self.phase.prompt}"

    def _in(self, step: str) -> bool:
        return self.phase.id == f"{step}-{self.round}"

    def _others(self, *left_out: str | None) -> tuple[str, ...]:
        return tuple(name for name in self.seats if name not in left_out)

    def _turn(self, step: str, seat: str, public: str, private: str, offer: Offer) -> None:
        self.had_turn.add(seat)
        phase = Phase(f"{step}-{self.round}", self._dated(public), self.setup.pace.type_seconds, (offer,))
        self.open(phase, [Decision(phase.id, seat, self._dated(private), (offer,))])

    def _dated(self, prompt: str) -> str:
        return f"Round {self.round} of {self.rounds}: {prompt}"

    def _next_round(self) -> None:
        if self.round == self.rounds:
            self._end(OUT_OF_ROUNDS)
            return
        self.round += 1
        self.chapter = f"Round {self.round}"
        offer = Offer(Ask, {"target": self._others(self.asker, self.just_asked_by)})
        self._turn("ask", self.asker, f"{self.asker} to ask.", "ask another player a question.", offer)

    def _ask(self, move: Move | None) -> None:
        asker = self.asker
        if isinstance(move, Ask):
            asked = Asked(round=self.round, asker=asker, target=move.target)
            self.emit(asked, to=None, speaker=asker, speech=move.question)
            public, private = f"{move.target} to answer {asker}.", f"answer {asker}'s question."
            self._turn("answer", move.target, public, private, Offer(Answer))
        else:
            self.asker, self.just_asked_by = self.rng.choice(self._others(asker, self.just_asked_by)), None
            self.emit(Passed(round=self.round, asker=asker, to=self.asker), to=None)
            self._call_for_accusations()

    def _reply(self, seat: str, move: Move | None) -> None:
        if isinstance(move, Answer):
            answered = Answered(round=self.round, answerer=seat, asker=self.asker)
            self.emit(answered, to=None, speaker=seat, speech=move.answer)
        else:
            self.emit(Silence(round=self.round, answerer=seat, asker=self.asker), to=None)
        self.asker, self.just_asked_by = seat, self.asker
        self._call_for_accusations()

    def _call_for_accusations(self) -> None:
        if not (self.early_accusations or self.had_turn == set(self.seats) or 2 * self.round >= self.rounds):
            self._next_round()
            return
        self.ballots = {}
        phase = Phase(
            f"accuse-{self.round}",
            self._dated("who is the spy? Accuse or abstain, in secret."),
            self.setup.pace.tap_seconds,
            (Offer(Accuse, {"target": self._others()}), Offer(Abstain)),
        )
        self.open(phase, [self._ballot(phase.id, seat) for seat in self.seats])

    def _ballot(self, phase: str, seat: str) -> Decision:
        offers = (Offer(Accuse, {"target": self._others(seat)}), Offer(Abstain))
        if seat != self.deal.spy:
            return Decision(phase, seat, self._dated("accuse a player or abstain."), offers)
        prompt = self._dated("accuse a player, abstain or guess the location.")
        return Decision(phase, seat, prompt, (*offers, Offer(Guess, {"location": self.locations})))

    def _count(self) -> None:
        if isinstance(guess := self.ballots[self.deal.spy], Guess):
            self._end(RIGHT_GUESS if guess.location == self.deal.location else WRONG_GUESS, guess.location)
            return
        votes: dict[str, str | None] = dict.fromkeys(self.seats)
        for seat, move in self.ballots.items():
            if isinstance(move, Accuse):
                votes[seat] = move.target
                self.accused[seat].append(move.target)
        indicted = indicted_by(votes)
        self.emit(Accusations(votes=votes, round=self.round, indicted=indicted), to=None)
        if indicted:
            self._end(SPY_INDICTED if indicted == self.deal.spy else NON_SPY_INDICTED, indicted=indicted)
        else:
            self._next_round()

    def _end(self, ending: Ending, guess: str | None = None, indicted: str | None = None) -> None:
        spy, location = self.deal.spy, self.deal.location
        tallies: dict[str, dict[str, float]] = {}
        for name, seat in self.seats.items():
            # The spy knows that its accusations are false, so they say nothing of its accuracy.
            accused = [] if name == spy else self.accused[name]
            points = ending.points if seat.role == ending.winner else 0
            tallies[name] = {"points": points, "votes": len(accused), "votes_hit": accused.count(spy)}
        self.emit(Reveal(spy=spy, location=location, guess=guess), to=())
        summary = ending.story.format(spy=spy, location=location, guess=guess, indicted=indicted)
        self.finish(Outcome(ending=ending.key, summary=summary, winner=ending.winner, tallies=tallies))
