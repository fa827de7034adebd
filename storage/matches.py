"""The record of each match: who sat where, how it stands, and how it ended."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from pydantic import AwareDatetime, BaseModel

from games.core import Cause, Setup
from storage.database import Tx
from storage.rows import insert, update


class Status(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    COMPLETED = "completed"
    FAILED = "failed"
    VOID = "void"

    @property
    def over(self) -> bool:
        return self not in (Status.PENDING, Status.RUNNING)


class SeatRecord(BaseModel):
    name: str
    role: str
    competitor: str
    stand_in: bool = False
    """A house player took the seat over."""
    forfeit: bool = False
    """Its person left or stopped the match, and so lost."""
    won: bool | None = None
    counted: bool = False
    """The result moved its competitor's rating."""
    tallies: dict[str, float] = {}
    """The game's own counts, with `decisions`, a count for each cause of a default, `usd` and `tokens`."""
    mu_before: float | None = None
    mu_after: float | None = None

    @property
    def defaults(self) -> int:
        return int(sum(self.tallies.get(cause, 0) for cause in Cause))


class MatchHeader(BaseModel):
    """A match without its seats, which is all that a list needs."""

    number: int = 0
    """The key of its rows in this database. Its id is the name that holds everywhere."""
    id: str
    game: str
    variant: str
    rules_version: int
    setup: Setup
    season: str
    status: Status
    rated: bool = False
    reason: str | None = None
    """Why it failed, or is unrated."""
    ending: str | None = None
    summary: str | None = None
    winner: str | None = None
    server: str | None = None
    private: bool = False
    """People played, so only their server may see it."""
    watched: bool = False
    """It runs in real time for a front end, which alone can resume it."""
    tournament: str | None = None
    started_at: AwareDatetime
    finished_at: AwareDatetime | None = None
    result_order: int | None = None
    owner: str | None = None
    """The process that runs it."""


class MatchRecord(MatchHeader):
    seats: list[SeatRecord]

    def seat(self, name: str) -> SeatRecord:
        return next(seat for seat in self.seats if seat.name == name)

    def total(self, tally: str) -> float:
        return sum(seat.tallies.get(tally, 0) for seat in self.seats)


@dataclass(frozen=True, slots=True)
class Viewer:
    """Who is asking. People, and the matches that they played in, are seen only from their own server."""

    server: str | None = None
    operator: bool = False

    def sees(self, record: MatchRecord) -> bool:
        return self.operator or not record.private or record.server == (self.server or "")


OPERATOR = Viewer(operator=True)


@dataclass(frozen=True, slots=True)
class Search:
    statuses: tuple[Status, ...] = ()
    game: str | None = None
    competitor: str | None = None
    season: str | None = None
    server: str | None = None
    tournament: str | None = None
    id_prefix: str = ""
    before: int | None = None
    """Only matches with a lower number: the next page."""
    limit: int = -1


def add(tx: Tx, record: MatchRecord) -> None:
    record.number = insert(tx, "matches", record.model_dump(mode="json", exclude={"number", "seats"}))
    for position, seat in enumerate(record.seats):
        insert(tx, "seats", {"match": record.number, "position": position, **seat.model_dump()})


def save(tx: Tx, record: MatchRecord) -> None:
    update(
        tx, "matches", {"number": record.number}, record.model_dump(mode="json", exclude={"number", "seats"})
    )
    for position, seat in enumerate(record.seats):
        update(tx, "seats", {"match": record.number, "position": position}, seat.model_dump())


def find(tx: Tx, match_id: str) -> MatchRecord | None:
    row = tx.execute("SELECT * FROM matches WHERE id = ?", [match_id]).fetchone()
    return _record(tx, row) if row else None


def search(tx: Tx, viewer: Viewer, wanted: Search) -> list[MatchRecord]:
    """The matches that fit, newest first."""
    return [_record(tx, row) for row in _rows(tx, viewer, wanted).fetchall()]


def headers(tx: Tx, viewer: Viewer, wanted: Search) -> Iterator[MatchHeader]:
    return (MatchHeader.model_validate({**row}) for row in _rows(tx, viewer, wanted))


def _rows(tx: Tx, viewer: Viewer, wanted: Search) -> sqlite3.Cursor:
    narrowed = wanted.server or wanted.tournament or wanted.competitor or wanted.id_prefix
    conditions = {
        # The plus keeps SQLite off the indexes on these, after which it would sort a whole season.
        "game = ?" if wanted.statuses and not narrowed else "+game = ?": wanted.game,
        "+season = ?": wanted.season,
        "server = ?": wanted.server,
        "tournament = ?": wanted.tournament,
        "number IN (SELECT match FROM seats WHERE competitor = ?)": wanted.competitor,
        "number < ?": wanted.before,
        "id >= ?": wanted.id_prefix or None,
        "id < ? || char(1114111)": wanted.id_prefix or None,
        "(NOT private OR server = ?)": None if viewer.operator else viewer.server or "",
    }
    used = {sql: value for sql, value in conditions.items() if value is not None}
    status = "+status" if wanted.id_prefix else "status"
    statuses = f"{status} IN ({', '.join('?' * len(wanted.statuses))})" if wanted.statuses else "TRUE"
    return tx.execute(
        f"SELECT * FROM matches WHERE {' AND '.join([statuses, *used])} ORDER BY number DESC LIMIT ?",
        [*wanted.statuses, *used.values(), wanted.limit],
    )


def oldest(tx: Tx, up_to_number: int, limit: int) -> list[MatchRecord]:
    rows = tx.execute(
        "SELECT * FROM matches WHERE number <= ? ORDER BY number LIMIT ?", [up_to_number, limit]
    )
    return [_record(tx, row) for row in rows.fetchall()]


def newest_number(tx: Tx) -> int:
    return int(tx.execute("SELECT coalesce(max(number), 0) FROM matches").fetchone()[0])


def delete(tx: Tx, record: MatchRecord) -> None:
    tx.execute("DELETE FROM matches WHERE number = ?", [record.number])
    tx.execute("DELETE FROM calls WHERE account = ?", [record.id])


def is_running(tx: Tx, match_id: str, owner: str) -> bool:
    sql = "SELECT 1 FROM matches WHERE id = ? AND owner = ? AND status = 'running'"
    return tx.execute(sql, [match_id, owner]).fetchone() is not None


def next_result_order(tx: Tx) -> int:
    return int(tx.execute("SELECT coalesce(max(result_order), 0) + 1 FROM matches").fetchone()[0])


def _record(tx: Tx, row: sqlite3.Row) -> MatchRecord:
    seats = tx.execute("SELECT * FROM seats WHERE match = ? ORDER BY position", [row["number"]])
    return MatchRecord.model_validate({**row, "seats": [dict(seat) for seat in seats]})
