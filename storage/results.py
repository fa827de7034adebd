"""The results of one board, read in bulk, and the bookkeeping for working the board out again."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from pydantic_core import from_json

from storage.database import Tx


class BoardKey(NamedTuple):
    season: str
    game: str


class SeatRow(NamedTuple):
    order: int
    match: int
    position: int
    competitor: str
    role: str
    won: bool | None
    counted: bool
    mu_before: float | None
    mu_after: float | None
    tallies: dict[str, float]


def boards(tx: Tx) -> list[BoardKey]:
    sql = "SELECT DISTINCT season, game FROM matches UNION SELECT season, game FROM ratings"
    return [BoardKey(*row) for row in tx.execute(sql)]


def in_order(tx: Tx, board: BoardKey, after: int) -> Iterator[list[SeatRow]]:
    """The seats of each result that came after that place in the order."""
    cursor = tx.cursor()
    cursor.row_factory = None
    cursor.execute(
        "SELECT result_order, match, position, competitor, role, won, counted, mu_before, mu_after, "
        "CAST(tallies AS BLOB) FROM matches JOIN seats ON match = number "
        "WHERE season = ? AND game = ? AND result_order > ? ORDER BY result_order, position",
        [*board, after],
    )
    for _, rows in groupby(cursor, itemgetter(0)):
        yield [SeatRow._make((*row[:-1], from_json(row[-1]))) for row in rows]


def lineups(
    tx: Tx, board: BoardKey, hiding_role: str, *, people: bool, variants: bool
) -> Iterator[tuple[list[str], list[str], bool]]:
    """Each rated match's hiding side, seeking side, and whether the hiding side won."""
    rows = tx.execute(
        "SELECT group_concat(competitor, char(31)) FILTER (WHERE role = :role), "
        "group_concat(competitor, char(31)) FILTER (WHERE role != :role), winner = :role "
        "FROM matches JOIN seats ON match = number WHERE season = :season AND game = :game AND rated "
        "AND counted "
        "AND (:people OR NOT private AND (rules_version OR NOT json_extract(setup, '$.people'))) "
        "AND (:variants OR variant = 'standard') GROUP BY result_order",
        {**board._asdict(), "role": hiding_role, "people": people, "variants": variants},
    )
    for hiders, seekers, won in rows:
        yield hiders.split("\x1f"), seekers.split("\x1f"), bool(won)


def set_changes(tx: Tx, changes: Iterable[tuple[float, float, int, int]]) -> None:
    """Each is a seat's μ before and after, its match and its position."""
    tx.executemany(
        "UPDATE seats SET mu_before = ?, mu_after = ? WHERE match = ? AND position = ? AND counted", changes
    )


def mark_stale(tx: Tx, board: BoardKey, owner: str) -> None:
    tx.execute("REPLACE INTO stale_boards (season, game, owner) VALUES (?, ?, ?)", [*board, owner])


def stale(tx: Tx) -> dict[BoardKey, str]:
    """Each stale board, and the process that should be mending it."""
    rows = tx.execute("SELECT season, game, owner FROM stale_boards")
    return {BoardKey(season, game): owner for season, game, owner in rows}


def staleness(tx: Tx, board: BoardKey) -> int | None:
    """None for a board that matches its results. Otherwise a number that each further change raises."""
    row = tx.execute("SELECT revision FROM stale_boards WHERE season = ? AND game = ?", board).fetchone()
    return row[0] if row else None


def clear_board(tx: Tx, board: BoardKey) -> None:
    for table in ("ratings", "stale_boards", "fits"):
        tx.execute(f"DELETE FROM {table} WHERE season = ? AND game = ?", board)


def stamp(tx: Tx, board: BoardKey) -> str:
    """A value that any change of the board changes."""
    sql = "SELECT total(games), total(mu) FROM ratings WHERE season = ? AND game = ?"
    return repr(tuple(tx.execute(sql, board).fetchone()))


def cached_fit(tx: Tx, board: BoardKey, view: str) -> str | None:
    sql = "SELECT fit FROM fits WHERE season = ? AND game = ? AND view = ? AND stamp = ?"
    row = tx.execute(sql, [*board, view, stamp(tx, board)]).fetchone()
    return row[0] if row else None


def cache_fit(tx: Tx, board: BoardKey, view: str, made_at: str, fit: str) -> None:
    tx.execute("REPLACE INTO fits VALUES (?, ?, ?, ?, ?)", [*board, view, made_at, fit])
