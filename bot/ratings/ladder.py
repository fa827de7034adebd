"""The OpenSkill update. Each side plays as one player, and its seats share the change by uncertainty."""

from collections.abc import Iterable, Mapping, MutableMapping, Sequence
from math import sqrt
from typing import Protocol

from openskill.models import PlackettLuce

from storage.ratings import Key, Rating

LEAST_SIGMA = 0.1
_MODEL = PlackettLuce()
Change = tuple[float, float]
"""A seat's μ in its role, before and after."""


class SeatResult(Protocol):
    @property
    def competitor(self) -> str: ...
    @property
    def role(self) -> str: ...
    @property
    def won(self) -> bool | None: ...
    @property
    def counted(self) -> bool: ...
    @property
    def tallies(self) -> Mapping[str, float]: ...


def rate(ratings: MutableMapping[Key, Rating], seats: Sequence[SeatResult]) -> list[Change | None]:
    """Apply one result. A seat goes by its own `won`, so one who forfeits loses while their side wins."""
    sides: dict[str, list[Rating]] = {}
    for seat in seats:
        sides.setdefault(seat.role, []).append(ratings.get((seat.competitor, seat.role)) or Rating())
    merged = {role: _as_one(side) for role, side in sides.items()}
    first, second = sides
    shifts: dict[str, dict[str, tuple[float, float]]] = {}
    changes: dict[Key, Change] = {}
    for seat in seats:
        if not seat.counted:
            continue
        key = seat.competitor, seat.role
        rating = ratings.setdefault(key, Rating())
        for tally, count in {"seats": 1, **seat.tallies}.items():
            rating.tallies[tally] = rating.tallies.get(tally, 0) + count
        if key in changes:
            continue
        winner, loser = (first, second) if (seat.role == first) == bool(seat.won) else (second, first)
        if winner not in shifts:
            shifts[winner] = dict(zip((winner, loser), _duel(merged[winner], merged[loser]), strict=True))
        change, narrowing = shifts[winner][seat.role]
        before = rating.mu
        rating.mu += change * rating.sigma**2 / merged[seat.role][1] ** 2
        changes[key] = before, rating.mu
        rating.sigma = max(LEAST_SIGMA, rating.sigma * narrowing)
        rating.games += 1
        rating.wins += bool(seat.won)
    return [changes[seat.competitor, seat.role] if seat.counted else None for seat in seats]


def overall(roles: Iterable[Rating]) -> Rating:
    """One competitor's roles, weighted by the games played in each."""
    played = [role for role in roles if role.games]
    if not (games := sum(role.games for role in played)):
        return Rating()
    return Rating(
        mu=sum(role.mu * role.games for role in played) / games,
        sigma=sum(role.sigma * role.games for role in played) / games,
        games=games,
        wins=sum(role.wins for role in played),
    )


def shown(mu: float) -> int:
    return round(100 * mu)


def _as_one(side: Sequence[Rating]) -> tuple[float, float]:
    return sum(seat.mu for seat in side) / len(side), sqrt(sum(seat.sigma**2 for seat in side) / len(side))


def _duel(*winner_then_loser: tuple[float, float]) -> list[tuple[float, float]]:
    """Each side's change in μ, and its ratio of new to old σ."""
    after = _MODEL.rate([[_MODEL.rating(mu, sigma)] for mu, sigma in winner_then_loser])
    return [
        (new.mu - mu, new.sigma / sigma) for (new,), (mu, sigma) in zip(after, winner_then_loser, strict=True)
    ]
