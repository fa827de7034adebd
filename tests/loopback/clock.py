"""Time that runs faster than real time, and reads the same in every process."""

import asyncio
import time
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Clock:
    speed: float = 1
    epoch: float = field(default_factory=time.time)

    def now(self):
        return self.epoch + (time.time() - self.epoch) * self.speed

    async def sleep(self, seconds):
        await asyncio.sleep(seconds / self.speed)


async def until(condition, seconds=60, step=0.02):
    """Wait, in real time, for a function to give something true, and give that."""
    async with asyncio.timeout(seconds):
        while not (found := condition()):  # noqa: ASYNC110
            await asyncio.sleep(step)
    return found
