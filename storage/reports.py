"""Forensic reports, as JSON: one for each match and labeller, made by one request at a time."""

from dataclasses import asdict, dataclass

from storage.database import Tx
from storage.rows import insert, update

_ROW = "match = :match AND labeller = :labeller"


@dataclass(frozen=True, slots=True)
class ReportKey:
    match: int
    labeller: str


def find(tx: Tx, key: ReportKey) -> tuple[str | None, str | None]:
    """The report, or else the process that is making it."""
    row = tx.execute(f"SELECT report, owner FROM reports WHERE {_ROW}", asdict(key)).fetchone()
    return (row["report"], row["owner"]) if row else (None, None)


def newest(tx: Tx, match: int, prefix: str) -> str | None:
    """The match's latest report from a labeller whose id starts so."""
    sql = "SELECT report FROM reports WHERE match = ? AND instr(labeller, ?) = 1 AND report IS NOT NULL"
    row = tx.execute(f"{sql} ORDER BY rowid DESC", [match, prefix]).fetchone()
    return row["report"] if row else None


def claim(tx: Tx, key: ReportKey, owner: str, account: str) -> None:
    insert(tx, "reports", {**asdict(key), "owner": owner, "account": account}, replace=True)


def save(tx: Tx, key: ReportKey, report: str) -> None:
    """Fill a claim. If its match was deleted meanwhile, nothing is kept."""
    update(tx, "reports", asdict(key), {"report": report, "owner": None, "account": None})


def give_up(tx: Tx, key: ReportKey, account: str) -> None:
    tx.execute(f"DELETE FROM reports WHERE {_ROW} AND account = :account", asdict(key) | {"account": account})


def played_by_models(tx: Tx, game: str, competitor: str | None, most: int) -> list[str]:
    """The ids of the latest completed matches in which that model, or any, kept a seat to the end."""
    rows = tx.execute(
        "SELECT id FROM matches INDEXED BY matches_by_game WHERE game = :game AND status = 'completed' "
        "AND EXISTS (SELECT 1 FROM seats CROSS JOIN competitors ON competitors.id = competitor "
        "WHERE match = number AND coalesce(competitor = :who, TRUE) AND kind = 'model' AND NOT stand_in) "
        "ORDER BY number DESC LIMIT :most",
        {"game": game, "who": competitor, "most": most},
    )
    return [match_id for (match_id,) in rows]
