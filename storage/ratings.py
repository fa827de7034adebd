"""Where each competitor stands, for each season, game and role. All of it derives from the matches."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from storage.database import Tx

Key = tuple[str, str]
"""A competitor's id and a role."""


@dataclass(slots=True)
class Rating:
    mu: float = 25.0
    sigma: float = 8.333
    games: int = 0
    wins: int = 0
    tallies: dict[str, float] = field(default_factory=dict)
    """The sums of its seats' tallies, and `seats`, their number."""

    def add_seat(self, tallies: Mapping[str, float]) -> None:
        sums = self.tallies
        sums["seats"] = sums.get("seats", 0) + 1
        for tally, count in tallies.items():
            if tally not in sums:
                sums[tally] = count
            elif count:  # Most are zero, and a recalculation comes here millions of times.
                sums[tally] += count


def load(tx: Tx, season: str, game: str, competitors: Iterable[str]) -> dict[Key, Rating]:
    return _select(tx, season, game, "SELECT value FROM json_each(?)", json.dumps([*competitors]))


def seen_from(tx: Tx, season: str, game: str, server: str | None) -> dict[Key, Rating]:
    """The ratings of every competitor but the people of other servers."""
    return _select(
        tx, season, game, "SELECT id FROM competitors WHERE kind != 'person' OR server = ?", server
    )


def _select(tx: Tx, season: str, game: str, whose: str, parameter: str | None) -> dict[Key, Rating]:
    rows = tx.execute(
        "SELECT competitor, role, mu, sigma, games, wins, tallies FROM ratings "
        f"WHERE season = ? AND game = ? AND competitor IN ({whose})",
        [season, game, parameter],
    )
    return {(competitor, role): Rating(*values) for competitor, role, *values in rows}


def save(tx: Tx, season: str, game: str, ratings: Mapping[Key, Rating]) -> None:
    tx.executemany(
        "REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (season, game, *key, r.mu, r.sigma, r.games, r.wins, json.dumps(r.tallies))
            for key, r in ratings.items()
        ],
    )
