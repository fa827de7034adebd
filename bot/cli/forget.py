"""`bluffhouse forget`: what /forget does, for a member who asks the operator instead."""

import re
from dataclasses import asdict
from typing import Annotated

import typer

from bot.arena import forgetting
from bot.arena.arena import Arena
from bot.arena.forgetting import Busy, Forgetting
from bot.cli import session
from bot.cli.screen import Screen, print_json
from bot.cli.session import JsonFlag
from games.core import Refusal
from storage import archive
from storage.owners import no_other_bot

app = session.new_app()

_WHO = re.compile(r"[0-9]{1,20}|person-[0-9a-f]+|you")
_WHO_HELP = "A Discord user id, an opaque id such as person-3fa91c07be52, or `you` for the terminal's player."


@app.command()
def forget(
    who: Annotated[str | None, typer.Argument(metavar="MEMBER", help=_WHO_HELP)] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask first.")] = False,
    compact: Annotated[
        bool, typer.Option("--compact", help="Only clear erased bytes out of a stopped bot's database.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Erase a member's name, Discord id and words from every server's games, and from the archive."""
    if compact == (who is not None):
        raise Refusal("Give a member's Discord id, or --compact.")
    if who is None:
        session.run(_compact)
        _show({"compacted": True}, "The database's file holds nothing that was erased.", as_json)
        return
    if not _WHO.fullmatch(member := who.strip()):
        raise Refusal("That isn't a Discord id. With Developer Mode on, Discord has Copy User ID.")
    try:
        if not yes:
            games = session.run(lambda arena: forgetting.preview(arena, member))
            session.confirm(f"That erases the member for good. Games to blank: {games}.")
        done = session.run(lambda arena: _forget(arena, member))
    except Busy as busy:
        raise Refusal(busy.remedy) from None
    words = f"Forgotten. Games blanked: {done.games}. Posts in Discord and earlier backups remain."
    _show(asdict(done), words, as_json)


async def _forget(arena: Arena, member: str) -> Forgetting:
    done = await forgetting.forget(arena, member)
    if not done.found:
        raise Refusal("Nothing is stored under that id. It may be mistyped, or already forgotten.")
    used = await arena.db.read(archive.bucket)
    if used and not arena.settings.archive_bucket:
        Screen(stderr=True).say("The archive is off, so its bucket keeps their words until it is on again.")
    return done


async def _compact(arena: Arena) -> None:
    with no_other_bot(arena.settings.data_dir):
        if not await forgetting.compact(arena):
            raise Refusal("The database wasn't compacted. Let other commands end, and check the free space.")


def _show(document: object, words: str, as_json: bool) -> None:
    if as_json:
        print_json(document)
    else:
        Screen().say(words)
