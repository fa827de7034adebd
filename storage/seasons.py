"""Seasons: each has boards of its own, and one takes new matches."""

from storage.database import Tx


def current(tx: Tx) -> str:
    return str(tx.execute("SELECT name FROM seasons WHERE current").fetchone()[0])


def names(tx: Tx) -> list[str]:
    return [name for (name,) in tx.execute("SELECT name FROM seasons ORDER BY rowid")]
