"""The queue of objects that the archive has yet to take. Triggers feed it: see the migration."""

from typing import NamedTuple

from storage.database import Tx

GAMES, ROSTER = "games/", "roster.json"
# A database with no finished game may be waiting for a restore, so it must not overwrite the roster.
_DUE = "(id != '' OR EXISTS (SELECT 1 FROM matches WHERE result_order IS NOT NULL))"


class Change(NamedTuple):
    id: str
    """A match's, or nothing for the roster."""
    day: str
    revision: int

    @property
    def key(self) -> str:
        return f"{GAMES}{self.day.replace('-', '/')}/{self.id}.json" if self.id else ROSTER


def next_changes(tx: Tx, most: int) -> list[Change]:
    """Oldest first, but those that have failed last, so that one bad object holds up no other."""
    sql = f"SELECT id, day, revision FROM archive_queue WHERE {_DUE} ORDER BY failures, rowid LIMIT ?"
    return [Change(*row) for row in tx.execute(sql, [most])]


def waiting(tx: Tx) -> int:
    return int(tx.execute(f"SELECT count(*) FROM archive_queue WHERE {_DUE}").fetchone()[0])


def stamp(tx: Tx) -> float:
    """A number that every change raises."""
    return float(tx.execute("SELECT total(revision) FROM archive_queue").fetchone()[0])


def done(tx: Tx, change: Change) -> None:
    """If the match changed again during its upload, it stays queued."""
    tx.execute("DELETE FROM archive_queue WHERE id = ? AND day = ? AND revision = ?", change)


def failed(tx: Tx, change: Change) -> None:
    tx.execute("UPDATE archive_queue SET failures = failures + 1 WHERE id = ? AND day = ?", change[:2])


def bucket(tx: Tx) -> str | None:
    row = tx.execute("SELECT address FROM archive_bucket").fetchone()
    return row[0] if row else None


def queue(tx: Tx, match: int | None) -> None:
    """Send that match's object again, or the roster."""
    tx.execute("INSERT INTO archive_changes VALUES (?)", [match])


def start_again(tx: Tx) -> None:
    """Queue everything, for a bucket that has none of it."""
    tx.execute("INSERT INTO archive_changes SELECT number FROM matches UNION ALL SELECT NULL")


def use_bucket(tx: Tx, address: str) -> None:
    if bucket(tx) not in (None, address):
        start_again(tx)
    tx.execute("REPLACE INTO archive_bucket (rowid, address) VALUES (1, ?)", [address])


def in_step_with(tx: Tx, address: str) -> None:
    """Say that the bucket holds all that the database does."""
    use_bucket(tx, address)
    tx.execute("DELETE FROM archive_queue")
