"""Tournaments: a plan, and how far it has got. Its matches name it."""

from enum import StrEnum

from pydantic import BaseModel, Field, JsonValue

from storage.database import Tx
from storage.rows import insert, update

MOST_GAMES, MOST_AT_ONCE = 1_000_000, 1000


class Seating(StrEnum):
    DUEL = "duel"
    LEAST_PLAYED = "least-played"
    RANDOM = "random"


class Plan(BaseModel, frozen=True):
    game: str
    games: int = Field(ge=1, le=MOST_GAMES)
    models: tuple[str, ...] = ()
    """With none, the regulars."""
    seating: Seating = Seating.DUEL
    concurrency: int = Field(8, ge=1, le=MOST_AT_ONCE)
    seed: int | None = None
    budget: float | None = Field(None, ge=0, allow_inf_nan=False)
    """In US dollars. It replaces the daily caps."""
    season: str | None = None
    size: int | None = None
    options: dict[str, JsonValue] = {}
    rate_limits: dict[str, float] = {}
    """Calls a minute, by provider."""
    competition: bool = False
    """Among submitted agents: seats are shared out afresh, and mean points decide it."""


class State(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    COMPLETED = "completed"
    CANCELLED = "cancelled"

    @property
    def over(self) -> bool:
        return self in (State.COMPLETED, State.CANCELLED)


class Tournament(BaseModel):
    id: str
    plan: Plan
    status: State = State.RUNNING
    reason: str | None = None
    """Why it stopped short."""
    owner: str | None = None


def add(tx: Tx, tournament: Tournament) -> None:
    insert(tx, "tournaments", tournament.model_dump(mode="json"))


def save(tx: Tx, tournament: Tournament) -> None:
    update(tx, "tournaments", {"id": tournament.id}, tournament.model_dump(mode="json"))


def find(tx: Tx, tournament_id: str) -> Tournament | None:
    row = tx.execute("SELECT * FROM tournaments WHERE id = ?", [tournament_id]).fetchone()
    return Tournament(**row) if row else None


def every(tx: Tx) -> list[Tournament]:
    return [Tournament(**row) for row in tx.execute("SELECT * FROM tournaments ORDER BY rowid")]


def cancel_all(tx: Tx, reason: str) -> None:
    tx.execute(
        "UPDATE tournaments SET status = 'cancelled', reason = ? WHERE status IN ('running', 'paused')",
        [reason],
    )


def matches_by_status(tx: Tx, tournament_id: str) -> dict[str, int]:
    sql = "SELECT status, count(*) FROM matches WHERE tournament = ? GROUP BY status"
    return dict(tx.execute(sql, [tournament_id]).fetchall())


def unrated(tx: Tx, tournament_id: str) -> int:
    sql = "SELECT count(*) FROM matches WHERE tournament = ? AND status = 'completed' AND NOT rated"
    return int(tx.execute(sql, [tournament_id]).fetchone()[0])


def spent(tx: Tx, tournament_id: str) -> float:
    """Under a budget, the spending of deleted matches counts too."""
    return float(
        tx.execute(
            "SELECT total(spent_usd) FROM spending "
            "WHERE tournament = :id OR account IN (SELECT id FROM matches WHERE tournament = :id)",
            {"id": tournament_id},
        ).fetchone()[0]
    )
