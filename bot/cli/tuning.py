"""Python's defaults suit a script. These suit a process that owes every click an answer at once."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from bot.providers.client import Providers

SWITCH_SECONDS = 0.0005
"""The event loop waits this long for a busy thread, such as a fit's, after each of its system calls."""
COLLECTIONS = 3000, 3, 100
"""Short collections often, and the full one, which stops everything, every minute or two under load."""


@contextmanager
def short_pauses() -> Iterator[None]:
    switch, collections = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(*COLLECTIONS)
    try:
        yield
    finally:
        sys.setswitchinterval(switch)
        gc.set_threshold(*collections)
        gc.unfreeze()


async def warm_up(providers: Providers) -> None:
    """Load the SDK before a game needs it, and keep all that is loaded out of later collections."""
    for name in providers.providers:
        await providers.connect(name)
    gc.collect()
    gc.freeze()
