"""Python's defaults suit a script. These suit a process that runs hundreds of matches."""

import ctypes
import gc
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from bot.providers.client import Providers

SWITCH_SECONDS = 0.0005
"""The event loop waits this long for a busy thread, such as a fit's, after each of its system calls."""
SHORT_PAUSES = 3000, 3, 100
"""Short collections often, and the full one, which stops everything, every minute or two under load."""
THROUGHPUT = 20_000, 2, 2
"""For when nobody waits on a click. By default, collections take half of a large tournament's time."""
_M_ARENA_MAX = -8


@contextmanager
def tuned(thresholds: tuple[int, int, int]) -> Iterator[None]:
    switch, collections = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(*thresholds)
    try:
        yield
    finally:
        sys.setswitchinterval(switch)
        gc.set_threshold(*collections)
        gc.unfreeze()


def share_one_heap() -> None:
    """glibc gives each thread a heap, which stays as large as the largest picture that it drew."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


async def warm_up(providers: Providers) -> None:
    """Load the SDK before a game needs it, and keep all that is loaded out of later collections."""
    for name in providers.providers:
        await providers.connect(name)
    gc.collect()
    gc.freeze()
