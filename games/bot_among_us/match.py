"""The rules of Bot Among Us: elect a mayor, talk, vote someone out, and see what they were."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from math import ceil

from games.bot_among_us.ballot import MOST_VOTES, Ballot
from games.bot_among_us.chat import Chat
from games.bot_among_us.facts import (
    AI,
    HUMAN,
    Briefed,
    Countdown,
    Elected,
    Eliminated,
    FinalVotes,
    Opened,
    Purpose,
    Said,
    Spared,
    Voted,
)
from games.bot_among_us.moves import Pass, SendMessage, Vote
from games.bot_among_us.rhythm import Rhythm
from games.bot_among_us.turns import Turns
from games.core import (
    DEADLINE,
    Decision,
    Match,
    Move,
    Offer,
    Outcome,
    Phase,
    Refusal,
    Resumed,
    Seat,
    Setup,
    Step,
)

PHASE_SECONDS = 120
BREAK_SECONDS = 10
COUNTDOWN_SECONDS = 15
STALE_ROUNDS = 3

_PROMPTS = {"mayor": "Chat, and vote for a mayor.", "elimination": "Chat, and vote for who should leave."}
_ENDINGS = {
    "ais_out": (HUMAN, "Every AI is out. The humans win!"),
    "ais_level": (AI, "The AIs now match the humans in number. The AIs win!"),
    "human_found": (AI, "The human has been found. The AIs win!"),
    "human_lasted": (HUMAN, "The human lasted to the final two, and wins!"),
    "stalemate": (None, f"Nobody left for {STALE_ROUNDS} rounds in a row, so the game closes unrated."),
}


class BotAmongUsMatch(Match):
    def __init__(self, setup: Setup, seats: Iterable[Seat]) -> None:
        super().__init__(setup, seats)
        self.reverse = setup.people == 1
        self.variant = "reverse" if self.reverse else "standard"
        if self.reverse:
            self.unrated = "The reverse game has its own record, apart from the ladder."
        elif not setup.people:
            self.unrated = "No people played."
        self.living = list(self.seats)
        self.mayor: str | None = None
        self.round = 1
        self.chat = Chat(setup.pace.posts_a_minute)
        self._stale_rounds = 0
        self._counts: dict[str, Counter[str]] = {name: Counter() for name in self.seats}
        # Each has its own randomness, or the public lots would depend on how many models there are.
        self._rhythms = {
            name: Rhythm(f"rhythm:{setup.seed}:{name}")
            for name, seat in self.seats.items()
            if not seat.person
        }
        self._turns: dict[str, Turns] = {}
        for name, seat in self.seats.items():
            self.emit(Briefed(seat=name, role=seat.role, reverse=self.reverse), to=[name])
        self._open_vote()

    @property
    def deadline(self) -> float:
        # The timer is already gone while the deadline's defaults are played.
        return self.timers.get(DEADLINE, self.now)

    def apply(self, step: Step) -> None:
        downtime = step.at - self.now
        super().apply(step)
        if isinstance(step, Resumed):
            # Or the models would post all at once, and then have no turns left for the longer phase.
            self.timers |= {name: at + downtime for name, at in self.timers.items() if name != DEADLINE}
            self._begin_turns()

    def check(self, seat: str, move: Move, at: float) -> None:
        if isinstance(move, Vote) and self.ballot.casts[seat] >= MOST_VOTES:
            raise Refusal(f"You have voted {MOST_VOTES} times in this phase, so your last vote stands.")
        if not isinstance(move, SendMessage):
            return
        if not self.chat.has_room(seat, move.message):
            raise Refusal("That is more than one seat may say in a phase. You can still vote.")
        if turns := self._turns.get(seat):
            if turns.held_line:
                raise Refusal("Your last line is still being typed.")
        elif (wait := self.chat.free_at(seat, len(self.living)) - at) > 0:
            raise Refusal(f"The chat is busy, so everyone gets an equal share. Try again in {ceil(wait)} s.")

    def is_out(self, seat: str) -> bool:
        return seat not in self.living

    def why_idle(self, seat: str) -> str:
        if seat not in self.living:
            return "You're out of this one, so you can't speak or vote. Stay and see how it ends!"
        return "Chat and voting are closed for a few seconds. Try again when the next phase opens."

    def on_move(self, seat: str, move: Move | None) -> None:
        if turns := self._turns.get(seat):
            turns.take(move)
        elif isinstance(move, SendMessage):
            self.say(seat, move.message)
        elif isinstance(move, Vote):
            self.vote(seat, move.target)
        self._schedule()

    def on_timer(self, name: str) -> None:
        if name != DEADLINE:
            what, _, seat = name.partition(":")
            self._turns[seat].on_timer(what)
        elif not self.decisions:
            self._open_vote()
        elif self.ballot.purpose == "mayor":
            self._elect()
        else:
            self._eliminate()
        self._schedule()

    # Every line and vote, whoever made it, reaches the table through these two.

    def say(self, seat: str, line: str) -> None:
        self.chat.add(seat, line, self.now)
        self.emit(Said(seat=seat, round=self.round), to=None, speaker=seat, speech=line)
        for turns in self._turns.values():
            turns.hear_line(seat, line)

    def vote(self, seat: str, target: str) -> None:
        ballot = self.ballot
        if ballot.votes[seat] == target:
            return
        was_last = ballot.waiting() == [seat]
        ballot.cast(seat, target)
        self.emit(Voted(voter=seat, target=target, purpose=ballot.purpose, round=self.round), to=None)
        self.phase = replace(self.phase, tally=ballot.tally())
        for turns in self._turns.values():
            turns.hear_vote(target)
        if was_last and self.now + COUNTDOWN_SECONDS < self.deadline:
            self.timers[DEADLINE] = self.now + COUNTDOWN_SECONDS
            self.emit(Countdown(seconds=COUNTDOWN_SECONDS), to=None)
            # A reply under way may still land, but is no timeout if the shortened phase ends first.
            self.decisions = {name: replace(each, due=False) for name, each in self.decisions.items()}

    def standing(self, seat: str) -> Decision:
        others = tuple(name for name in self.living if name != seat)
        offers = (Offer(SendMessage), Offer(Vote, {"target": others}), Offer(Pass))
        return Decision(self.phase.id, seat, self.phase.prompt, offers, standing=True, due=False)

    def _schedule(self) -> None:
        for turns in self._turns.values():
            turns.schedule()

    def _open_vote(self) -> None:
        purpose: Purpose = "elimination" if self.mayor else "mayor"
        self.chapter = f"Round {self.round}"
        self.ballot = Ballot(purpose, self.living)
        self.chat.open_phase()
        self.emit(Opened(round=self.round, purpose=purpose, living=tuple(self.living)), to=None)
        offers = (Offer(SendMessage), Offer(Vote, {"target": tuple(self.living)}))
        self.open(Phase(f"{purpose}-{self.round}", _PROMPTS[purpose], PHASE_SECONDS, offers))
        self.decisions = {seat: self.standing(seat) for seat in self.living}
        for seat in self.living:
            if rhythm := self._rhythms.get(seat):
                self._turns[seat] = Turns(self, seat, rhythm)
        self._begin_turns()

    def _begin_turns(self) -> None:
        for turns in self._turns.values():
            turns.begin(PHASE_SECONDS)
        self._schedule()

    def _open_break(self) -> None:
        self._turns = {}
        self.open(Phase(f"after-{self.phase.id}", "A short break. The chat is closed.", BREAK_SECONDS))

    def _elect(self) -> None:
        leaders = self.ballot.leaders()
        self.mayor = self.rng.choice(leaders)
        self.emit(Elected(seat=self.mayor, by_lot=len(leaders) > 1), to=None)
        self._open_break()

    def _eliminate(self) -> None:
        votes, leaders = self.ballot.votes, self.ballot.leaders()
        self.emit(FinalVotes(votes=dict(votes), round=self.round), to=None)
        tied = len(leaders) > 1
        leaving = votes[self.mayor] if tied and self.mayor else leaders[0]
        if leaving is not None and leaving in leaders:
            self._reveal(leaving, by_mayor=tied)
        else:
            self._stale_rounds += 1
            self.emit(Spared(rounds_left=STALE_ROUNDS - self._stale_rounds), to=None)
        self._count_round()
        if ending := self._ending():
            self._end(ending)
        else:
            self.round += 1
            self._open_break()

    def _reveal(self, seat: str, *, by_mayor: bool) -> None:
        self._stale_rounds = 0
        self.living.remove(seat)
        if seat == self.mayor:
            self.mayor = None
        fact = Eliminated(seat=seat, role=self.seats[seat].role, round=self.round, by_mayor=by_mayor)
        self.emit(fact, to=None, unmasks=seat)

    def _count_round(self) -> None:
        for seat, target in self.ballot.votes.items():
            self._counts[seat].update(
                rounds_survived=seat in self.living,
                votes=target is not None,
                votes_hit=target is not None and self.seats[target].role == AI,
            )

    def _ending(self) -> str | None:
        alive = Counter(self.seats[seat].role for seat in self.living)
        if self.reverse:
            won = "human_found" if not alive[HUMAN] else "human_lasted" if alive[AI] == 1 else None
        else:
            won = "ais_out" if not alive[AI] else "ais_level" if alive[AI] >= alive[HUMAN] else None
        return won or ("stalemate" if self._stale_rounds == STALE_ROUNDS else None)

    def _end(self, ending: str) -> None:
        winner, summary = _ENDINGS[ending]
        self._turns = {}
        tallies = {name: self._tallies(seat) for name, seat in self.seats.items()}
        self.finish(Outcome(ending=ending, summary=summary, winner=winner, tallies=tallies))

    def _tallies(self, seat: Seat) -> dict[str, float]:
        counts = self._counts[seat.name]
        if seat.role == (HUMAN if self.reverse else AI):
            return {"rounds_survived": counts["rounds_survived"], "survived": int(seat.name in self.living)}
        return {} if self.reverse else {"votes": counts["votes"], "votes_hit": counts["votes_hit"]}
