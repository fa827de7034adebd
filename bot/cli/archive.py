"""`bluffhouse archive`: the copy of every finished game in S3."""

from dataclasses import asdict
from typing import Annotated

import typer

from bot.arena import archiving, restoring
from bot.cli import session
from bot.cli.screen import Screen, print_json
from bot.cli.session import JsonFlag

app = session.new_app("Send games to the S3 archive, or rebuild a database from it.")


@app.command()
def sync(
    everything: Annotated[bool, typer.Option("--all", help="Send every game again.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Send the uploads and deletions that are waiting."""
    with Screen(stderr=True).status("Sending to the archive"):
        report = session.run(lambda arena: archiving.sync(arena, everything=everything))
    if as_json:
        print_json(asdict(report))
    else:
        Screen().say(
            f"The archive is up to date. Objects sent: {report.uploaded}. Deleted: {report.deleted}."
        )


@app.command()
def restore(as_json: JsonFlag = False) -> None:
    """Rebuild games and ratings from the bucket, into an empty database."""
    errors = Screen(stderr=True)
    with errors.status("Reading the archive"):
        report = session.run(restoring.restore)
    for problem in report.problems:
        errors.print(problem, style="yellow", soft_wrap=True)
    if as_json:
        print_json(asdict(report))
    else:
        Screen().say(f"Games restored: {report.restored}. Their ratings are worked out again.")
