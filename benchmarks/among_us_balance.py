"""Balance and waits of Among Us, from games between house players."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import sqrt
from statistics import fmean

from assets import read_text
from benchmarks.targets import hold
from games.among_us import AmongUs, facts
from games.among_us.deal import CREWMATE, IMPOSTOR
from games.among_us.match import ENDINGS, AmongUsMatch
from games.among_us.moves import Button, Go, Report, Wait, Work
from games.core import Choice, Decision, Event, Script, Setup, Strength
from tests.games.selfplay import house_scripts, play_steps

GAME = AmongUs(read_text)

Scripts = dict[str, Script]


class Wrapped:
    """A house player whose choices are altered."""

    def __init__(self, script: Script, alter: Callable[[Decision, Choice], Choice]) -> None:
        self.script, self.alter = script, alter

    def observe(self, event: Event) -> None:
        self.script.observe(event)

    def decide(self, decision: Decision) -> Choice:
        return self.alter(decision, self.script.decide(decision))


def seated(
    match: AmongUsMatch, impostors: Strength = Strength.HARD, crew: Strength = Strength.HARD
) -> Scripts:
    return house_scripts(GAME, match, lambda seat: impostors if seat.role == IMPOSTOR else crew)


def walking_as_one(match: AmongUsMatch) -> Scripts:
    """A crew that goes everywhere together, and knows each other's tasks as no real crew could."""
    deck = match.deck

    def stay_together(decision: Decision, choice: Choice) -> Choice:
        if match.meeting or isinstance(choice.move, Report | Button):
            return choice
        figure = deck.living[decision.seat]
        if task := next((task for task in figure.tasks.values() if task.room == figure.room), None):
            return Choice(Work(task=task.label))
        rooms = [task.room for other in deck.side(impostor=False) for task in other.tasks.values()]
        goal = min(rooms, key=lambda room: deck.ship.distance(figure.room, room))
        return Choice(Wait() if goal == figure.room else Go(room=deck.ship.route(figure.room, goal)[1]))

    return {
        name: script if name in match.impostors else Wrapped(script, stay_together)
        for name, script in seated(match).items()
    }


def played(
    games: int, size: int, scripts: Callable[[AmongUsMatch], Scripts]
) -> Iterator[tuple[AmongUsMatch, int]]:
    """Each finished match, and its waits: the phases in which some seat had to be asked."""
    for seed in range(games):
        match = GAME.deal(Setup(seed=seed, size=size))
        waits = {match.phase.id}
        waits.update(match.phase.id for _ in play_steps(match, scripts(match)) if match.due())
        yield match, len(waits)


def win_rate(role: str, games: int, size: int, scripts: Callable[[AmongUsMatch], Scripts]) -> float:
    return fmean(match.outcome.winner == role for match, _ in played(games, size, scripts))


def reference_waits(events: Sequence[Event]) -> int:
    """One call for each living player a tick, and four a meeting."""
    ticks = sum(len(look.seats) for event in events if (look := event.read(facts.Looked)))
    return ticks + sum(4 * len(call.living) for event in events if (call := event.read(facts.Called)))


def balance(games: int, size: int, least: float, most: float) -> dict[str, bool]:
    """The targets, where impostors should win between those two shares of games."""
    total: Counter[str] = Counter()
    wins = {"seat": [0] * size, "place in the alphabet": [0] * size}
    for match, waits in played(games, size, seated):
        outcome = match.outcome
        total.update([outcome.ending, outcome.winner])
        total.update(met=int(match.meetings > 0), meetings=match.meetings, ticks=match.deck.tick, waits=waits)
        total.update(reference=reference_waits(match.events), calls=match.asked.total())
        for place, seat in enumerate(match.seats.values()):
            wins["seat"][place] += seat.role == outcome.winner
            wins["place in the alphabet"][sorted(match.seats).index(seat.name)] += seat.role == outcome.winner
            total.update(outcome.tallies[seat.name])
    mean = {key: count / games for key, count in total.items()}
    print(f"\n{size} seats, {games} games of the strongest house players")
    print(f"  Impostors win {mean[IMPOSTOR]:.1%}")
    print("  Endings: " + ", ".join(f"{ending} {mean.get(ending, 0):.1%}" for ending in ENDINGS))
    print(
        f"  {mean['met']:.1%} hold a meeting; a game has {mean['meetings']:.1f}, in {mean['ticks']:.1f} ticks"
    )
    print(f"  Crew votes that hit {mean['votes_hit'] / mean['votes']:.1%}")
    met = {"impostors' wins": least <= mean[IMPOSTOR] <= most, "meetings": mean["met"] >= 0.95}
    if size == 7:
        met["endings"] = sorted(mean.get(ending, 0) for ending in ENDINGS)[1] >= 0.15
    for order, counts in wins.items():
        rates = [won / games for won in counts]
        error = sqrt(fmean(rates) * (1 - fmean(rates)) / games)
        print(f"  Wins by {order}: {', '.join(f'{rate:.1%}' for rate in rates)} (standard error {error:.1%})")
        met[f"no edge by {order}"] = all(abs(rate - fmean(rates)) <= 3 * error for rate in rates)
    print(
        f"  {mean['waits']:.1f} waits and {mean['calls']:.1f} calls a game, against the reference engine's "
        f"{mean['reference']:.1f}: {mean['reference'] / mean['waits']:.2f}x fewer waits"
    )
    huddled = win_rate(CREWMATE, games, size, walking_as_one)
    print(f"  A crew that walks as one group wins {huddled:.1%}")
    met["walking as one"] = huddled < 0.6
    return {f"{name} at {size} seats": holds for name, holds in met.items()}


def strengths(games: int) -> None:
    print(f"\nImpostors' wins at 7 seats, {games} games a cell; crew across: {', '.join(Strength)}")
    for impostors in Strength:
        rates = [
            win_rate(IMPOSTOR, games, 7, lambda m, i=impostors, c=crew: seated(m, i, c)) for crew in Strength
        ]
        print(f"  {impostors:<7}" + "".join(f"{rate:8.1%}" for rate in rates))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    games = parser.parse_args().games
    met = balance(games, 7, 0.4, 0.65) | balance(games, 5, 0.35, 0.6)
    strengths(max(1, games // 4))
    hold(met)


if __name__ == "__main__":
    main()
