"""Where a person's lines come from: a prompt that stays below the game, or a pipe."""

import asyncio
import io
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from threading import Thread
from typing import Protocol

LONGEST_LINE = 10_000


class Keyboard(Protocol):
    scripted: bool
    """Its lines may all be there already, so each is read only when it is wanted."""

    def attached(self) -> AbstractContextManager[object]: ...

    async def read(self) -> str | None:
        """The next line, or None once the person has gone."""


class Prompt:
    scripted = False

    def __init__(self, label: Callable[[], str], status: Callable[[], str]) -> None:
        from prompt_toolkit import PromptSession  # Slow to load, and only people need it.

        self._session: PromptSession[str] = PromptSession(
            lambda: [("bold", label())], bottom_toolbar=status, refresh_interval=0.25, erase_when_done=True
        )

    def attached(self) -> AbstractContextManager[object]:
        from prompt_toolkit.patch_stdout import patch_stdout

        return patch_stdout(raw=True)

    async def read(self) -> str | None:
        try:
            return await self._session.prompt_async(handle_sigint=False, set_exception_handler=False)
        except (EOFError, KeyboardInterrupt):
            return None


class Pipe:
    scripted = True

    def attached(self) -> AbstractContextManager[object]:
        return nullcontext()

    async def read(self) -> str | None:
        line: Future[bytes] = Future()

        def wait_for_it() -> None:
            if line.set_running_or_notify_cancel():
                try:
                    line.set_result(io.FileIO(sys.stdin.fileno(), closefd=False).readline(LONGEST_LINE))
                except OSError:
                    line.set_result(b"")

        # A daemon, reading unbuffered: any other blocked reader would hold up the exit.
        Thread(target=wait_for_it, daemon=True).start()
        return (await asyncio.wrap_future(line)).decode("utf-8-sig", errors="replace") or None
