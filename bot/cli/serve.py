"""`bluffhouse serve`: the bot, and whatever else runs for as long as it does."""

import asyncio
import sys
from collections.abc import Coroutine, Iterator
from typing import Any

from filelock import FileLock, Timeout

from bot.arena import archiving
from bot.arena.arena import Arena
from bot.arena.floor import Floor
from bot.chat import client
from bot.cli import first_run, session
from bot.settings import load_settings
from games.core import Refusal

app = session.new_app()


@app.command()
def serve() -> None:
    """Run the Discord bot until it is stopped. On a terminal, the first run walks you through set-up."""
    if load_settings().discord_token is None:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise Refusal(first_run.NO_TOKEN)
        first_run.walk_through()
    session.run(_serve, service=True)


def _services(arena: Arena) -> Iterator[Coroutine[Any, Any, None]]:
    """Each runs until it is cancelled. If one fails, all stop."""
    floor = Floor(arena)
    yield floor.run()
    yield archiving.keep_in_step(arena)
    if token := arena.settings.discord_token:
        yield client.serve(arena, floor, token.get_secret_value())


async def _serve(arena: Arena) -> None:
    folder = arena.settings.data_dir
    try:
        lock = FileLock(folder / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise Refusal(f"Bluffhouse is already serving from {folder}. Stop that one first.") from None
    with lock:
        await session.close_killed_games(arena)
        try:
            async with asyncio.TaskGroup() as services:
                for service in _services(arena):
                    services.create_task(service)
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
