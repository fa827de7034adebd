"""Where the database keeps a member's Discord id or words, apart from their competitor and the events."""

import json
from collections.abc import Collection

from storage.database import Tx

_THEIRS = "competitor IN (SELECT value FROM json_each(:people))"
_THEIR_MATCHES = f"SELECT match FROM seats WHERE {_THEIRS}"
_THEIR_ACCOUNTS = "SELECT account FROM spending WHERE member = :member"


def running_match(tx: Tx, member: str | None, people: Collection[str]) -> str | None:
    """A match that is not over, in which they sat, called or peeked, or for which they pay."""
    row = tx.execute(
        "SELECT id FROM matches WHERE status IN ('pending', 'running') "
        f"AND (number IN ({_THEIR_MATCHES}) OR id IN ({_THEIR_ACCOUNTS}) "
        f"OR number IN (SELECT match FROM spectators WHERE {_THEIRS}))",
        {"member": member, "people": json.dumps([*people])},
    ).fetchone()
    return row["id"] if row else None


def report_makers(tx: Tx, member: str | None, people: Collection[str]) -> list[str]:
    """The processes that claimed a report on one of their matches, or at their cost, and left it unfilled."""
    rows = tx.execute(
        "SELECT owner FROM reports WHERE owner IS NOT NULL "
        f"AND (match IN ({_THEIR_MATCHES}) OR account IN ({_THEIR_ACCOUNTS}))",
        {"member": member, "people": json.dumps([*people])},
    )
    return [owner for (owner,) in rows]


def drop_member(tx: Tx, member: str) -> int:
    """Say how many rows had the id."""
    statements = (
        "UPDATE spending SET member = NULL WHERE member = ?",
        "UPDATE threads SET host = NULL WHERE host = ?",
        "DELETE FROM reminders WHERE member = ?",
    )
    return sum(tx.execute(sql, [member]).rowcount for sql in statements)


def drop_reports(tx: Tx, match: int) -> None:
    tx.execute("DELETE FROM reports WHERE match = ?", [match])


def drop_person(tx: Tx, person: str) -> None:
    """Their calls as a spectator, and each cached fit that ranks them."""
    tx.execute("DELETE FROM spectators WHERE competitor = ?", [person])
    tx.execute("DELETE FROM fits WHERE instr(fit, ?)", [person])
