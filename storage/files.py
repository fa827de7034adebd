"""Work on the database's file as a whole. Every call blocks, and has a connection of its own."""

import sqlite3
from contextlib import closing
from pathlib import Path

from storage.database import BUSY_SECONDS, Tx

_LOG_WAIT_SECONDS = 0.25
"""Writers wait while the log is emptied, so one try is kept short."""


def connect(path: Path, seconds: float = BUSY_SECONDS) -> closing[Tx]:
    """It neither creates the database nor migrates it."""
    tx = sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", seconds, isolation_level=None, uri=True)
    return closing(tx)


def snapshot(path: Path, target: Path) -> None:
    """Copy one consistent state to a new file. Writers carry on meanwhile."""
    with connect(path) as tx:
        tx.execute("VACUUM INTO ?", [str(target)])


def is_sound(path: Path) -> bool:
    with connect(path) as tx:
        return bool(tx.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")


def rewrite(path: Path) -> None:
    """Write every page afresh, since SQLite leaves old bytes in their unused parts. Writers wait."""
    with connect(path) as tx:
        tx.execute("VACUUM")


def empty_log(path: Path) -> bool:
    """Empty the write-ahead log, which has old pages too. False while a long read still needs it."""
    with connect(path, _LOG_WAIT_SECONDS) as tx:
        return not tx.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
