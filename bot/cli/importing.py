"""`bluffhouse import`: games from AmongLLMs and SDG Arena."""

from pathlib import Path
from shlex import quote
from typing import Annotated

import typer

from bot.arena.importing import PREFIX, SEASON, ImportReport, ImportRequest, import_logs
from bot.cli import session
from bot.cli.screen import Screen, print_json
from bot.cli.session import JsonFlag
from games.core.wording import counted

app = session.new_app()


@app.command("import")
def import_games(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="An experiment, a folder of them, or an SDG Arena object.")
    ],
    season: Annotated[str, typer.Option(metavar="NAME", help="The season to put them in.")] = SEASON,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what it would add, and add nothing.")
    ] = False,
    game_index: Annotated[int | None, typer.Option(metavar="N", min=0, help='Only "Game N".')] = None,
    prefix: Annotated[str, typer.Option(metavar="TEXT", help="How the new games' ids begin.")] = PREFIX,
    skip_ratings: Annotated[bool, typer.Option("--skip-ratings", help="Add the games unrated.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Import Among Us games from AmongLLMs or SDG Arena logs. Games already here are passed over."""
    request = ImportRequest(
        path=path,
        season=season,
        prefix=prefix,
        game_index=game_index,
        skip_ratings=skip_ratings,
        dry_run=dry_run,
    )
    errors = Screen(stderr=True)
    with errors.status("Reading the logs") as status:
        report = session.run(
            lambda arena: import_logs(
                arena, request, lambda so_far: status.update(f"Read {counted(so_far.imported, 'new game')}")
            )
        )
    for problem in report.problems:
        errors.print(problem, style="yellow", soft_wrap=True)
    if as_json:
        print_json(report.model_dump())
    else:
        _show(Screen(), report)


def _show(screen: Screen, report: ImportReport) -> None:
    verb = "Would import" if report.dry_run else "Imported"
    screen.say(f"{verb} {counted(report.imported, 'game')} into season {report.season}.", "bold")
    if report.imported:
        wins = ", ".join(counted(count, f"{role} win") for role, count in sorted(report.wins.items()))
        screen.say(f"{wins}; {report.rated} rated.")
    if report.new_models:
        screen.say(
            f"{counted(len(report.new_models), 'new import-only model')}: {', '.join(report.new_models)}"
        )
    if report.already_there:
        screen.say(f"Passed over {counted(report.already_there, 'game')} already here.")
    if report.problem_count:
        shown = "" if report.problem_count == len(report.problems) else f"the first {len(report.problems)} "
        screen.say(f"{counted(report.problem_count, 'problem')} in the logs, {shown}named above.", "yellow")
    if report.imported and not report.dry_run:
        screen.say(f"Replay the last: bluffhouse replay {report.last_id}", "dim")
        if report.rated:
            screen.say(
                f"See the board: bluffhouse leaderboard among-us --season {quote(report.season)}", "dim"
            )
