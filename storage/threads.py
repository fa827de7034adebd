"""The Discord thread of each match, how much it has been shown, and who wants reminding of their turns."""

import json
from collections.abc import Collection

from pydantic import BaseModel

from storage.database import Tx
from storage.lobbies import Plan
from storage.rows import insert, update


class Thread(BaseModel, frozen=True):
    match: str
    server: str
    channel: int
    thread: int
    host: str | None
    """Dropped when the match is done. An exhibition has none."""
    plan: Plan
    cursor: int | None = None
    """How many of the match's events have been dealt with. None until the opening post is out."""
    done: bool = False
    """The ending has been posted, or never can be."""
    report_due: bool = False
    """A forensic report is still to follow the ending."""


def add(tx: Tx, thread: Thread) -> None:
    insert(tx, "threads", thread.model_dump(mode="json"))


def find(tx: Tx, match_id: str) -> Thread | None:
    row = tx.execute("SELECT * FROM threads WHERE match = ?", [match_id]).fetchone()
    return Thread(**row) if row else None


def at(tx: Tx, server: str, thread: int) -> Thread | None:
    row = tx.execute("SELECT * FROM threads WHERE server = ? AND thread = ?", [server, thread]).fetchone()
    return Thread(**row) if row else None


def unfinished(tx: Tx) -> list[Thread]:
    return [Thread(**row) for row in tx.execute("SELECT * FROM threads WHERE NOT done")]


def in_channels(tx: Tx, server: str, channels: Collection[int], *, done: bool, most: int) -> list[Thread]:
    """Newest first."""
    rows = tx.execute(
        "SELECT * FROM threads WHERE server = ? AND done = ? AND channel IN (SELECT value FROM json_each(?)) "
        "ORDER BY rowid DESC LIMIT ?",
        [server, done, json.dumps(list(channels)), most],
    )
    return [Thread(**row) for row in rows]


def owed_reports(tx: Tx) -> list[Thread]:
    return [Thread(**row) for row in tx.execute("SELECT * FROM threads WHERE report_due AND done")]


def note_reported(tx: Tx, match_id: str) -> None:
    update(tx, "threads", {"match": match_id}, {"report_due": False})


def advance(tx: Tx, match_id: str, cursor: int) -> None:
    update(tx, "threads", {"match": match_id}, {"cursor": cursor})


def finish(tx: Tx, match_id: str) -> None:
    update(tx, "threads", {"match": match_id}, {"done": True, "host": None})


def wants_reminders(tx: Tx, member: str) -> bool:
    return tx.execute("SELECT 1 FROM reminders WHERE member = ?", [member]).fetchone() is not None


def set_reminders(tx: Tx, member: str, wanted: bool) -> None:
    sql = "REPLACE INTO reminders VALUES (?)" if wanted else "DELETE FROM reminders WHERE member = ?"
    tx.execute(sql, [member])
