"""What a match is made from."""

from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from games.core.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Seat:
    """A place at the table. Its name is the alias that everyone sees; the rest is secret."""

    name: str
    role: str
    person: bool


class Pace(BaseModel, frozen=True):
    """How long seats have to act, and how much the table may say."""

    type_seconds: float = 90
    tap_seconds: float = 30
    posts_a_minute: int | None = None


class Setup(BaseModel, frozen=True):
    """Everything that decides a match, apart from its moves."""

    seed: int
    people: int = 0
    size: int | None = None
    """The number of seats. None leaves it to the game."""
    options: dict[str, JsonValue] = {}
    pace: Pace = Pace()


class Options(BaseModel):
    """What a host may choose. A game adds fields, each with a default and a description."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def read(cls, chosen: dict[str, JsonValue]) -> Self:
        if unknown := sorted(chosen.keys() - cls.model_fields.keys()):
            known = ", ".join(cls.model_fields) or "none"
            raise Refusal(f"This game has no option called {unknown[0]}. Its options: {known}.")
        try:
            return cls.model_validate(chosen)
        except ValidationError as error:
            problem = error.errors()[0]
            why = problem["msg"].lower().removeprefix("input ")
            why = why.replace("greater than or equal to", "at least").replace(
                "less than or equal to", "at most"
            )
            raise Refusal(f"Option {problem['loc'][0]} {why}.") from None
