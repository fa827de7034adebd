"""`bluffhouse play`: one game in the terminal."""

import asyncio
from contextlib import suppress
from typing import Annotated

import typer

from bot.arena import records, starting
from bot.arena.arena import Arena
from bot.arena.lineup import split_ids
from bot.arena.runner import UNHURRIED_SECONDS, LiveMatch
from bot.arena.starting import MatchRequest, Person
from bot.cli import session
from bot.cli.screen import Screen, print_json
from bot.cli.seated import Seated
from bot.cli.session import TERMINAL, GameArgument, JsonFlag
from bot.cli.story import introduce
from bot.cli.watching import Watcher
from games.core import Pace, Refusal
from storage.matches import OPERATOR, Status

app = session.new_app()
YOU = Person(member="you", name="You")


@app.command()
def play(
    game: GameArgument,
    models: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B,…", help="Who plays. Left out: your models, or with none, house players."),
    ] = None,
    players: Annotated[int | None, typer.Option(metavar="N", help="The number of seats.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Deal the same game again.")] = None,
    human: Annotated[bool, typer.Option("--human", help="Take a seat yourself.")] = False,
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Show secrets and thoughts as they happen.")
    ] = False,
    option: session.GameOptions = None,
    as_json: JsonFlag = False,
) -> None:
    """Watch one game in the terminal, or take a seat. It needs no token, key or server."""
    if human and reveal:
        raise Refusal("--reveal would show you the other seats' secrets. Use `replay` after the game.")
    request = MatchRequest(
        game=game,
        people=(YOU,) if human else (),
        models=split_ids(*models or ()),
        size=players,
        options=session.split_pairs(option, "--option"),
        seed=seed,
        pace=Pace(type_seconds=UNHURRIED_SECONDS, tap_seconds=UNHURRIED_SECONDS),
        server=TERMINAL,
    )
    session.run(lambda arena: _play(arena, request, reveal, as_json))


async def _play(arena: Arena, request: MatchRequest, reveal: bool, as_json: bool) -> None:
    await session.close_killed_games(arena)
    live = await starting.start(arena, request)
    screen, seat = Screen(stderr=as_json), live.seat_of(YOU.member)
    screen.quiet = as_json and seat is None
    watcher = Seated(screen, live, seat) if seat else Watcher(screen, live, revealed=reveal)
    await _see_through(screen, live, watcher, seat)
    result, events = await records.replay(arena, OPERATOR, live.record.id)
    record = result.record
    if as_json:
        print_json(records.document(result, events))
    else:
        watcher.story.close(result)
        screen.say(f"See every secret: bluffhouse replay {record.id}", "dim")
    if record.status != Status.COMPLETED and not any(each.forfeit for each in record.seats):
        raise Refusal(f"Game {record.id} did not finish. {record.reason}")


async def _see_through(screen: Screen, live: LiveMatch, watcher: Watcher, seat: str | None) -> None:
    """Run the match and show it. However the showing ends, the match is closed."""
    playing = asyncio.create_task(live.run(watcher))
    playing.add_done_callback(lambda _: watcher.refresh())
    try:
        introduce(screen, live.game, live.record)
        # The last line says who wins, which such a variant may turn on its head.
        for line in live.game.summary[: 2 if live.record.variant in live.game.unrated_variants else 3]:
            screen.say(line, "dim")
        await watcher.follow(playing)
    finally:
        if not playing.done():
            with suppress(Refusal):  # It may have just reached its end.
                live.stop("It was stopped in the terminal.", by_seat=seat)
        await playing
