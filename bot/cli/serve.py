"""`bluffhouse serve`: the bot, and whatever else runs for as long as it does."""

import asyncio
import sys
from collections.abc import Coroutine, Iterator
from typing import Annotated, Any

import typer

from bot.api import server
from bot.arena import archiving
from bot.arena.arena import Arena
from bot.arena.floor import Floor
from bot.chat import client
from bot.cli import first_run, session, tuning
from bot.settings import load_settings
from games.core import Refusal
from storage.owners import no_other_bot

app = session.new_app()


@app.command()
def serve(
    no_discord: Annotated[bool, typer.Option("--no-discord", help="Serve the HTTP API alone.")] = False,
) -> None:
    """Run the Discord bot until it is stopped. On a terminal, the first run walks you through set-up."""
    settings = load_settings()
    if no_discord and settings.http_api_port is None:
        raise Refusal(
            "Without Discord there is only the HTTP API, which is off. Set HTTP_API_PORT, say to 8000."
        )
    if not no_discord and settings.discord_token is None:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise Refusal(first_run.NO_TOKEN)
        first_run.walk_through()
    tuning.share_one_heap()
    with tuning.tuned(tuning.SHORT_PAUSES):
        session.run(lambda arena: _serve(arena, no_discord), service=True)


def _services(arena: Arena, no_discord: bool) -> Iterator[Coroutine[Any, Any, None]]:
    """Each runs until it is cancelled. If one fails, all stop."""
    floor = Floor(arena)
    yield floor.run()
    yield archiving.keep_in_step(arena)
    if port := arena.settings.http_api_port:
        yield server.serve(arena, floor, port)
    if not no_discord and (token := arena.settings.discord_token):
        yield client.serve(arena, floor, token.get_secret_value())


async def _serve(arena: Arena, no_discord: bool) -> None:
    with no_other_bot(arena.settings.data_dir):
        await session.close_killed_games(arena)
        try:
            async with asyncio.TaskGroup() as services:
                services.create_task(tuning.warm_up(arena.providers))
                for service in _services(arena, no_discord):
                    services.create_task(service)
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
