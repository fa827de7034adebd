"""What models told a submitted agent during a match that is still running."""

from storage.database import Tx


def add(tx: Tx, match: int, seat: str, request: str, reply: str) -> None:
    tx.execute(
        "INSERT OR REPLACE INTO agent_replies "
        "SELECT number, ?, ?, ? FROM matches WHERE number = ? AND status = 'running'",
        [seat, request, reply, match],
    )


def load(tx: Tx, match: int, seat: str) -> dict[str, str]:
    sql = "SELECT request, reply FROM agent_replies WHERE match = ? AND seat = ?"
    return dict(tx.execute(sql, [match, seat]).fetchall())
