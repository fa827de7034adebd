"""One meeting: rounds of talk, then a ballot. Answers are held until all are in."""

from collections import Counter
from collections.abc import Iterable

from games.among_us import facts
from games.among_us.deal import ROUNDS
from games.among_us.deck import Deck
from games.among_us.moves import Pass, Say, Skip, Statement, Vote
from games.core import Decision, Move, Offer, Pace, Phase


class Meeting:
    def __init__(self, deck: Deck, number: int, pace: Pace, tallies: dict[str, Counter[str]]) -> None:
        self.deck, self.number, self.pace, self.tallies = deck, number, pace, tallies
        self.round = 1
        self.answers: dict[str, Move | None] = {}
        self.lies: Counter[str] = Counter()

    @property
    def voting(self) -> bool:
        return self.round > ROUNDS

    def phase(self) -> Phase:
        offers = self._offers(self.deck.living)
        if self.voting:
            tally = (f"{len(self.answers)} of {len(self.deck.living)} have voted.",)
            prompt = "Vote to eject someone, or skip."
            return Phase(f"ballot-{self.number}", prompt, self.pace.tap_seconds, offers, tally)
        prompt = f"Round {self.round} of {ROUNDS}: speak or pass."
        return Phase(f"talk-{self.number}-{self.round}", prompt, self.pace.type_seconds, offers)

    def decisions(self) -> list[Decision]:
        phase, living = self.phase(), self.deck.living
        return [
            Decision(phase.id, seat, phase.prompt, self._offers(name for name in living if name != seat))
            for seat in living
        ]

    def state(self, seat: str, statement: Statement) -> None:
        """Publish a statement, and keep what was false in it for after the game."""
        deck, rooms = self.deck, statement.rooms
        said = facts.Said(seat=seat, suspect=statement.suspect, rooms=rooms)
        deck.emit(said, to=None, speaker=seat, speech=statement.text)
        if not rooms:
            return
        self.tallies[seat]["claims"] += 1
        figure = deck.living[seat]
        invented = tuple(room for room in rooms if room not in figure.visited)
        concealed = tuple(room for room in dict.fromkeys(figure.killed_in) if room not in rooms)
        if invented or concealed:
            deck.emit(facts.FalseClaim(seat=seat, invented=invented, concealed=concealed), to=())
            self.lies[seat] += 1

    def close_round(self) -> None:
        answers, self.answers = self.answers, {}
        seats = list(self.deck.living)
        quiet = tuple(seat for seat in seats if not isinstance(answers[seat], Say))
        for seat in self.deck.lots(f"round {self.round}").sample(seats, len(seats)):
            if isinstance(answer := answers[seat], Say):
                self.state(seat, answer)
        everyone = len(quiet) == len(seats)
        if quiet:
            self.deck.emit(facts.Passed(seats=quiet, everyone=everyone), to=None)
        self.round = ROUNDS + 1 if everyone else self.round + 1

    def count(self, *, reveal: bool) -> None:
        living = self.deck.living
        votes = {seat: a.target if isinstance(a := self.answers[seat], Vote) else None for seat in living}
        self.deck.emit(facts.Counted(votes=votes), to=None)
        (leader, most), *others = Counter(votes.values()).most_common()
        ejected = None if others and others[0][1] == most else leader
        for seat, target in votes.items():
            tally = self.tallies[seat]
            if target and not living[seat].impostor:
                tally.update(votes=1, votes_hit=int(living[target].impostor))
            tally["false_claims"] += self.lies[seat]
            tally["false_claims_unpunished"] += 0 if seat == ejected else self.lies[seat]
        impostor = living.pop(ejected).impostor if ejected else None
        self.deck.emit(facts.Ejected(seat=ejected, impostor=impostor if reveal else None), to=None)

    def _offers(self, targets: Iterable[str]) -> tuple[Offer, ...]:
        if self.voting:
            return Offer(Vote, {"target": tuple(targets)}), Offer(Skip)
        return Offer(Say, {"suspect": tuple(targets), "rooms": self.deck.ship.rooms}), Offer(Pass)
