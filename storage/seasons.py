"""Seasons: each has boards of its own, and one takes new matches."""

from games.core import Refusal, clean_text
from storage.database import Tx

LONGEST_NAME = 60


def current(tx: Tx) -> str:
    return str(tx.execute("SELECT name FROM seasons WHERE current").fetchone()[0])


def names(tx: Tx) -> list[str]:
    return [name for (name,) in tx.execute("SELECT name FROM seasons ORDER BY rowid")]


def ensure(tx: Tx, name: str) -> str:
    """The season of that name, added if it is new. It does not become the current one."""
    name = clean_text(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"A season's name has 1 to {LONGEST_NAME} characters.")
    tx.execute("INSERT OR IGNORE INTO seasons VALUES (?, 0)", [name])
    return name


def make_current(tx: Tx, name: str) -> None:
    tx.execute("UPDATE seasons SET current = 0")
    tx.execute("UPDATE seasons SET current = 1 WHERE name = ?", [name])


def sizes(tx: Tx) -> dict[str, int]:
    """The number of matches in each season, oldest first."""
    sql = "SELECT name, (SELECT count(*) FROM matches WHERE season = name) FROM seasons ORDER BY rowid"
    return dict(tx.execute(sql).fetchall())
