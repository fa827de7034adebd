"""Keeps the S3 archive in step with the database, by draining its queue. Play never waits for it."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import Future
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from math import inf
from threading import Thread
from typing import TYPE_CHECKING, TypeVar

from filelock import AsyncFileLock, Timeout

from bot.arena import archived
from bot.arena.arena import Arena
from bot.settings import Settings
from games.core import Refusal
from storage import archive
from storage.archive import Change

if TYPE_CHECKING:
    from storage.bucket import Bucket

T = TypeVar("T")
log = logging.getLogger(__name__)

OFF = "The archive is off. Set ARCHIVE_BUCKET, ARCHIVE_KEY_ID and ARCHIVE_SECRET_KEY in .env."
POLL_SECONDS, LONGEST_WAIT = 2.0, 300.0
PARTING_SECONDS = 15
"""How long a command goes on uploading once its own work is done."""
_PATIENCE, _PARTING_PATIENCE = 30, 5


@dataclass
class SyncReport:
    uploaded: int = 0
    deleted: int = 0
    waiting: int = 0


@dataclass(frozen=True)
class Store:
    """The bucket, with threads of its own so that a slow store takes none that games need."""

    bucket: "Bucket"
    width: int

    async def call(self, work: Callable[..., T], *arguments: object) -> T:
        """Callers make at most `width` calls at once."""
        done: Future[T] = Future()
        done.set_running_or_notify_cancel()

        def run() -> None:
            try:
                done.set_result(work(*arguments))
            except Exception as error:
                done.set_exception(error)

        # Not an executor, whose threads keep the process from ending while the store hangs.
        Thread(target=run, name="archive", daemon=True).start()
        return await asyncio.wrap_future(done)


@asynccontextmanager
async def open_store(settings: Settings, patience: float = _PATIENCE) -> AsyncIterator[Store]:
    name, key_id, secret = settings.archive_bucket, settings.archive_key_id, settings.archive_secret_key
    if not (name and key_id and secret):
        raise Refusal(OFF)

    def connect() -> Store:
        from storage.bucket import CONNECTIONS, Bucket  # boto3 is slow to load.

        bucket = Bucket(
            name,
            endpoint=str(settings.archive_endpoint).rstrip("/") if settings.archive_endpoint else None,
            region=settings.archive_region,
            key_id=key_id.get_secret_value(),
            secret=secret.get_secret_value(),
            patience=patience,
        )
        return Store(bucket, CONNECTIONS)

    store = await asyncio.to_thread(connect)
    try:
        yield store
    finally:
        store.bucket.close()


def sole_writer(arena: Arena, seconds: float = -1) -> AsyncFileLock:
    """One process writes to the bucket at a time, or a slow old upload could land on top of a newer one."""
    return AsyncFileLock(arena.settings.data_dir / "archive.lock", timeout=seconds)


async def sync(arena: Arena, *, everything: bool = False) -> SyncReport:
    """Send all that is waiting, or every game again. After a failure the rest still wait."""
    async with open_store(arena.settings) as store, sole_writer(arena):
        if everything:
            await arena.db.write(archive.start_again)
        return await _drain(arena, store)


async def keep_in_step(arena: Arena) -> None:
    """The background uploader. It runs until cancelled, and backs off while the store is down."""
    if not arena.settings.archive_bucket:
        return
    async with open_store(arena.settings) as store:
        wait = POLL_SECONDS
        while True:
            try:
                async with sole_writer(arena):
                    await _drain(arena, store)
                wait = POLL_SECONDS
            except Exception as error:  # No fault of the archive's may stop the bot.
                wait = min(2 * wait, LONGEST_WAIT)
                surprise = not isinstance(error, Refusal | sqlite3.Error)
                log.warning("%s Trying the archive again in %.0f s.", error, wait, exc_info=surprise)
            await asyncio.sleep(wait)


@asynccontextmanager
async def uploading_after(arena: Arena) -> AsyncIterator[None]:
    """Around a command: if it changed anything that is archived, send that before the process ends."""
    if not arena.settings.archive_bucket:
        yield
        return
    before = await arena.db.read(archive.stamp)
    yield
    if await arena.db.read(archive.stamp) <= before:
        return
    later = "`bluffhouse serve` or `bluffhouse archive sync` will send"
    try:
        async with sole_writer(arena, 0), open_store(arena.settings, _PARTING_PATIENCE) as store:
            if waiting := (await _drain(arena, store, PARTING_SECONDS)).waiting:
                log.warning("%s the %d objects still waiting for the archive.", later, waiting)
    except Timeout:
        log.debug("Another process is emptying the archive's queue.")
    except Refusal as refusal:
        log.warning("%s Nothing is lost: %s what is waiting.", refusal, later)


async def check(arena: Arena) -> str:
    """Say how the archive stands, or refuse with what to fix. It writes nothing."""
    async with open_store(arena.settings, _PARTING_PATIENCE) as store:
        exists = await store.call(store.bucket.exists)
    state = "answers" if exists else "isn't there yet, and the first upload will try to create it"
    return f"The bucket {store.bucket.name} {state}. Objects waiting: {await arena.db.read(archive.waiting)}."


async def _drain(arena: Arena, store: Store, seconds: float = inf) -> SyncReport:
    db, bucket, report, deadline = arena.db, store.bucket, SyncReport(), time.monotonic() + seconds
    if await db.read(archive.bucket) != bucket.address:
        await db.write(partial(archive.use_bucket, address=bucket.address))
    if not await db.read(partial(archive.next_changes, most=1)):
        return report
    if await store.call(bucket.create_if_missing):
        await db.write(archive.start_again)
    while changes := await db.read(partial(archive.next_changes, most=store.width)):
        sent = await asyncio.gather(
            *(_send(arena, store, each, report) for each in changes), return_exceptions=True
        )
        _raise_any(sent)
        if time.monotonic() > deadline:
            break
    report.waiting = await db.read(archive.waiting)
    return report


async def _send(arena: Arena, store: Store, change: Change, report: SyncReport) -> None:
    try:
        if body := await arena.db.scan(partial(archived.render, change=change)):
            await store.call(store.bucket.put, change.key, body)
            report.uploaded += 1
        else:
            await store.call(store.bucket.delete, change.key)
            report.deleted += 1
    except Exception:
        await arena.db.write(partial(archive.failed, change=change))
        raise
    await arena.db.write(partial(archive.done, change=change))


def _raise_any(outcomes: Iterable[BaseException | None]) -> None:
    if failure := next(filter(None, outcomes), None):
        raise failure
