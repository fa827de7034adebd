"""What every command starts from: its app, the shared options, and an open arena."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable
from typing import Annotated, TypeVar

import typer
from pydantic import JsonValue

from bot.arena import archiving, starting
from bot.arena.arena import Arena
from bot.logs import set_up_logging
from bot.settings import Settings, load_settings
from games.core import Refusal
from games.registry import GAMES

T = TypeVar("T")

TERMINAL = "terminal"
"""The server in which the terminal's games are played, and its person is rated."""
TERMINATED = 128 + signal.SIGTERM

GAME_HELP = f"One of {', '.join(game.key for game in GAMES)}."
GameArgument = Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP)]
GameOptions = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="Set an option that `rules GAME` lists."),
]
MatchArgument = Annotated[str, typer.Argument(metavar="ID", help="A game's id, from `games list`.")]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
SeasonOption = Annotated[str | None, typer.Option("--season", metavar="NAME", help="The season to look in.")]


def new_app(summary: str | None = None) -> typer.Typer:
    """A module's `app`. With one command, it is that command; with several, a group under this summary."""
    return typer.Typer(help=summary, add_completion=False, rich_markup_mode=None)


def run(
    work: Callable[[Arena], Awaitable[T]], *, service: bool = False, settings: Settings | None = None
) -> T:
    """Open the settings, the log and the arena, and do the work. Ctrl-C and SIGTERM cancel it."""
    settings = settings or load_settings()
    # Only a service logs its routine: a command's standard error is for its refusal.
    routine = settings.log_level == "INFO" and not service
    set_up_logging("WARNING" if routine else settings.log_level, settings.secrets())

    async def opened() -> T:
        if task := asyncio.current_task():
            signal.signal(signal.SIGTERM, lambda *_: task.get_loop().call_soon_threadsafe(task.cancel))
        async with Arena.open(settings) as arena, archiving.uploading_after(arena):
            return await work(arena)

    before = signal.getsignal(signal.SIGTERM)
    try:
        return asyncio.run(opened())
    except asyncio.CancelledError:
        raise typer.Exit(0 if service else TERMINATED) from None
    finally:
        signal.signal(signal.SIGTERM, before)


def split_pairs(given: list[str] | None, flag: str) -> dict[str, JsonValue]:
    """The values of an option that is given as NAME=VALUE, any number of times."""
    pairs: dict[str, JsonValue] = {}
    for each in given or ():
        name, equals, value = (part.strip() for part in each.partition("="))
        if not equals:
            raise Refusal(f"Write {flag} as NAME=VALUE, not {each[:40]!r}.")
        pairs[name.replace("-", "_")] = value
    return pairs


def confirm(warning: str) -> None:
    """Ask before doing what can't be undone. With nobody to ask, refuse."""
    if not sys.stdin.isatty():
        raise Refusal(f"{warning} Add --yes to confirm it.")
    typer.confirm(f"{warning} Go on?", abort=True, err=True)


async def close_killed_games(arena: Arena) -> None:
    """Nobody can take up a terminal's game, so one whose process has gone is closed."""
    for orphan in await starting.orphans(arena):
        if orphan.server == TERMINAL and not orphan.tournament:
            await starting.abandon(arena, orphan, "Its terminal was closed before the end.")
