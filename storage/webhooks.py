"""Calls that are owed when matches end."""

from typing import NamedTuple

from storage.database import Tx
from storage.rows import insert, update


class Webhook(NamedTuple):
    match: str
    url: str
    tries: int


def add(tx: Tx, match_id: str, url: str) -> None:
    insert(tx, "webhooks", {"match": match_id, "url": url})


def due(tx: Tx, now: float, most: int) -> list[Webhook]:
    rows = tx.execute(
        "SELECT match, url, tries FROM webhooks CROSS JOIN matches ON id = match "
        "WHERE due <= ? AND status NOT IN ('pending', 'running') ORDER BY due LIMIT ?",
        [now, most],
    )
    return [Webhook(*row) for row in rows]


def postpone(tx: Tx, hook: Webhook, until: float) -> None:
    update(tx, "webhooks", {"match": hook.match}, {"tries": hook.tries + 1, "due": until})


def drop(tx: Tx, hook: Webhook) -> None:
    tx.execute("DELETE FROM webhooks WHERE match = ?", [hook.match])
