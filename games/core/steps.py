"""The stored inputs of a match. Applying the same steps to the same setup gives the same events."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, Field, JsonValue

DEADLINE = "deadline"
"""The timer that every phase has."""


class Cause(StrEnum):
    """Why a seat played its decision's default."""

    TIMEOUT = "timeout"
    INVALID = "invalid"
    OUTAGE = "outage"
    AWAY = "away"


class Played(BaseModel, frozen=True):
    kind: Literal["played"] = "played"
    at: float
    seat: str
    decision: str
    move: str
    arguments: dict[str, JsonValue] = {}
    thought: str = ""


class Missed(BaseModel, frozen=True):
    kind: Literal["missed"] = "missed"
    at: float
    seat: str
    decision: str
    cause: Cause


class Expired(BaseModel, frozen=True):
    kind: Literal["expired"] = "expired"
    at: float
    timer: str


class Resumed(BaseModel, frozen=True):
    """The process was restarted, so the open phase gets its full time again."""

    kind: Literal["resumed"] = "resumed"
    at: float


Step = Annotated[Played | Missed | Expired | Resumed, Field(discriminator="kind")]
