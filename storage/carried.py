"""What forgotten members had spent today. It still counts toward their cap, and goes when the day is over."""

import hashlib

from storage.database import Tx


def keep(tx: Tx, day: str, member: str) -> None:
    """Copy the member's total for the day, before their id is taken off the accounts."""
    tx.execute(
        "INSERT INTO carried_spending SELECT ?, day, total(max(spent_usd, reserved_usd)) AS usd, "
        "sum(max(spent_tokens, reserved_tokens)) AS tokens FROM spending "
        "WHERE tournament IS NULL AND day = ? AND member = ? "
        "GROUP BY day HAVING usd + tokens > 0",
        [_digest(day, member), day, member],
    )


def spent(tx: Tx, day: str, member: str) -> tuple[float, float]:
    sql = "SELECT total(usd), total(tokens) FROM carried_spending WHERE digest = ?"
    usd, tokens = tx.execute(sql, [_digest(day, member)]).fetchone()
    return usd, tokens


def _digest(day: str, member: str) -> str:
    # Short, so that a great many possible ids share each one, though two members all but never do.
    return hashlib.blake2s(f"{day} {member}".encode(), digest_size=4).hexdigest()
