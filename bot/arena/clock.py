"""Match time: real for a match that is watched, and virtual for one that is not."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

_LONG_NAP_SECONDS = 3600


class Bell:
    """Lets one task sleep until a time has passed or something has happened."""

    def __init__(self) -> None:
        self._rung = False
        self._nap: asyncio.Task[None] | None = None

    def ring(self) -> None:
        self._rung = True
        if self._nap:
            self._nap.cancel()

    async def wait(self, seconds: float) -> None:
        if not self._rung:
            self._nap = asyncio.create_task(asyncio.sleep(seconds))
            try:
                await asyncio.wait([self._nap])
            finally:
                self._nap.cancel()
                self._nap = None
        self._rung = False


class Clock(Protocol):
    def now(self) -> float: ...

    async def wait_until(self, moment: float, bell: Bell) -> None:
        """Return at that match time, or sooner if the bell rings."""


class RealClock:
    def __init__(self, start: float) -> None:
        self._loop = asyncio.get_running_loop()
        self._origin = self._loop.time() - start
        self._paused_at: float | None = None
        self._pauses = 0

    def now(self) -> float:
        return self._loop.time() - self._origin if self._paused_at is None else self._paused_at

    def skip_to(self, moment: float) -> None:
        gap = max(0, moment - self.now())
        self._origin -= gap
        if self._paused_at is not None:
            self._paused_at += gap

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Pauses may overlap. Whoever ends one rings the bell of any wait under way."""
        self._paused_at = self.now()
        self._pauses += 1
        try:
            yield
        finally:
            self._pauses -= 1
            if not self._pauses:
                self._origin, self._paused_at = self._loop.time() - self.now(), None

    async def wait_until(self, moment: float, bell: Bell) -> None:
        await bell.wait(_LONG_NAP_SECONDS if self._pauses else moment - self.now())


class VirtualClock:
    def __init__(self, start: float) -> None:
        self._now = start

    def now(self) -> float:
        return self._now

    async def wait_until(self, moment: float, bell: Bell) -> None:
        self._now = max(self._now, moment)
