"""Where each tournament's progress message is."""

from dataclasses import asdict, dataclass

from storage.database import Tx
from storage.rows import insert


@dataclass(frozen=True, slots=True)
class ProgressMessage:
    tournament: str
    channel: int
    message: int


def add(tx: Tx, place: ProgressMessage) -> None:
    insert(tx, "progress_messages", asdict(place), replace=True)


def every(tx: Tx) -> list[ProgressMessage]:
    return [ProgressMessage(**row) for row in tx.execute("SELECT * FROM progress_messages")]


def drop(tx: Tx, place: ProgressMessage) -> None:
    tx.execute("DELETE FROM progress_messages WHERE message = ?", [place.message])
