"""Each server's schedule of games without people, and when the next is due."""

from pydantic import AwareDatetime, BaseModel, Field

from storage.database import Tx
from storage.lobbies import Plan
from storage.rows import insert, update

MOST_HOURS = 7 * 24


class Schedule(BaseModel, frozen=True):
    games: tuple[str, ...] = Field(min_length=1)
    """They take turns."""
    channel: int
    every_hours: int = Field(ge=1, le=MOST_HOURS)
    models: tuple[str, ...] = ()

    def plan(self, turn: int) -> Plan:
        return Plan(game=self.games[turn % len(self.games)], models=self.models, watch=True)


class Exhibition(BaseModel, frozen=True):
    """A server's next."""

    server: str
    schedule: Schedule
    due: AwareDatetime
    turn: int = 0
    trouble: str | None = None
    """Why the one before it was skipped."""

    @property
    def plan(self) -> Plan:
        return self.schedule.plan(self.turn)


def find(tx: Tx, server: str) -> Exhibition | None:
    row = tx.execute("SELECT * FROM exhibitions WHERE server = ?", [server]).fetchone()
    return Exhibition(**row) if row else None


def soonest(tx: Tx) -> Exhibition | None:
    row = tx.execute("SELECT * FROM exhibitions ORDER BY due LIMIT 1").fetchone()
    return Exhibition(**row) if row else None


def save(tx: Tx, exhibition: Exhibition) -> None:
    row = exhibition.model_dump(mode="json") | {"due": int(exhibition.due.timestamp())}
    insert(tx, "exhibitions", row, replace=True)


def note_trouble(tx: Tx, server: str, trouble: str) -> None:
    update(tx, "exhibitions", {"server": server}, {"trouble": trouble})


def delete(tx: Tx, server: str) -> None:
    tx.execute("DELETE FROM exhibitions WHERE server = ?", [server])
