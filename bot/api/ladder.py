"""Routes for boards, seasons and ratings."""

from contextlib import nullcontext
from math import ceil

from pydantic import Field

from bot.api.games import LARGEST_PAGE
from bot.api.models import NO_COLOUR
from bot.api.routing import DEFAULT_GAME, KEY_HEADER, Call, GameKey, Given, Rejection, Routes, Shown
from bot.arena import boards, recalculation, roster, upkeep
from bot.arena.boards import Board, Method, Standing
from bot.ratings import ladder
from games.core import Game
from storage.competitors import Competitor

routes = Routes()


class WhichBoard(Given, frozen=True):
    game: GameKey = DEFAULT_GAME
    season: str | None = None
    """With none, the current one."""
    role: str | None = None


class BoardPage(WhichBoard, frozen=True):
    page: int = Field(1, ge=1, le=1_000_000)
    per_page: int = Field(20, ge=1, le=LARGEST_PAGE)
    method: Method = Method.OPENSKILL
    every_game: bool = False
    """Makes the fit count other tables than the standard one, and games with people."""
    server: str | None = None
    """Adds the people of this Discord server. It needs the key."""


class Ranking(Standing, frozen=True):
    """A standing, and the same again under SDG Arena's names, where sigmas are in rating points.

    In any game, `impostor` is the side that hides and `crewmate` the side that seeks. Rates are percentages.
    """

    model_id: str
    model_name: str
    provider: str
    avatar_color: str
    current_rank: int
    games_played: int
    win_rate: float
    overall_rating: int
    overall_sigma: int
    impostor_rating: int
    impostor_sigma: int
    impostor_games: int
    impostor_wins: int
    impostor_win_rate: float
    crewmate_rating: int
    crewmate_sigma: int
    crewmate_games: int
    crewmate_wins: int
    crewmate_win_rate: float


class Leaderboard(Shown, frozen=True):
    game: str
    season: str
    method: Method
    data: list[Ranking]
    total: int
    page: int
    per_page: int
    total_pages: int


class Analytics(Shown, frozen=True):
    game: str
    season: str
    measures: dict[str, str]
    """The label of each key in a standing's `measures`."""
    data: list[Standing]


class Season(Shown, frozen=True):
    name: str
    current: bool
    game_count: int | None
    """Only with the key, since it counts people's games too."""


class NewSeason(Given, frozen=True):
    name: str


class BoardName(Shown, frozen=True):
    season: str
    game: str


class Recalculated(Shown, frozen=True):
    boards: list[BoardName]


@routes.public("/api/leaderboard")
async def get_leaderboard(call: Call, query: BoardPage) -> Leaderboard:
    """Get a page of a board, best first."""
    if query.server is not None and not call.viewer.operator:
        raise Rejection(401, f"A server's people are shown only with the key. Send it as {KEY_HEADER}.")
    chosen = query.model_dump(exclude={"game", "page", "per_page"})
    # A fit is slow and then kept, so those who ask together wait for the first one's.
    async with call.service.fitting if query.method == Method.FIT else nullcontext():
        board = await boards.leaderboard(call.arena, query.game, **chosen)
    known = {each.id: each for each in await roster.listed(call.arena, removed=True)}
    game, page = call.arena.game(board.game), board.standings[(query.page - 1) * query.per_page :]
    return Leaderboard(
        game=board.game,
        season=board.season,
        method=board.method,
        data=[_ranking(game, board, each, known.get(each.id)) for each in page[: query.per_page]],
        total=len(board.standings),
        page=query.page,
        per_page=query.per_page,
        total_pages=ceil(len(board.standings) / query.per_page),
    )


@routes.public("/api/analytics/models")
async def get_analytics(call: Call, query: WhichBoard) -> Analytics:
    """Get every model's record, cost a game, share of invalid moves, and the game's own measures."""
    board = await boards.leaderboard(call.arena, query.game, season=query.season, role=query.role)
    labels = {measure.key: measure.label for measure in call.arena.game(board.game).measures}
    return Analytics(game=board.game, season=board.season, measures=labels, data=board.standings)


@routes.public("/api/seasons")
async def list_seasons(call: Call) -> list[Season]:
    """List the seasons, oldest first."""
    return [
        Season(name=each.name, current=each.current, game_count=each.games if call.viewer.operator else None)
        for each in await upkeep.list_seasons(call.arena)
    ]


@routes.keyed("POST", "/api/seasons")
async def start_season(call: Call, body: NewSeason) -> list[Season]:
    """Send new games to a new season, or back to an old one. Past boards are kept."""
    await upkeep.start_season(call.arena, body.name)
    return await list_seasons(call)


@routes.keyed("POST", "/api/ratings/recalculate")
async def recalculate_ratings(call: Call) -> Recalculated:
    """Work every board out again from the stored games."""
    done = await recalculation.recalculate(call.arena)
    return Recalculated(boards=[BoardName(season=each.season, game=each.game) for each in done])


def _ranking(game: Game, board: Board, standing: Standing, competitor: Competitor | None) -> Ranking:
    points = boards.fit_points if board.method == Method.FIT else ladder.shown
    fields = {
        "model_id": standing.id,
        "model_name": standing.name,
        "provider": (competitor and competitor.vendor) or "",
        "avatar_color": (competitor and competitor.colour) or NO_COLOUR,
        "current_rank": standing.rank,
        "games_played": standing.games,
        "win_rate": _percent(standing.wins, standing.games),
        "overall_rating": standing.rating,
        "overall_sigma": points(standing.sigma) - points(0),
    }
    for side, role in zip(("impostor", "crewmate"), game.roles, strict=True):
        own = standing.roles[role.name]
        fields |= {
            f"{side}_rating": points(own.mu),
            f"{side}_sigma": points(own.sigma) - points(0),
            f"{side}_games": own.games,
            f"{side}_wins": own.wins,
            f"{side}_win_rate": _percent(own.wins, own.games),
        }
    return Ranking.model_validate(dict(standing) | fields)


def _percent(wins: int, games: int) -> float:
    return round(100 * wins / games, 1) if games else 0
