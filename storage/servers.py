"""What each Discord server has chosen."""

from datetime import datetime, timedelta

from pydantic import BaseModel, Field

from games.core import Pace
from storage.database import Tx
from storage.rows import insert


class ServerSettings(BaseModel, frozen=True):
    channels: tuple[str, ...] = ()
    """Where games may be played. With none, anywhere."""
    starter_role: str | None = None
    """The role that may start games. With none, everyone."""
    ping_role: str | None = None
    """The role that is told when a lobby opens."""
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


def claim_ping(tx: Tx, server: str, now: datetime, quiet: timedelta) -> bool:
    """Whether the server's role has been left in peace for that long. If so, it counts as pinged now."""
    sql = "INSERT INTO pings VALUES (:server, :now) ON CONFLICT DO UPDATE SET at = :now WHERE at <= :since"
    times = {"now": int(now.timestamp()), "since": int((now - quiet).timestamp())}
    return tx.execute(sql, {"server": server, **times}).rowcount == 1
