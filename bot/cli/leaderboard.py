"""`bluffhouse leaderboard`: a game's ratings."""

from textwrap import wrap
from typing import Annotated

import typer
from rich.text import Text

from bot.arena import boards
from bot.arena.arena import Arena
from bot.arena.boards import PROVISIONAL_GAMES, Board, Standing
from bot.cli import session
from bot.cli.screen import Screen, print_json
from bot.cli.session import TERMINAL, GameArgument, JsonFlag, SeasonOption
from bot.providers.spending import dollars
from bot.ratings.ladder import shown
from games.core import Game

app = session.new_app()


@app.command()
def leaderboard(
    game: GameArgument,
    role: Annotated[str | None, typer.Option(metavar="NAME", help="Rank by this role alone.")] = None,
    season: SeasonOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a game's ratings, best first."""

    async def work(arena: Arena) -> None:
        board = await boards.leaderboard(arena, game, server=TERMINAL, season=season, role=role)
        if as_json:
            print_json([standing.model_dump(mode="json") for standing in board.standings])
        else:
            _show(Screen(), arena.game(game), board)

    session.run(work)


def _show(screen: Screen, game: Game, board: Board) -> None:
    screen.say(f"{game.title}{f', as {board.role}' if board.role else ''}: season {board.season}", "bold")
    if not board.standings:
        screen.say(f"No rated games yet. Start one with: bluffhouse play {game.key}")
        return
    screen.line()
    headers = [">#", "Competitor", ">Rating", ">Won", ">Lost", ">Games", ">Cost a\ngame", ">Invalid\nmoves"]
    screen.table(headers, map(_row, board.standings))
    if measures := [m for m in game.measures if any(m.key in each.measures for each in board.standings)]:
        screen.line()
        screen.table(
            ["Competitor", *(f">{_stacked(measure.label)}" for measure in measures)],
            (
                [each.name]
                + [
                    boards.format_measure(m, each.measures[m.key]) if m.key in each.measures else "–"
                    for m in measures
                ]
                for each in board.standings
            ),
        )
    screen.line()
    screen.say("Ranked by rating less its uncertainty (±).", "dim")
    if any(each.provisional for each in board.standings):
        screen.say(f"* Provisional: fewer than {PROVISIONAL_GAMES} games.", "dim")


def _stacked(label: str) -> str:
    return "\n".join(wrap(label, 12))


def _row(each: Standing) -> list[str | Text]:
    doubt = f" ±{shown(each.sigma):<3}{'*' if each.provisional else chr(0xA0)}"
    return [
        str(each.rank),
        each.name,
        Text.assemble((str(each.rating), "bold cyan"), (doubt, "dim")),
        Text(str(each.wins), "green"),
        Text(str(each.losses), "red"),
        str(each.games),
        "–" if each.usd_a_game is None else dollars(each.usd_a_game).replace("under ", "<"),
        "–" if each.invalid_share is None else f"{each.invalid_share:.1%}",
    ]
