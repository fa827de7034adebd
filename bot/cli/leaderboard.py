"""`bluffhouse leaderboard`: a game's ratings."""

from textwrap import wrap
from typing import Annotated

import typer
from rich.text import Text

from bot.arena import boards
from bot.arena.arena import Arena
from bot.arena.boards import PROVISIONAL_GAMES, Board, Method, Standing
from bot.cli import session
from bot.cli.screen import Screen, print_json
from bot.cli.session import TERMINAL, GameArgument, JsonFlag, SeasonOption
from bot.providers.spending import dollars
from bot.ratings.ladder import shown
from games.core import Game

app = session.new_app()
_KEYS = {
    Method.OPENSKILL: "Ranked by rating less its uncertainty (±).",
    Method.FIT: "A fit of the season, around 1500. ± and the ranks in brackets are 90% ranges.",
}


@app.command()
def leaderboard(
    game: GameArgument,
    role: Annotated[str | None, typer.Option(metavar="NAME", help="Rank by this role alone.")] = None,
    season: SeasonOption = None,
    method: Annotated[
        Method, typer.Option(help="The running ladder, or a fit of the whole season with intervals.")
    ] = Method.OPENSKILL,
    every_game: Annotated[
        bool, typer.Option("--every-game", help="Let the fit count other tables, and games with people.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show a game's ratings, best first."""

    async def work(arena: Arena) -> None:
        board = await boards.leaderboard(
            arena, game, server=TERMINAL, season=season, role=role, method=method, every_game=every_game
        )
        if as_json:
            print_json([standing.model_dump(mode="json") for standing in board.standings])
        else:
            show_board(Screen(), arena.game(game), board)

    session.run(work)


def show_board(screen: Screen, game: Game, board: Board) -> None:
    screen.say(f"{game.title}{f', as {board.role}' if board.role else ''}: season {board.season}", "bold")
    if not board.standings:
        screen.say(f"No rated games yet. Start one with: bluffhouse play {game.key}")
        if board.method == Method.FIT:
            screen.say("The fit counts only standard tables without people, unless you add --every-game.")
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
    screen.say(_KEYS[board.method], "dim")
    if any(each.provisional for each in board.standings):
        screen.say(f"* Provisional: fewer than {PROVISIONAL_GAMES} games.", "dim")


def _stacked(label: str) -> str:
    return "\n".join(wrap(label, 12))


def _row(each: Standing) -> list[str | Text]:
    margin = each.high - each.rating if each.ranks else shown(each.sigma)
    doubt = f" ±{margin:<3}{'*' if each.provisional else chr(0xA0)}"
    return [
        f"{each.rank}\xa0({each.ranks[0]}–{each.ranks[1]})" if each.ranks else str(each.rank),
        each.name,
        Text.assemble((str(each.rating), "bold cyan"), (doubt, "dim")),
        Text(str(each.wins), "green"),
        Text(str(each.losses), "red"),
        str(each.games),
        "–" if each.usd_a_game is None else dollars(each.usd_a_game).replace("under ", "<"),
        "–" if each.invalid_share is None else f"{each.invalid_share:.1%}",
    ]
