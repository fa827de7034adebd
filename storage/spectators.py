"""Spectators' calls and their scores.

A spectator is stored as the opaque competitor id that they have as a player, and as nothing else. Once that
id is unlinked from its member, no query here names them: they are off the board and out of every crowd.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from storage.database import Tx
from storage.rows import insert, update


class Spectator(BaseModel):
    match: int
    competitor: str
    played: bool = False
    """They held a seat in the match, so their calls are never scored."""
    peeked: bool = False
    points: int | None = None
    """None until the match ends, and for good if they played or never called."""
    named: list[str] = []
    """The seats that their call ended on."""
    hits: int = 0


@dataclass(frozen=True, slots=True)
class Call:
    position: int
    """How many events had happened when it was made."""
    seats: Sequence[str]


@dataclass(frozen=True, slots=True)
class Detective:
    name: str
    points: int
    games: int
    named: int
    hits: int


def find(tx: Tx, match: int, competitor: str) -> Spectator | None:
    sql = "SELECT * FROM spectators WHERE match = ? AND competitor = ?"
    row = tx.execute(sql, [match, competitor]).fetchone()
    return Spectator(**row) if row else None


def save(tx: Tx, spectator: Spectator) -> None:
    if find(tx, spectator.match, spectator.competitor):
        key = spectator.model_dump(include={"match", "competitor"})
        update(tx, "spectators", key, spectator.model_dump(exclude=set(key)))
    else:
        insert(tx, "spectators", spectator.model_dump())


def crowd(tx: Tx, match: int) -> list[tuple[str, Spectator]]:
    """A match's spectators with their names, best first."""
    rows = tx.execute(
        "SELECT s.*, c.name FROM spectators s JOIN competitors c ON c.id = s.competitor "
        "WHERE s.match = ? AND c.member IS NOT NULL ORDER BY s.points DESC, c.name",
        [match],
    )
    return [(row["name"], Spectator(**row)) for row in rows]


def add_call(tx: Tx, spectator: Spectator, call: Call) -> None:
    """It replaces any that was made since the last event."""
    row = [spectator.match, spectator.competitor, call.position, json.dumps(call.seats)]
    tx.execute("REPLACE INTO spectator_calls VALUES (?, ?, ?, ?)", row)


def calls(tx: Tx, spectator: Spectator) -> list[Call]:
    sql = "SELECT position, seats FROM spectator_calls WHERE match = ? AND competitor = ? ORDER BY position"
    return [Call(*row) for row in tx.execute(sql, [spectator.match, spectator.competitor])]


def board(tx: Tx, server: str, season: str, game: str) -> list[Detective]:
    """Summed afresh from the matches that stand, so voiding or deleting one needs no recalculation."""
    rows = tx.execute(
        "SELECT c.name, sum(s.points) AS total, count(*) AS games, sum(json_array_length(s.named)), "
        "sum(s.hits) FROM competitors c JOIN spectators s ON s.competitor = c.id "
        "CROSS JOIN matches m ON m.number = s.match "
        "WHERE c.server = ? AND c.member IS NOT NULL AND s.points IS NOT NULL "
        "AND m.season = ? AND m.game = ? AND m.status != 'void' "
        "GROUP BY c.id ORDER BY total DESC, games, c.name",
        [server, season, game],
    )
    return [Detective(*row) for row in rows]
