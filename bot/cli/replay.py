"""`bluffhouse replay`: a finished game, with nothing hidden or as one seat saw it."""

from typing import Annotated

import typer
from rich.text import Text

from bot.arena import records
from bot.arena.arena import Arena
from bot.cli import session
from bot.cli.screen import Screen, print_json
from bot.cli.session import OPERATOR, JsonFlag, MatchArgument
from bot.cli.story import Story, beside_thoughts, introduce
from games.core import Refusal, visible
from storage.matches import MatchRecord

app = session.new_app()


@app.command()
def replay(
    match_id: MatchArgument,
    seat: Annotated[str | None, typer.Option(metavar="NAME", help="Show only what this seat saw.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Read a finished game, with each line beside its speaker's private thought."""

    async def work(arena: Arena) -> None:
        result, events = await records.replay(arena, OPERATOR, match_id)
        record = result.record
        if seat is not None:
            events = visible(events, _seat_named(record, seat))
        if as_json:
            print_json(records.document(result, events))
            return
        screen = Screen()
        story = Story(screen, record, revealed=seat is None)
        introduce(screen, arena.game(record.game), record)
        for each in record.seats if seat is None else ():
            cast = f"{each.name}: {each.role}, played by {result.holders[each.name].name}"
            screen.hang(Text("  "), story.paint(cast))
        story.tell(beside_thoughts(events))
        story.close(result)

    session.run(work)


def _seat_named(record: MatchRecord, wanted: str) -> str:
    names = {seat.name.casefold(): seat.name for seat in record.seats}
    if name := names.get(wanted.strip().casefold()):
        return name
    raise Refusal(f"This game has no seat called {wanted[:40]!r}. Choose from {', '.join(names.values())}.")
