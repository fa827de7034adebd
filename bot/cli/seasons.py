"""`bluffhouse seasons`: the seasons, each with boards of its own."""

from dataclasses import asdict
from typing import Annotated

import typer

from bot.arena import upkeep
from bot.cli import session
from bot.cli.screen import Screen, print_json
from bot.cli.session import JsonFlag

app = session.new_app("List the seasons, or start one.")


@app.callback(invoke_without_command=True)
def by_default(context: typer.Context, as_json: JsonFlag = False) -> None:
    if context.invoked_subcommand is None:
        list_seasons(as_json)


@app.command("list")
def list_seasons(as_json: JsonFlag = False) -> None:
    """List the seasons, oldest first."""
    seasons = session.run(upkeep.list_seasons)
    if as_json:
        print_json([asdict(season) for season in seasons])
    else:
        rows = ([each.name, f"{each.games:,}", "current" if each.current else ""] for each in seasons)
        Screen().table(["Season", ">Games", ""], rows)


@app.command()
def start(name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Send new games to this season. Past boards are kept."""
    started = session.run(lambda arena: upkeep.start_season(arena, name))
    Screen().say(
        f"New games now count in season {started}. See a past board with: leaderboard GAME --season NAME"
    )
