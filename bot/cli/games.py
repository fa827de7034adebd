"""`bluffhouse games`: the games played."""

from typing import Annotated

import typer
from rich.text import Text

from bot.arena import records, upkeep
from bot.arena.arena import Arena
from bot.cli import session
from bot.cli.screen import Screen, print_json
from bot.cli.session import JsonFlag, MatchArgument, SeasonOption
from bot.cli.story import Story, introduce
from games.core import Refusal
from storage.matches import OPERATOR, MatchHeader, Search, Status

app = session.new_app("List, look up, void and delete games.")
_STYLES = {Status.COMPLETED: "green", Status.FAILED: "red", Status.VOID: "dim"}


@app.command("list")
def list_games(
    limit: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=10**9, help="The most to list: 20, or with --json, all."),
    ] = None,
    status: Annotated[Status | None, typer.Option(help="Only games in this state.")] = None,
    game: Annotated[str | None, typer.Option("--game", metavar="GAME", help="Only this game.")] = None,
    model: Annotated[str | None, typer.Option(metavar="ID", help="Only games that it played in.")] = None,
    season: SeasonOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List games, newest first."""
    typed = Search((status,) if status else (), game, model, season, limit=limit or (-1 if as_json else 20))
    if as_json:
        print_json(session.run(lambda arena: upkeep.list_games(arena, typed, records.listing)))
    elif rows := session.run(lambda arena: upkeep.list_games(arena, typed, _row)):
        Screen().table(["Id", "Game", "Started", "Status", "Winner", "Rated"], rows)
    elif status or game or model or season:
        Screen().say("No game fits those filters.")
    else:
        Screen().say("No games yet. Start one with: bluffhouse play spyfall")


@app.command()
def show(match_id: MatchArgument, as_json: JsonFlag = False) -> None:
    """Show how a game ended, or why it failed."""

    async def work(arena: Arena) -> None:
        record = await arena.db.read(lambda tx: records.find(tx, OPERATOR, match_id))
        result = await records.result(arena, OPERATOR, record.id) if record.status.over else None
        if as_json:
            document = records.document(result, ()) if result else records.listing(record)
            print_json({key: value for key, value in document.items() if key != "events"})
            return
        screen = Screen()
        introduce(screen, arena.game(record.game), record)
        screen.say(f"{record.status.title()}. Started {_started(record)}, in season {record.season}.")
        if result:
            screen.say(record.summary or "", "bold")
            Story(screen, (seat.name for seat in result.record.seats)).close(result)

    session.run(work)


@app.command()
def void(
    match_id: MatchArgument,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Why, for the record.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Take a game off the boards, and keep its replay. A running game is stopped."""
    record = session.run(lambda arena: upkeep.void(arena, match_id, reason))
    if as_json:
        print_json(records.listing(record))
    else:
        Screen().say(f"Game {record.id} is void, and its board no longer counts it.")


@app.command()
def delete(
    match_id: Annotated[str | None, typer.Argument(metavar="ID", help="A game's id.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every game of every season.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask first.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Remove a game for good, from the boards and the archive too."""
    if everything == bool(match_id):
        raise Refusal("Give a game's id, or --all.")
    if everything and not yes:
        session.confirm("That deletes every game and rating for good.")

    async def work(arena: Arena) -> int:
        if match_id is None:
            return await upkeep.delete_all(arena)
        await upkeep.delete(arena, match_id)
        return 1

    count = session.run(work)
    if as_json:
        print_json({"deleted": count})
    else:
        Screen().say(f"Games deleted: {count:,}.")


def _started(record: MatchHeader) -> str:
    return f"{record.started_at.astimezone():%Y-%m-%d %H:%M}"


def _row(record: MatchHeader) -> list[str | Text]:
    status = Text(record.status, _STYLES.get(record.status, "yellow"))
    rated = "yes" if record.rated else "no" if record.status.over else ""
    return [record.id, record.game, _started(record), status, record.winner or "", rated]
