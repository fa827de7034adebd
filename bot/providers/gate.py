"""Keeps calls to one provider under its rate limit."""

import asyncio
from time import monotonic


class Gate:
    def __init__(self) -> None:
        self._gaps = [0.0]
        self._last = float("-inf")
        self._paused: dict[str, float] = {}
        self._queue = asyncio.Lock()

    def tighten(self, calls_a_minute: float) -> None:
        self._gaps.append(60 / calls_a_minute)

    def loosen(self, calls_a_minute: float) -> None:
        """Lift one limit that was set. The tightest of the rest holds."""
        self._gaps.remove(60 / calls_a_minute)

    def pause(self, model: str, seconds: float) -> None:
        """Hold back every game's calls to a model, since a Retry-After speaks for them all."""
        self._paused[model] = max(self._paused.get(model, 0), monotonic() + seconds)

    async def wait(self, model: str) -> None:
        """Calls leave evenly spaced, in order of arrival. One that gives up waiting uses no place."""
        while True:
            await asyncio.sleep(self._pause_left(model))
            async with self._queue:
                if (early := self._last + max(self._gaps) - monotonic()) > 0:
                    await asyncio.sleep(early)
                if not self._pause_left(model):
                    self._last = monotonic()
                    return

    def _pause_left(self, model: str) -> float:
        return max(0, self._paused.get(model, 0) - monotonic())
