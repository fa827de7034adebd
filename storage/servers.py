"""What each Discord server has chosen."""

from pydantic import BaseModel, Field

from games.core import Pace
from storage.database import Tx
from storage.rows import insert


class ServerSettings(BaseModel, frozen=True):
    channels: tuple[str, ...] = ()
    """Where games may be played. With none, anywhere."""
    starter_role: str | None = None
    """The role that may start games. With none, everyone."""
    lobby_seconds: int = Field(120, ge=15, le=1800)
    type_seconds: int = Field(int(Pace().type_seconds), ge=20, le=600)
    tap_seconds: int = Field(int(Pace().tap_seconds), ge=15, le=600)
    daily_cap_usd: float | None = Field(None, ge=0)
    """Counts only where it is lower than the operator's cap."""


def load(tx: Tx, server: str) -> ServerSettings:
    row = tx.execute("SELECT settings FROM servers WHERE id = ?", [server]).fetchone()
    return ServerSettings.model_validate(row["settings"]) if row else ServerSettings()


def save(tx: Tx, server: str, settings: ServerSettings) -> None:
    insert(tx, "servers", {"id": server, "settings": settings.model_dump(mode="json")}, replace=True)
