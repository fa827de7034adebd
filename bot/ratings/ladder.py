"""The OpenSkill update. Each side plays as one player, and its seats share the change by uncertainty."""

from collections.abc import Iterable, Mapping, MutableMapping, Sequence
from math import hypot, sqrt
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
    keys = [(seat.competitor, seat.role) for seat in seats]
    sides: dict[str, list[Rating]] = {}
    for key in keys:
        sides.setdefault(key[1], []).append(ratings.get(key) or Rating())
    merged = {role: as_one(side) for role, side in sides.items()}
    first, second = sides
    shifts: dict[str, dict[str, tuple[float, float]]] = {}
    changes: dict[Key, Change] = {}
    for key, seat in zip(keys, seats, strict=True):
        if not seat.counted:
            continue
        rating, role, won = ratings.get(key) or ratings.setdefault(key, Rating()), key[1], bool(seat.won)
        rating.add_seat(seat.tallies)
        if key in changes:
            continue
        winner, loser = (first, second) if (role == first) == won else (second, first)
        if winner not in shifts:
            shifts[winner] = dict(zip((winner, loser), _duel(merged[winner], merged[loser]), strict=True))
        change, narrowing = shifts[winner][role]
        changes[key] = rating.mu, rating.mu + change * (rating.sigma / merged[role][1]) ** 2
        rating.mu, rating.sigma = changes[key][1], max(LEAST_SIGMA, rating.sigma * narrowing)
        rating.games += 1
        rating.wins += won
    return [changes[key] if seat.counted else None for key, seat in zip(keys, seats, strict=True)]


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


def as_one(side: Sequence[Rating]) -> tuple[float, float]:
    """The mean of a side's μ, and the root mean square of its σ."""
    seats = len(side)
    return sum([seat.mu for seat in side]) / seats, hypot(*[seat.sigma for seat in side]) / sqrt(seats)


def _duel(*winner_then_loser: tuple[float, float]) -> list[tuple[float, float]]:
    """Each side's change in μ, and its ratio of new to old σ."""
    after = _MODEL.rate([[_MODEL.rating(mu, sigma)] for mu, sigma in winner_then_loser])
    return [
        (new.mu - mu, new.sigma / sigma) for (new,), (mu, sigma) in zip(after, winner_then_loser, strict=True)
    ]
