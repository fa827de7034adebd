"""Lobbies that are open, kept so that a restart loses none."""

from pydantic import AwareDatetime, BaseModel, JsonValue

from games.core import Pace
from storage.database import Tx
from storage.rows import insert


class Plan(BaseModel, frozen=True):
    """What a host asked for."""

    game: str
    models: tuple[str, ...] = ()
    size: int | None = None
    options: dict[str, JsonValue] = {}
    watch: bool = False
    """No people play."""


class Lobby(BaseModel):
    id: str
    plan: Plan
    pace: Pace
    server: str
    channel: int
    thread: int = 0
    """Also the id of the lobby's message, from which the thread hangs."""
    host: str | None
    """An exhibition has none."""
    people: dict[str, str] = {}
    """Each member's name, in the order that they joined."""
    closes_at: AwareDatetime
    rematch_of: str | None = None


def save(tx: Tx, lobby: Lobby) -> None:
    insert(tx, "lobbies", {"id": lobby.id, "lobby": lobby.model_dump(mode="json")}, replace=True)


def delete(tx: Tx, lobby_id: str) -> None:
    tx.execute("DELETE FROM lobbies WHERE id = ?", [lobby_id])


def load(tx: Tx) -> list[Lobby]:
    return [Lobby.model_validate(lobby) for (lobby,) in tx.execute("SELECT lobby FROM lobbies")]
