"""How many games each way of seating and rating needs to rank 20 simulated competitors.

Each role's true skill is 0.8 g + 0.6 e, with g shared between the roles. Impostors win with probability
logistic(mean impostor skill - mean crew skill + 0.3). The truth is (2 impostor + 5 crew) / 7.
"""

import argparse
from collections import Counter, defaultdict
from random import Random

import numpy as np

from benchmarks.targets import hold
from bot.ratings import ladder
from bot.ratings.fit import Lineup, estimates, fit, logistic
from bot.ratings.matchmakers import Duel, LeastPlayed, Matchmaker
from storage.matches import SeatRecord
from storage.ratings import Key, Rating

FIELD = [f"m{number:02}" for number in range(20)]
HIDERS, SEEKERS, SHARE, TARGET = 2, 5, 2 / 7, 0.8


class World:
    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        shared, own = self.rng.normal(size=len(FIELD)), self.rng.normal(size=(2, len(FIELD)))
        hiding, seeking = 0.8 * shared + 0.6 * own
        self.truth = SHARE * hiding + (1 - SHARE) * seeking
        self.skills = dict(zip(FIELD, hiding, strict=True)), dict(zip(FIELD, seeking, strict=True))

    def play(self, lineup: Lineup) -> bool:
        hiding, seeking = (
            sum(skill[each] for each in side) / len(side)
            for skill, side in zip(self.skills, lineup, strict=True)
        )
        return bool(self.rng.random() < logistic(hiding - seeking + 0.3))

    def rho(self, scores: list[float]) -> float:
        return float(np.corrcoef(np.argsort(np.argsort(scores)), np.argsort(np.argsort(self.truth)))[0, 1])


class LeastPlayedAnyRole(LeastPlayed):
    """The baseline: the seven least played, with roles dealt at random."""

    def pick(self, hiders: int, seekers: int) -> Lineup:
        table = [each for side in super().pick(hiders, seekers) for each in side]
        self._rng.shuffle(table)
        return tuple(table[:hiders]), tuple(table[hiders:])


def season(world: World, matchmaker: Matchmaker, games: int, at_once: int):  # noqa: ANN201
    """Each lineup and its result, with that many matches under way at a time."""
    running: list[Lineup] = []
    for _ in range(games):
        while len(running) < at_once:
            running.append(matchmaker.pick(HIDERS, SEEKERS))
            matchmaker.book(running[-1])
        lineup = running.pop(0)
        won = world.play(lineup)
        matchmaker.learn(lineup, won)
        yield lineup, won


def by_openskill(world: World, matchmaker: Matchmaker, checks: range) -> list[float]:
    ratings: dict[Key, Rating] = {}
    curve = []
    for played, (lineup, won) in enumerate(season(world, matchmaker, checks[-1], 1), 1):
        seats = [
            SeatRecord(name="", role=role, competitor=each, won=won == (role == "hider"), counted=True)
            for role, side in zip(("hider", "seeker"), lineup, strict=True)
            for each in side
        ]
        ladder.rate(ratings, seats)
        if played in checks:
            wholes = [ladder.overall(r for (who, _), r in ratings.items() if who == each) for each in FIELD]
            curve.append(world.rho([whole.mu - whole.sigma for whole in wholes]))
    return curve


def by_fit(
    world: World, matchmaker: Matchmaker, checks: range, at_once: int
) -> tuple[list[float], list[float]]:
    results: dict[Lineup, list[int]] = defaultdict(lambda: [0, 0])
    curve, covered = [], []
    relative = world.truth - world.truth.mean()
    for played, (lineup, won) in enumerate(season(world, matchmaker, checks[-1], at_once), 1):
        results[lineup][0] += 1
        results[lineup][1] += won
        if played in checks:
            board = estimates(fit(results, FIELD), dict.fromkeys(FIELD, SHARE))
            curve.append(world.rho([board[each].skill for each in FIELD]))
            held = [
                board[each].low <= truth <= board[each].high
                for each, truth in zip(FIELD, relative, strict=True)
            ]
            covered.append(float(np.mean(held)))
    return curve, covered


def games_needed(checks: range, curves: list[list[float]]) -> float:
    """Where the mean of the runs' correlations first reaches the target."""
    mean = np.maximum.accumulate(np.mean(curves, axis=0))
    return float(np.interp(TARGET, mean, checks, left=np.nan, right=np.inf))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--concurrency", type=int, default=8, help="duels under way at once")
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.runs)

    checks = range(50, 1201, 50)
    curves = [
        by_openskill(World(s), LeastPlayedAnyRole(FIELD, Random(s), Counter(), Counter()), checks)
        for s in seeds
    ]
    baseline = games_needed(checks, curves)
    print(f"Least played, OpenSkill: {baseline:.0f} games for rho = {TARGET}")

    checks = range(20, 241, 20)
    runs = [
        by_fit(World(s), Duel(FIELD, Random(s), fit({}, FIELD), SHARE), checks, args.concurrency)
        for s in seeds
    ]
    needed = games_needed(checks, [curve for curve, _ in runs])
    covered = np.mean([held for _, held in runs], axis=0)
    print(f"Duel, fit: {needed:.0f} games, {baseline / needed:.2f} times fewer (target 5)")
    print(
        f"90% intervals hold the truth {covered.min():.1%} to {covered.max():.1%} of the time (target 85-95%)"
    )
    hold(
        {"5x fewer games": baseline >= 5 * needed, "coverage": 0.85 <= covered.min() <= covered.max() <= 0.95}
    )


if __name__ == "__main__":
    main()
