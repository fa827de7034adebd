"""Starts and ends seats' processes."""

import asyncio
import socket
import subprocess
from asyncio.subprocess import SubprocessStreamProtocol
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.players.agents import sandbox
from bot.players.agents.sandbox import Command, Sandbox
from bot.players.agents.submission import Submission
from games.core import Refusal

LONGEST_LINE = 300_000
_IDLE_SECONDS = 120

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class _Parent:
    """One agent's sandbox, with its libraries loaded. It forks a seat in a few milliseconds."""

    def __init__(self, command: Command) -> None:
        self._orders, theirs = socket.socketpair()
        with theirs:
            nowhere = subprocess.DEVNULL
            self._process = subprocess.Popen(
                command.words, stdin=theirs.fileno(), stdout=nowhere, stderr=nowhere, env=command.environment
            )
        self._orders.setblocking(False)
        self._seats = 0
        self._retirement: asyncio.TimerHandle | None = None

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @asynccontextmanager
    async def seat(self) -> AsyncIterator[Streams]:
        if self._retirement:
            self._retirement.cancel()
        self._seats += 1
        ours, theirs = socket.socketpair()
        try:
            with ours, theirs:
                await self._hand_over(theirs)
                theirs.close()
                reader, writer = await asyncio.open_connection(sock=ours.dup(), limit=LONGEST_LINE)
            try:
                yield reader, writer
            finally:
                writer.transport.abort()
        finally:
            self._seats -= 1
            if not self._seats:
                self._retirement = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self.close)

    async def _hand_over(self, line: socket.socket) -> None:
        while True:
            with suppress(BlockingIOError):
                # If the parent has died, the seat finds its line closed, and is started again.
                with suppress(ConnectionError):
                    socket.send_fds(self._orders, [b"+"], [line.fileno()])
                return
            await asyncio.sleep(0.05)

    def close(self) -> None:
        # With its orders closed, the parent leaves and the sandbox ends.
        self._orders.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.2)
        self._process.kill()
        self._process.wait()


class _Child(SubprocessStreamProtocol):
    stdin: asyncio.StreamWriter
    stdout: asyncio.StreamReader

    def __init__(self) -> None:
        super().__init__(LONGEST_LINE, asyncio.get_running_loop())
        self.ended = asyncio.Event()

    def process_exited(self) -> None:
        super().process_exited()
        self.ended.set()


@asynccontextmanager
async def _alone(command: Command) -> AsyncIterator[Streams]:
    transport, child = await asyncio.get_running_loop().subprocess_exec(
        _Child, *command.words, stderr=subprocess.DEVNULL, env=command.environment, start_new_session=True
    )
    try:
        yield child.stdout, child.stdin
    finally:
        transport.close()
        await child.ended.wait()


class Launcher:
    def __init__(self, megabytes: int, private: Sequence[Path]) -> None:
        """No agent may see the `private` files and folders."""
        self._megabytes, self._private = megabytes, private
        self._parents: dict[Submission, _Parent] = {}
        self._found: Sandbox | str | None = None
        self._looking = asyncio.Lock()

    @asynccontextmanager
    async def seat(self, submission: Submission) -> AsyncIterator[Streams]:
        """The line to a fresh process, which ends with the block."""
        async with self._looking:
            if self._found is None:
                self._found = await asyncio.to_thread(sandbox.find_sandbox)
        found = self._found
        if isinstance(found, Sandbox):
            async with self._sandboxed(found, submission) as streams:
                yield streams
        elif submission.trusted:
            with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                async with _alone(sandbox.unsandboxed(submission, self._megabytes, scratch)) as streams:
                    yield streams
        else:
            raise Refusal(f"An agent that is not marked as trusted can't run: {found}.")

    def _sandboxed(self, found: Sandbox, submission: Submission) -> AbstractAsyncContextManager[Streams]:
        if (parent := self._parents.get(submission)) and parent.alive:
            return parent.seat()
        command = sandbox.sandboxed(found, submission, self._megabytes, self._private)
        if not found.forks:
            return _alone(command)
        if parent:
            parent.close()
        self._parents[submission] = _Parent(command)
        return self._parents[submission].seat()

    def close(self) -> None:
        while self._parents:
            self._parents.popitem()[1].close()
