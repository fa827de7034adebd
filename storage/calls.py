"""Each call to a model, with what it cost."""

from pydantic import BaseModel

from storage.database import Tx
from storage.rows import insert


class Call(BaseModel, frozen=True):
    served: str | None = None
    """The model that the provider says it ran."""
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    usd: float | None = None
    """None where the price is unknown."""
    seconds: float = 0
    error: str | None = None


def add(tx: Tx, account: str, seat: str | None, competitor: str | None, call: Call) -> None:
    insert(tx, "calls", {"account": account, "seat": seat, "competitor": competitor, **call.model_dump()})


def totals_by_seat(tx: Tx, account: str) -> dict[str, dict[str, float]]:
    """Each seat's tallies of calls, dollars, tokens, and the tokens that had no known price."""
    rows = tx.execute(
        "SELECT seat, count(*) AS calls, total(usd) AS usd, total(input_tokens + output_tokens) AS tokens, "
        "total(input_tokens + output_tokens) FILTER (WHERE usd IS NULL) AS unpriced_tokens "
        "FROM calls WHERE account = ? GROUP BY seat",
        [account],
    )
    return {row["seat"]: {key: row[key] for key in row.keys()[1:]} for row in rows}


def served(tx: Tx, account: str) -> dict[tuple[str, str | None], int]:
    """How many calls each seated competitor made, by the model that the provider said it ran."""
    rows = tx.execute(
        "SELECT competitor, served, count(*) FROM calls "
        "WHERE account = ? AND seat IS NOT NULL AND competitor IS NOT NULL GROUP BY 1, 2",
        [account],
    )
    return {(competitor, model): count for competitor, model, count in rows}
