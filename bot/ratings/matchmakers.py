"""Ways to choose who plays next. Each counts a match from the moment it is seated, not when it ends."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from random import Random
from typing import Protocol, TypeVar

import numpy as np

from bot.ratings.fit import Belief, Floats, Lineup, logistic

T = TypeVar("T")


class Matchmaker(Protocol):
    def pick(self, hiders: int, seekers: int) -> Lineup:
        """Propose a lineup with that many seats on each side."""

    def book(self, lineup: Lineup) -> None:
        """This lineup has started to play."""

    def learn(self, lineup: Lineup, hiders_won: bool) -> None:
        """A booked lineup has its result."""


class AtRandom:
    def __init__(self, pool: Sequence[str], rng: Random) -> None:
        self._pool, self._rng = pool, rng

    def pick(self, hiders: int, seekers: int) -> Lineup:
        table = spread(self._pool, hiders + seekers, self._rng)
        return tuple(table[:hiders]), tuple(table[hiders:])

    def book(self, lineup: Lineup) -> None:
        pass

    def learn(self, lineup: Lineup, hiders_won: bool) -> None:
        pass


class LeastPlayed:
    """Seats those with the fewest games, and hides those who have hidden least for their games."""

    def __init__(self, pool: Sequence[str], rng: Random, games: Counter[str], hidden: Counter[str]) -> None:
        self._pool, self._rng, self._games, self._hidden = pool, rng, games, hidden

    def pick(self, hiders: int, seekers: int) -> Lineup:
        queue = sorted(self._rng.sample(self._pool, len(self._pool)), key=self._games.__getitem__)
        table = list(islice(cycle(queue), hiders + seekers))
        share = hiders / len(table)
        owed = {each: share * (self._games[each] + 1) - self._hidden[each] for each in table}
        self._rng.shuffle(table)
        table.sort(key=lambda each: -owed[each])
        return tuple(table[:hiders]), tuple(table[hiders:])

    def book(self, lineup: Lineup) -> None:
        hiders, seekers = lineup
        self._games.update([*hiders, *seekers])
        self._hidden.update(hiders)

    def learn(self, lineup: Lineup, hiders_won: bool) -> None:
        pass


class Duel:
    """One competitor a side: the pair whose result should most narrow the doubt about overall skills."""

    def __init__(self, pool: Sequence[str], rng: Random, belief: Belief, hiding_share: float) -> None:
        self._rng, self._belief = rng, belief
        self._pool = sorted(set(pool))
        self._hiding = np.searchsorted(belief.competitors, self._pool)
        self._seeking = self._hiding + len(belief.competitors)
        self._skills = belief.relative_skill(hiding_share)[self._hiding]
        self._skills -= self._skills.mean(axis=0)

    def pick(self, hiders: int, seekers: int) -> Lineup:
        mean, covariance = self._belief.mean, self._belief.covariance
        chance = logistic(mean[self._hiding, None] - mean[self._seeking] + mean[-1])
        moved = self._skills @ covariance
        gain = self._for_each_pair(moved.T @ moved) / (
            1 / (chance * (1 - chance)) + self._for_each_pair(covariance)
        )
        np.fill_diagonal(gain, -np.inf)
        hider, seeker = self._rng.choice(np.argwhere(gain >= gain.max() * (1 - 1e-9)).tolist())
        return (self._pool[hider],) * hiders, (self._pool[seeker],) * seekers

    def book(self, lineup: Lineup) -> None:
        # How much a game will teach is known before its result, so the next pick can look elsewhere.
        places, weights = self._belief.terms(lineup)
        chance, along = self._belief.chance(lineup), self._belief.covariance[:, places] @ weights
        self._belief.covariance -= np.outer(along, along) / (
            1 / (chance * (1 - chance)) + along[places] @ weights
        )

    def learn(self, lineup: Lineup, hiders_won: bool) -> None:
        places, weights = self._belief.terms(lineup)
        surprise = hiders_won - self._belief.chance(lineup)
        self._belief.mean += self._belief.covariance[:, places] @ weights * surprise

    def _for_each_pair(self, matrix: Floats) -> Floats:
        """x'Mx, where x is the terms of each hider (row) against each seeker (column)."""
        h, s = self._hiding, self._seeking
        hiding, seeking = matrix[h, h] + 2 * matrix[h, -1], matrix[s, s] - 2 * matrix[s, -1]
        total: Floats = hiding[:, None] + seeking - 2 * matrix[np.ix_(h, s)] + matrix[-1, -1]
        return total


def spread(pool: Sequence[T], seats: int, rng: Random) -> list[T]:
    """Fill that many seats as evenly as the pool allows, in random order."""
    filled = list(islice(cycle(rng.sample(pool, len(pool))), seats))
    rng.shuffle(filled)
    return filled
