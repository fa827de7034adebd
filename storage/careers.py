"""What one competitor, or one server's people, have done over many matches."""

from typing import NamedTuple

from storage.database import Tx
from storage.results import BoardKey

_OWN_RESULTS = (
    # CROSS JOIN keeps SQLite to this order, so that a short career never reads the whole board.
    "FROM seats CROSS JOIN matches ON number = match "
    "WHERE competitor = :who AND counted AND season = :season AND game = :game"
)


class Score(NamedTuple):
    name: str
    games: int
    wins: int


def games_played(tx: Tx, season: str, competitor: str) -> list[str]:
    """The games in which it is rated, most played first."""
    sql = "SELECT game FROM ratings WHERE season = ? AND competitor = ? GROUP BY game ORDER BY -sum(games)"
    return [game for (game,) in tx.execute(sql, [season, competitor])]


def latest_game(tx: Tx, competitor: str) -> str | None:
    """The game of its latest match that is over, rated or not."""
    row = tx.execute(
        "SELECT game FROM seats CROSS JOIN matches ON number = match "
        "WHERE competitor = ? AND status NOT IN ('pending', 'running') ORDER BY match DESC LIMIT 1",
        [competitor],
    ).fetchone()
    return row[0] if row else None


def role_ratings(tx: Tx, board: BoardKey, competitor: str) -> list[tuple[str, float]]:
    """Each role that it held in each result, oldest first, with that role's μ afterwards."""
    cursor = tx.cursor()
    cursor.row_factory = None
    sql = f"SELECT role, mu_after {_OWN_RESULTS} GROUP BY result_order, role ORDER BY result_order"
    return cursor.execute(sql, {**board._asdict(), "who": competitor}).fetchall()


def rivals(tx: Tx, board: BoardKey, competitor: str, server: str | None, latest: int) -> list[Score]:
    """Its games and wins against each opponent seen from that server, over its latest results."""
    rows = tx.execute(
        f"WITH own AS (SELECT DISTINCT match, role, won {_OWN_RESULTS} "
        "ORDER BY match DESC LIMIT :latest), "
        "met AS (SELECT DISTINCT own.*, competitor FROM own CROSS JOIN seats USING (match) "
        "WHERE seats.role != own.role AND competitor != :who) "
        "SELECT name, count(*), sum(won) FROM met JOIN competitors ON id = competitor "
        "WHERE kind != 'person' OR server = :server GROUP BY id ORDER BY count(*) DESC, id",
        {**board._asdict(), "who": competitor, "server": server, "latest": latest},
    )
    return [Score(*row) for row in rows]


def variant_scores(tx: Tx, board: BoardKey, variant: str, server: str) -> dict[str, Score]:
    """Each of the server's people in that variant, rated or not, most wins first. A forfeit is a loss."""
    rows = tx.execute(
        "SELECT who.id, who.name, count(*) AS games, count(*) FILTER (WHERE won) AS wins "
        "FROM competitors AS who CROSS JOIN seats ON competitor = who.id "
        "CROSS JOIN matches ON number = match "
        "WHERE who.server = ? AND kind = 'person' AND season = ? AND game = ? AND variant = ? "
        "AND (matches.status = 'completed' OR matches.status = 'failed' AND forfeit) "
        "GROUP BY who.id ORDER BY wins DESC, games, who.name",
        [server, *board, variant],
    )
    return {competitor: Score(*score) for competitor, *score in rows}
