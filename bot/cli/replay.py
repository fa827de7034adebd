"""`bluffhouse replay`: a finished game, with nothing hidden or as one seat saw it."""

from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from bot.arena import records, replays
from bot.arena.arena import Arena
from bot.arena.replay_page import replay_page
from bot.cli import session
from bot.cli.screen import Screen, print_json
from bot.cli.session import JsonFlag, MatchArgument
from bot.cli.story import Story, introduce
from games.core import Refusal, visible
from storage.matches import OPERATOR

app = session.new_app()


@app.command()
def replay(
    match_id: MatchArgument,
    seat: Annotated[str | None, typer.Option(metavar="NAME", help="Show only what this seat saw.")] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save it as one web page, which works offline.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Read a finished game, with each line beside its speaker's private thought."""
    if html is not None and seat is not None:
        raise Refusal("The page holds every seat's point of view, so leave out --seat with --html.")

    async def work(arena: Arena) -> None:
        result, events = await records.replay(arena, OPERATOR, match_id)
        record = result.record
        if seat is not None:
            events = visible(events, replays.seat_named(record, seat))
        if html is not None:
            _save(html, replay_page(arena.game(record.game), result, events))
        if as_json:
            print_json(records.document(result, events))
            return
        screen = Screen()
        if html is not None:
            screen.say(f"Saved game {record.id} as {html}.")
            return
        story = Story(screen, (each.name for each in record.seats), revealed=seat is None)
        introduce(screen, arena.game(record.game), record)
        for each in record.seats if seat is None else ():
            cast = f"{each.name}: {each.role}, played by {result.holders[each.name].name}"
            screen.hang(Text("  "), story.paint(cast))
        story.tell(events)
        story.close(result)

    session.run(work)


def _save(path: Path, page: str) -> None:
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise Refusal(f"Can't write {path}: {error.strerror}.") from None
