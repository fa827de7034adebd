"""`bluffhouse report`: what a paper needs."""

from pathlib import Path
from typing import Annotated

import typer

from bot.arena.reporting import Manifest, write_report
from bot.cli import session
from bot.cli.screen import Screen, print_json
from bot.cli.session import JsonFlag, SeasonOption

app = session.new_app()


@app.command()
def report(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write in.")],
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help=f"{session.GAME_HELP} Left out: each one played.")
    ] = None,
    season: SeasonOption = None,
    tournament: Annotated[
        str | None, typer.Option(metavar="ID", help="Only this tournament's games.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a leaderboard page, with the results, transcripts, prompts, seeds and versions behind it."""
    out = out.expanduser()
    made = session.run(
        lambda arena: write_report(arena, out, game=game, season=season, tournament=tournament)
    )
    if as_json:
        print_json(made.model_dump(mode="json"))
    else:
        show_report(Screen(), made, out)


def show_report(screen: Screen, made: Manifest, out: Path) -> None:
    for board in made.boards:
        causes = ", ".join(f"{games:,} {cause}" for cause, games in board.left_out.items())
        counted = f"{board.game}: {board.fitted:,} of {board.games:,} games are in the fit."
        screen.say(f"{counted} Left out: {causes}." if causes else counted)
        if lacking := [f"{games:,} {why}" for why, games in board.prompts.items() if why.lacking]:
            screen.say(f"Games whose prompts can't be rebuilt: {', '.join(lacking)}.", "dim")
    screen.say(f"The report is at {out / 'index.html'}", "bold")
