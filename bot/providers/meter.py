"""How a model call asks leave to spend, and reports what it spent."""

from dataclasses import dataclass
from typing import Protocol

from games.core import Refusal
from storage.calls import Call


@dataclass(frozen=True, slots=True)
class Charge:
    """An amount under the caps: dollars where the price is known, and tokens where it isn't."""

    usd: float = 0
    tokens: int = 0

    def __add__(self, other: "Charge") -> "Charge":
        return Charge(self.usd + other.usd, self.tokens + other.tokens)

    def __sub__(self, other: "Charge") -> "Charge":
        return Charge(self.usd - other.usd, self.tokens - other.tokens)


class CapReached(Refusal):
    """A spending cap leaves no room. The message says when it resets and who can raise it."""


class Meter(Protocol):
    async def hold(self, most: Charge) -> None:
        """Set aside the most that a call could cost, or raise CapReached."""

    def settle(self, held: Charge, call: Call) -> None:
        """Release a hold and record the call. Not a coroutine, so that a cancelled call is recorded too."""
