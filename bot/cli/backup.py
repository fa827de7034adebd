"""`bluffhouse backup`: the data in one file, and back again."""

import signal
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bot.arena import backups
from bot.cli import session
from bot.cli.screen import Screen, print_json
from bot.cli.session import JsonFlag
from bot.settings import load_settings
from games.core import Refusal

app = session.new_app()


@app.command()
def backup(
    target: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A new file, or a folder for a dated one.")
    ] = None,
    restore: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Unpack this backup into a DATA_DIR with no data.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Copy the database and agents' files to one private zip file. It is safe while the bot runs."""
    if target and restore:
        raise Refusal("Give a file to write, or --restore, not both. A restore goes into DATA_DIR.")
    data_dir, errors = load_settings().data_dir, Screen(stderr=True)
    # As Ctrl-C does, so that no half-made copy of the data is left behind.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with errors.status("Restoring" if restore else "Backing up"):
            done = (
                backups.restore(restore, data_dir) if restore else backups.back_up(data_dir, target or Path())
            )
    finally:
        signal.signal(signal.SIGTERM, before)
    for agent in done.missing:
        errors.say(f"The files of {agent} were missing. Add that agent again with --replace.", "yellow")
    if as_json:
        print_json(asdict(done))
    else:
        did = f"Restored {done.file} into {data_dir}" if restore else f"Wrote {done.file}"
        Screen().say(f"{did}. Games: {done.games:,}. Agents: {done.agents}.")
