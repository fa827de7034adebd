"""The interface of every seat that the runner asks for moves."""

from collections.abc import Sequence
from typing import Protocol

from games.core import Cause, Choice, Decision, Event


class Player(Protocol):
    async def start(self) -> None: ...

    def observe(self, events: Sequence[Event]) -> None:
        """Take the next events that this seat may see. After a restart, that is all of them so far."""

    async def decide(self, decision: Decision, seconds: float) -> Choice | Cause:
        """Give a legal move within the time, or say why there is none. Cancelled if the decision closes."""

    async def close(self) -> None: ...
