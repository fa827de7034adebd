"""The SQLite file: one writer a process, whole transactions, and numbered migrations."""

import asyncio
import json
import shutil
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any, Self, TypeVar

import aiosqlite

from games.core import Refusal

T = TypeVar("T")
Tx = sqlite3.Connection
"""A connection inside a transaction. Functions that take one run on the database's own thread."""

BUSY_SECONDS = 60
RETRY_SECONDS = 15
ROOM_BYTES = 8_000_000
"""With less free, a small write may succeed and the next one fail."""
_WHY_UNWRITABLE = {
    sqlite3.SQLITE_FULL: "its disk is full",
    sqlite3.SQLITE_IOERR: "its disk is full or failing",
    sqlite3.SQLITE_READONLY: "its database is read-only",
    sqlite3.SQLITE_BUSY: "another program is holding its database",
}

sqlite3.register_converter("JSON", json.loads)


class Unwritable(Refusal):
    """Nothing can be saved for now. All that was saved before is safe."""


class _Connection(aiosqlite.Connection):
    """Runs a whole transaction in one trip to the connection's thread, not one trip a statement."""

    async def __aenter__(self) -> aiosqlite.Connection:
        try:
            return await self
        except BaseException:
            # aiosqlite tells its thread to stop, but doesn't wait, and the thread would outlive the loop.
            await asyncio.to_thread(self._thread.join)
            raise

    async def transact(self, begin: str, work: Callable[[Tx], T]) -> T:
        def whole() -> T:
            self._conn.execute(begin)
            with self._conn:
                return work(self._conn)

        result: T = await self._execute(whole)  # type: ignore[no-untyped-call]
        return result


def _connect(path: Path) -> Tx:
    tx = sqlite3.connect(
        path, timeout=BUSY_SECONDS, isolation_level=None, detect_types=sqlite3.PARSE_DECLTYPES
    )
    tx.row_factory = sqlite3.Row
    tx.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
        "PRAGMA secure_delete = ON;"  # Or a member's id could outlast a /forget, in a freed page.
    )
    return tx


def _migrate(tx: Tx) -> None:
    scripts = sorted(files(__package__).joinpath("migrations").iterdir(), key=lambda script: script.name)
    version = tx.execute("PRAGMA user_version").fetchone()[0]
    if version > len(scripts):
        raise Refusal(
            f"The database is from a newer Bluffhouse (format {version}; this one reads {len(scripts)}). "
            "Upgrade Bluffhouse to open it."
        )
    for number, script in enumerate(scripts[version:], version + 1):
        # executescript would commit first, and a migration must be all or nothing.
        statement = ""
        for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                tx.execute(statement)
                statement = ""
        tx.execute(f"PRAGMA user_version = {number}")


class Database:
    def __init__(self, connections: Sequence[_Connection], path: Path) -> None:
        self._folder = path.parent
        self._writer, self._reader, self._scanner, self._grinder = connections
        self._waiting: list[tuple[Callable[[Tx], Any], asyncio.Future[Any]]] = []
        self._writing: asyncio.Task[None] | None = None

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path) -> AsyncIterator[Self]:
        async with AsyncExitStack() as stack:
            connections = [_Connection(lambda: _connect(path), iter_chunk_size=64) for _ in range(4)]
            try:
                for connection in connections:
                    await stack.enter_async_context(connection)
                await connections[0].transact("BEGIN IMMEDIATE", _migrate)
            except sqlite3.DatabaseError as error:
                raise Refusal(f"Can't open the database at {path}: {error}.") from error
            database = cls(connections, path)
            try:
                yield database
            finally:
                if database._writing:
                    await database._writing

    async def read(self, work: Callable[[Tx], T]) -> T:
        """Run a quick look-up on one consistent state of the database."""
        return await self._reader.transact("BEGIN", work)

    async def scan(self, work: Callable[[Tx], T]) -> T:
        """Run a long read, on a connection of its own so that quick ones don't queue behind it."""
        return await self._scanner.transact("BEGIN", work)

    async def grind(self, work: Callable[[Tx], T]) -> T:
        """Run seconds of work over a whole season, such as a fit, which no scan should queue behind."""
        return await self._grinder.transact("BEGIN", work)

    def write(self, work: Callable[[Tx], T]) -> asyncio.Future[T]:
        """Queue work that is saved whole or not at all. It runs in the order queued, awaited or not."""
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((work, done))
        if self._writing is None:
            self._writing = asyncio.create_task(self._drain())
        return done

    async def patiently(self, work: Callable[[], Awaitable[T]]) -> T:
        """Do work that writes, and start it again for as long as nothing can be saved."""
        while True:
            try:
                return await work()
            except Unwritable:
                await self.wait_for_room()

    async def wait_for_room(self) -> None:
        await asyncio.sleep(RETRY_SECONDS)
        while shutil.disk_usage(self._folder).free < ROOM_BYTES:  # noqa: ASYNC110
            await asyncio.sleep(RETRY_SECONDS)

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            await self._commit(batch)
        self._writing = None

    async def _commit(self, batch: list[tuple[Callable[[Tx], Any], asyncio.Future[Any]]]) -> None:
        try:
            results = await self._writer.transact(
                "BEGIN IMMEDIATE", lambda tx: [_attempt(tx, w) for w, _ in batch]
            )
        except sqlite3.Error as error:
            results = [(None, error)] * len(batch)
        for (_, done), (value, failure) in zip(batch, results, strict=True):
            if done.cancelled():
                continue
            if failure is None:
                done.set_result(value)
            else:
                done.set_exception(_explained(failure))


def _explained(error: Exception) -> Exception:
    # The low byte of an extended code is its kind.
    if why := _WHY_UNWRITABLE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
        return Unwritable(f"Bluffhouse can't save anything now: {why}. Its operator needs to see to that.")
    return error


def _attempt(tx: Tx, work: Callable[[Tx], T]) -> tuple[T | None, Exception | None]:
    """Run one job of a shared transaction, so that its failure undoes only its own work."""
    tx.execute("SAVEPOINT job")
    try:
        result = work(tx), None
    except Exception as error:
        if not tx.in_transaction:  # A full disk rolls back the whole batch.
            raise
        tx.execute("ROLLBACK TO job")
        tx.execute("RELEASE job")
        return None, error
    tx.execute("RELEASE job")
    return result
