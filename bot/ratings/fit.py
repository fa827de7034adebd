"""A logistic fit of a whole season, which the order of its games can't change.

The hiding side wins with probability logistic(its mean skill - the seeking side's mean skill + an edge).
Each competitor has a skill in each role, with a standard normal prior that correlates the two.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

Floats = NDArray[np.float64]
Lineup = tuple[tuple[str, ...], tuple[str, ...]]
"""The competitor in each seat of the hiding side, and of the seeking side."""

ROLE_CORRELATION = 0.5
Z_90 = 1.6448536269514722
_RANK_DRAWS = 2000


@dataclass
class Belief:
    """A normal belief over each competitor's hiding skill, then each one's seeking skill, then the edge."""

    competitors: list[str]
    mean: Floats
    covariance: Floats

    def __post_init__(self) -> None:
        self._index = {competitor: place for place, competitor in enumerate(self.competitors)}

    def terms(self, lineup: Lineup) -> tuple[list[int], list[float]]:
        """The places and weights of the sum that is a lineup's log odds."""
        (hiders, seekers), count = lineup, len(self.competitors)
        places = [2 * count, *(self._index[h] for h in hiders), *(count + self._index[s] for s in seekers)]
        return places, [1.0, *[1 / len(hiders)] * len(hiders), *[-1 / len(seekers)] * len(seekers)]

    def chance(self, lineup: Lineup) -> float:
        """That the hiding side wins."""
        places, weights = self.terms(lineup)
        return float(logistic(self.mean[places] @ weights))

    def relative_skill(self, hiding_share: float | Floats) -> Floats:
        """The matrix that gives each competitor's overall skill, less the mean of the field."""
        count = len(self.competitors)
        shares = np.broadcast_to(hiding_share, count)
        overall = np.hstack([np.diag(shares), np.diag(1 - shares), np.zeros((count, 1))])
        centred: Floats = overall - overall.mean(axis=0)
        return centred


class Estimate(BaseModel, frozen=True):
    """A skill in log odds above the mean of the field, with 90% ranges for it and for its rank."""

    skill: float
    sigma: float
    best_rank: int
    worst_rank: int

    @property
    def low(self) -> float:
        return self.skill - Z_90 * self.sigma

    @property
    def high(self) -> float:
        return self.skill + Z_90 * self.sigma


def logistic(log_odds: Floats) -> Floats:
    chance: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return chance


def fit(results: Mapping[Lineup, Sequence[int]], also: Sequence[str] = ()) -> Belief:
    """Fit each lineup's count of games and of wins for the hiding side. `also` may not have played yet."""
    competitors = sorted({*also, *(each for lineup in results for side in lineup for each in side)})
    size = 2 * len(competitors) + 1
    prior = np.eye(size)
    roles = np.linalg.inv([[1, ROLE_CORRELATION], [ROLE_CORRELATION, 1]])
    prior[:-1, :-1] = np.kron(roles, np.eye(len(competitors)))
    belief = Belief(competitors, np.zeros(size), np.linalg.inv(prior).astype(float))
    if not results:
        return belief
    places, weights, games, wins = _table(belief, results)
    width = places.shape[1]
    for _ in range(100):  # Newton's method, which takes about six steps.
        chance = logistic((belief.mean[places] * weights).sum(axis=1))
        pull = np.bincount(places.ravel(), (weights * (wins - games * chance)[:, None]).ravel(), size)
        scaled, precision = weights * (games * chance * (1 - chance))[:, None], prior.copy()
        for column in range(width):
            cells, amounts = places[:, [column]] * size + places, weights[:, [column]] * scaled
            precision += np.bincount(cells.ravel(), amounts.ravel(), size * size).reshape(size, size)
        step = np.linalg.solve(precision, pull - prior @ belief.mean)
        longest = np.abs(step).max()
        belief.mean += step / max(1, longest)  # A long step can overshoot where one side always wins.
        if longest < 1e-6:
            break
    belief.covariance = np.linalg.inv(precision).astype(float)
    return belief


def _table(
    belief: Belief, results: Mapping[Lineup, Sequence[int]]
) -> tuple[NDArray[np.intp], Floats, Floats, Floats]:
    """A row for each lineup: its terms, padded to one width, and its games and wins."""
    width = 1 + max(len(hiders) + len(seekers) for hiders, seekers in results)
    table = np.zeros((len(results), 2 * width + 2))
    for row, (lineup, counts) in zip(table, results.items(), strict=True):
        places, weights = belief.terms(lineup)
        padding = [0] * (width - len(places))
        row[:] = *places, *padding, *weights, *padding, *counts
    table = table[np.lexsort(table.T)]  # So that not even rounding depends on the order.
    return table[:, :width].astype(np.intp), table[:, width:-2], table[:, -2], table[:, -1]


def estimates(belief: Belief, hiding_shares: Mapping[str, float]) -> dict[str, Estimate]:
    """Compare the competitors named, weighting each one's roles by its share."""
    if not hiding_shares:
        return {}
    field = sorted(hiding_shares)
    places = np.searchsorted(belief.competitors, field)
    places = np.concatenate([places, places + len(belief.competitors), [-1]])
    among = Belief(field, belief.mean[places], belief.covariance[np.ix_(places, places)])
    relative = among.relative_skill(np.array([hiding_shares[each] for each in field]))
    skill = relative @ among.mean
    spread = relative @ np.linalg.cholesky(among.covariance)
    sigma = np.linalg.norm(spread, axis=1)
    draws = skill + np.random.default_rng(0).standard_normal((_RANK_DRAWS, len(places))) @ spread.T
    ranks = (-draws).argsort(axis=1).argsort(axis=1) + 1
    best, worst = np.quantile(ranks, [0.05, 0.95], axis=0, method="nearest")
    return {
        each: Estimate(skill=m, sigma=s, best_rank=int(b), worst_rank=int(w))
        for each, m, s, b, w in zip(field, skill, sigma, best, worst, strict=True)
    }
