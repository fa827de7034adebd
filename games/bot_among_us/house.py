"""Scripted players. A stronger one writes more like a person, and weighs the evidence with less noise."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from random import Random
from statistics import fmean

from games.bot_among_us.chat import mentions
from games.bot_among_us.facts import AI, HUMAN, Eliminated, Opened, Said, Voted
from games.bot_among_us.moves import Pass, SendMessage, Vote
from games.bot_among_us.view import View
from games.core import Choice, Decision, Event, Strength

Talk = Mapping[str, Mapping[str, Sequence[str]]]
"""Lines by voice ("casual" or "stiff"), then by occasion."""

_STIFFNESS = {Strength.EASY: 0.7, Strength.MEDIUM: 0.25, Strength.HARD: 0.0}
_NOISE = {Strength.EASY: 3.0, Strength.MEDIUM: 0.8, Strength.HARD: 0.2}
_ACCUSING = ("bot", "ai", "sus", "human", "vote", "voting", "suspicious", "fake")
_QUIET_SHARE = 0.15


class HouseScript:
    def __init__(self, talk: Talk, strength: Strength, seat: str, rng: Random) -> None:
        self._talk, self._strength, self._seat, self._rng = talk, strength, seat, rng
        self._view = View()
        self._polish: defaultdict[str, list[float]] = defaultdict(list)
        self._record: Counter[str] = Counter()
        self._hunches: dict[str, float] = {}
        self._heard: set[str] = set()
        self._cue: tuple[str, str] | None = None
        """The occasion to react to, and the seat that it is about."""

    def observe(self, event: Event) -> None:
        self._view.observe(event)
        if said := event.read(Said):
            self._hear(said.seat, event.speech)
        elif voted := event.read(Voted):
            if voted.target == self._seat and voted.purpose == "elimination":
                self._cue = ("defend", voted.voter)
        elif out := event.read(Eliminated):
            for voter in self._view.ballot.backers(out.seat):
                self._record[voter] += -1 if out.role == self._quarry else 1
            self._cue = ("hit" if out.role == self._quarry else "miss", out.seat)
        elif event.read(Opened):
            self._hunches = {seat: self._rng.gauss(0, _NOISE[self._strength]) for seat in self._view.living}

    def decide(self, decision: Decision) -> Choice:
        ballot = self._view.ballot
        target = self._target()
        must_vote = all(offer.move is Vote for offer in decision.offers)
        if must_vote or (ballot.votes[self._seat] not in (None, target) and not self._cue):
            return Choice(Vote(target=target), f"{target} is my best bet.")
        if self._cue:
            (occasion, name), self._cue = self._cue, None
        elif self._rng.random() < _QUIET_SHARE:
            return Choice(Pass())
        else:
            occasion, name = self._rng.choice((ballot.purpose, ballot.purpose, "ask", "chat")), target
        return Choice(SendMessage(message=self._line(occasion, name)))

    @property
    def _quarry(self) -> str:
        """The side that the table says it is hunting."""
        return HUMAN if self._view.briefing and self._view.briefing.reverse else AI

    def _hear(self, speaker: str, line: str) -> None:
        tells = (len(line.split()) > 8, line.endswith("."), line[0].isupper(), "," in line)
        self._polish[speaker].append(sum(tells))
        self._heard.add(line)
        if speaker != self._seat and mentions(line, self._seat):
            if any(mentions(line, word) for word in _ACCUSING) and self._view.ballot.purpose != "mayor":
                self._cue = ("defend", speaker)
            else:
                self._cue = ("answer" if "?" in line else "named", speaker)

    def _suspicion(self, seat: str) -> float:
        view = self._view
        polish = fmean(self._polish[seat] or [1])
        if self._quarry == HUMAN:  # Among AIs, the odd one out is the suspect, polished or not.
            polish = abs(polish - fmean(fmean(self._polish[other] or [1]) for other in view.living))
        score = polish + 0.4 * self._record[seat] + self._hunches[seat]
        if view.ballot.purpose == "elimination":
            # A hider wants anyone else out; a seeker follows the table only to avoid a split vote.
            hiding = view.briefing is not None and view.briefing.role == self._quarry
            score += (1.0 if hiding else 0.2) * len(view.ballot.backers(seat))
        return score

    def _target(self) -> str:
        pick = min if self._view.ballot.purpose == "mayor" else max
        return pick((seat for seat in self._view.living if seat != self._seat), key=self._suspicion)

    def _line(self, occasion: str, name: str) -> str:
        voice = "stiff" if self._rng.random() < _STIFFNESS[self._strength] else "casual"
        name = name.lower() if voice == "casual" else name
        quarry = "bot" if self._quarry == AI else "human"
        lines = [line.format(name=name, quarry=quarry) for line in self._talk[voice][occasion]]
        return self._rng.choice([line for line in lines if line not in self._heard] or lines)
