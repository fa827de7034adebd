"""Money and tokens, spent and set aside, shared by every process on this database."""

from dataclasses import asdict, dataclass

from storage import carried
from storage.database import Tx


@dataclass(frozen=True, slots=True)
class Payer:
    """Whose caps an account counts toward. A tournament with a budget stands apart from the daily ones."""

    server: str | None = None
    member: str | None = None
    tournament: str | None = None


def open_account(tx: Tx, account: str, day: str, payer: Payer) -> None:
    release(tx, account)
    tx.execute(
        "INSERT OR IGNORE INTO spending (account, day, server, member, tournament) "
        "VALUES (:account, :day, :server, :member, :tournament)",
        {"account": account, "day": day, **asdict(payer)},
    )


def payer_of(tx: Tx, account: str) -> Payer:
    row = tx.execute(
        "SELECT server, member, tournament FROM spending WHERE account = ?", [account]
    ).fetchone()
    return Payer(*row) if row else Payer()


def spent(tx: Tx, account: str, day: str) -> tuple[float, int]:
    sql = "SELECT spent_usd, spent_tokens FROM spending WHERE account = ? AND day = ?"
    usd, tokens = tx.execute(sql, [account, day]).fetchone()
    return usd, tokens


def held(tx: Tx, account: str, day: str) -> tuple[float, int]:
    sql = "SELECT held_usd, held_tokens FROM spending WHERE account = ? AND day = ?"
    usd, tokens = tx.execute(sql, [account, day]).fetchone()
    return usd, tokens


def set_held(tx: Tx, account: str, day: str, usd: float, tokens: int) -> None:
    sql = "UPDATE spending SET held_usd = ?, held_tokens = ? WHERE account = ? AND day = ?"
    tx.execute(sql, [usd, tokens, account, day])


def taken(tx: Tx, day: str, payer: Payer) -> tuple[float, int]:
    """What is spent or set aside: that day by a member, a server or all, or in a tournament's life."""
    if whose := "member" if payer.member else "server" if payer.server else None:
        sql = (
            "SELECT total(max(spent_usd, reserved_usd)), total(max(spent_tokens, reserved_tokens)) "
            f"FROM spending WHERE tournament IS NULL AND day = :day AND {whose} = :{whose}"
        )
    else:
        sql = "SELECT total(usd), total(tokens) FROM spending_totals WHERE pot = coalesce(:tournament, :day)"
    usd, tokens = tx.execute(sql, {"day": day, **asdict(payer)}).fetchone()
    if payer.member:
        earlier = carried.spent(tx, day, payer.member)
        usd, tokens = usd + earlier[0], tokens + earlier[1]
    # A running total keeps a trace of each reservation that was handed back.
    return abs(round(usd, 12)), int(tokens)


def reserve(tx: Tx, account: str, day: str, usd: float, tokens: int) -> None:
    """Raise the account's total for the day, what it has spent included, to at least this."""
    tx.execute(
        "UPDATE spending SET reserved_usd = max(reserved_usd, ?), reserved_tokens = max(reserved_tokens, ?) "
        "WHERE account = ? AND day = ?",
        [usd, tokens, account, day],
    )


def spend(tx: Tx, account: str, day: str, usd: float, tokens: int) -> None:
    tx.execute(
        "UPDATE spending SET spent_usd = spent_usd + ?, spent_tokens = spent_tokens + ? "
        "WHERE account = ? AND day = ?",
        [usd, tokens, account, day],
    )


def release(tx: Tx, account: str) -> None:
    """Hand back what was set aside, but for calls whose end was never recorded."""
    tx.execute(
        "UPDATE spending SET reserved_usd = iif(held_usd, spent_usd + held_usd, 0), "
        "reserved_tokens = iif(held_tokens, spent_tokens + held_tokens, 0) WHERE account = ?",
        [account],
    )


def spent_by_payer(tx: Tx, day: str) -> dict[Payer, tuple[float, int]]:
    rows = tx.execute(
        "SELECT server, member, tournament, total(spent_usd), sum(spent_tokens) FROM spending "
        "WHERE day = ? GROUP BY 1, 2, 3",
        [day],
    )
    return {Payer(*row[:3]): (row[3], row[4]) for row in rows}


def spent_by_competitor(tx: Tx, day: str) -> dict[str, tuple[float, int]]:
    """Calls have no date, so an account that spent on several days gives each day its share of each call."""
    rows = tx.execute(
        "WITH shares AS (SELECT account, "
        "total(spent_usd) FILTER (WHERE day = :day) / total(spent_usd) AS of_usd, "
        "total(spent_tokens) FILTER (WHERE day = :day) / total(spent_tokens) AS of_tokens FROM spending "
        "WHERE account IN (SELECT account FROM spending WHERE day = :day) GROUP BY account) "
        "SELECT competitor, total(usd * of_usd), "
        "total((input_tokens + output_tokens) * of_tokens) FILTER (WHERE usd IS NULL) "
        "FROM shares JOIN calls USING (account) WHERE competitor IS NOT NULL GROUP BY competitor",
        {"day": day},
    )
    return {competitor: (usd, round(tokens)) for competitor, usd, tokens in rows}
