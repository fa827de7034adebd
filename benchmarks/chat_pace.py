"""Do models keep human time in Bot Among Us? Run `python -m benchmarks.chat_pace`.

Simulated people chat at the pace measured in the LLMafia data set (Eckhaus, Berger and Stanovsky, 2025).
House players stand in for models, and their replies arrive after a log-normal latency.
"""

import heapq
import sys
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, pairwise
from math import inf, log
from random import Random
from statistics import quantiles

from assets import read_text
from games.bot_among_us import BotAmongUs
from games.bot_among_us.facts import Opened, Said, Voted
from games.core import Cause, Expired, Match, Missed, Played, Refusal, Setup, Strength, visible

PEOPLE = {"gaps": (4, 17, 49), "first_lines": (6, 27, 93), "lines": (2, 5, 11)}
"""p10, median and p90 of seconds between own lines, seconds to a phase's first line, and lines a phase."""
MEDIAN_LATENCIES = {"quick": 1.0, "usual": 3.0, "slow": 8.0}
LATENCY_SPREAD = 0.7
"""The p99 is five times the median."""
FAILURE_SHARE = 0.02
GAME = BotAmongUs(read_text)


@dataclass
class Figures:
    """Of models' seats, a phase at a time."""

    gaps: list[float] = field(default_factory=list)
    first_lines: list[float] = field(default_factory=list)
    lines: list[float] = field(default_factory=list)
    calls: list[int] = field(default_factory=list)
    missed_votes: int = 0

    def spread(self, name: str) -> tuple[float, float, float]:
        deciles = quantiles(getattr(self, name), n=10)
        return deciles[0], deciles[4], deciles[8]

    def outside(self) -> list[str]:
        """The figures whose p10 or p90 lies beyond the people's."""
        return [
            name
            for name, (low, _, high) in PEOPLE.items()
            if self.spread(name)[0] < low or self.spread(name)[2] > high
        ]

    @property
    def calls_a_phase(self) -> float:
        return sum(self.calls) / len(self.calls)


class Simulation:
    """One match at the classic table. In a flood, every person names every model once a second."""

    def __init__(self, seed: int, latency: float, flood: bool) -> None:
        self.match: Match = GAME.start(Setup(seed=seed, people=4, options={"models": 2}))
        self._latency, self._flood = latency, flood
        self._scripts = {
            name: GAME.house(Strength.HARD, name, Random(f"{seed}:{name}"))
            for name, seat in self.match.seats.items()
            if not seat.person
        }
        self._shown = dict.fromkeys(self._scripts, 0)
        self._queue: list[tuple[float, int, Played | Missed]] = []
        self._order = count()

    def play_phase(self, figures: Figures) -> None:
        match, phase = self.match, self.match.phase
        self._rng = Random(f"{match.setup.seed}:{phase.id}")
        self._queue.clear()
        start = max(i for i, event in enumerate(match.events) if event.kind == Opened.kind)
        calls = {seat: 0 for seat in match.decisions if seat in self._scripts}
        for seat in match.decisions:
            if seat not in calls:
                self._plan_person(seat, list(calls))
        thinking: set[str] = set()
        while not match.outcome and match.phase.id == phase.id:
            for seat in [decision.seat for decision in match.due() if decision.seat not in thinking]:
                thinking.add(seat)
                calls[seat] += 1
                self._ask(seat, Random(f"{match.setup.seed}:{phase.id}:{seat}:{calls[seat]}"))
            thinking.discard(self._step())
        for seat, made in calls.items():
            self._measure(seat, start, figures)
            figures.calls.append(made)

    def _step(self) -> str:
        """Take the earliest step, and say whose it was."""
        timer, at = self.match.next_timer()
        if at <= (self._queue[0][0] if self._queue else inf):
            self.match.apply(Expired(at=at, timer=timer))
            return ""
        step = heapq.heappop(self._queue)[2]
        with suppress(*(() if step.seat in self._scripts else (Refusal,))):  # A flood meets its bound.
            self.match.apply(step)
        return step.seat

    def _send(self, at: float, seat: str, move: str, **arguments: str) -> None:
        self._push(Played(at=at, seat=seat, decision=self.match.phase.id, move=move, arguments={**arguments}))

    def _push(self, step: Played | Missed) -> None:
        heapq.heappush(self._queue, (step.at, next(self._order), step))

    def _ask(self, seat: str, rng: Random) -> None:
        match, script = self.match, self._scripts[seat]
        for event in visible(match.events[self._shown[seat] :], seat):
            script.observe(event)
        self._shown[seat] = len(match.events)
        at = match.now + rng.lognormvariate(log(self._latency), LATENCY_SPREAD)
        if rng.random() < FAILURE_SHARE:
            self._push(Missed(at=at, seat=seat, decision=match.phase.id, cause=Cause.INVALID))
        else:
            move = script.decide(match.decisions[seat]).move
            self._send(at, seat, move.name, **move.model_dump())

    def _plan_person(self, seat: str, models: list[str]) -> None:
        rng, now = self._rng, self.match.now
        others = [name for name in self.match.decisions if name != seat]
        self._send(now + rng.uniform(20, 118), seat, "vote", target=rng.choice(others))
        at = rng.lognormvariate(log(27), 1.0)
        while at < 120:
            line = f"{rng.choice(others)} is sus" if rng.random() < 0.3 else "no idea yet"
            self._send(now + at, seat, "send_message", message=line)
            at += rng.lognormvariate(log(17), 0.95)
        if self._flood:
            # Each person starts later, so that the flood lasts all phase although each meets the bound.
            start = 30 * [name for name in self.match.decisions if name not in models].index(seat)
            for second in range(start, 120):
                self._send(now + second + 0.5, seat, "send_message", message=f"{' '.join(models)}?")

    def _measure(self, seat: str, start: int, figures: Figures) -> None:
        opened, *events = self.match.events[start:]
        times = [
            event.at - opened.at for event in events if event.kind == Said.kind and event.speaker == seat
        ]
        figures.lines.append(len(times))
        figures.first_lines += times[:1]
        figures.gaps += [later - earlier for earlier, later in pairwise(times)]
        figures.missed_votes += not any(
            (vote := event.read(Voted)) and vote.voter == seat for event in events
        )


def measure(games: int, latency: float, *, flood: bool = False) -> Figures:
    figures = Figures()
    for seed in range(games):
        simulation = Simulation(seed, latency, flood)
        match = simulation.match
        while not match.outcome:
            if match.decisions:
                simulation.play_phase(figures)
            else:
                timer, at = match.next_timer()
                match.apply(Expired(at=at, timer=timer))
    return figures


def main() -> int:
    def row(label: str, cells: list[str]) -> None:
        print(f"{label:14}", *(f"{cell:>14}" for cell in cells))

    row("p10/50/90", [*PEOPLE, "missed votes", "calls a phase", "in a flood"])
    row("people", ["/".join(map(str, spread)) for spread in PEOPLE.values()])
    faults = defaultdict(list)
    for label, latency in MEDIAN_LATENCIES.items():
        calm, flood = measure(100, latency), measure(100, latency, flood=True)
        spreads = ["/".join(f"{value:.0f}" for value in calm.spread(name)) for name in PEOPLE]
        calls = [f"{figures.calls_a_phase:.2f}" for figures in (calm, flood)]
        row(f"{label} ({latency:.0f} s)", [*spreads, f"{calm.missed_votes}/{len(calm.calls)}", *calls])
        faults[label] += calm.outside()
        faults[label] += ["missed votes"] * bool(calm.missed_votes + flood.missed_votes)
        faults[label] += ["calls in a flood"] * (flood.calls_a_phase > calm.calls_a_phase)
    missed = [f"{label}: {fault}" for label, found in faults.items() for fault in found]
    print("Missed:", "; ".join(missed) or "nothing")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
