"""Routes for single games."""

from typing import Annotated, Literal

from pydantic import Field, HttpUrl, JsonValue

from bot.api.routing import DEFAULT_GAME, Call, GameKey, Given, Routes, Shown
from bot.api.shapes import Game, shown
from bot.arena import analysis, sightings, upkeep
from bot.arena.starting import MatchRequest
from bot.forensics.report import Report
from games.core import Event
from storage import webhooks
from storage.database import Tx
from storage.matches import MatchRecord, Search, Status
from storage.spending import Payer
from storage.tournaments import Seating

LARGEST_PAGE, MOST_MODELS = 100, 200
routes = Routes()


class Filters(Given, frozen=True):
    status: Status | None = None
    game: GameKey | None = None
    """With none, every game is listed."""
    model_id: str | None = None
    season: str | None = None
    tournament_id: str | None = None
    limit: int = Field(20, ge=1, le=LARGEST_PAGE)
    before: str | None = None
    """For the next page: the id of the last game on this one."""


class Table(Given, frozen=True):
    game: GameKey = DEFAULT_GAME
    model_ids: Annotated[tuple[str, ...], Field(max_length=MOST_MODELS)] | None = None
    """Whom to choose from. With none, every enabled model, or failing that the house players."""
    players: int | None = None
    """The number of seats."""
    options: dict[str, JsonValue] = Field({})
    """As `bluffhouse rules GAME` lists them."""
    seed: int | None = Field(None, ge=0, lt=2**53)


class OneGame(Table, frozen=True):
    webhook_url: HttpUrl | None = None
    """Gets a POST of the game when it ends."""


class Trigger(OneGame, frozen=True):
    model_ids: tuple[str, ...] = Field(min_length=1, max_length=MOST_MODELS)
    """Who plays. If there are fewer than seats, they share the seats evenly."""


class Matchmake(OneGame, frozen=True):
    seating: Seating = Seating.DUEL


class Started(Shown, frozen=True):
    game_id: str
    status: Status


class Logs(Shown, frozen=True):
    game_id: str
    summary: Game
    events: list[Event]


class Judging(Given, frozen=True):
    judge: str | None = None
    """A model's id, or `offline`. With none, FORENSIC_JUDGE."""


class Voiding(Given, frozen=True):
    reason: str | None = None


class Confirmation(Given, frozen=True):
    confirm: Literal["delete-all-games"]
    """It must be `delete-all-games`."""


class Deleted(Shown, frozen=True):
    deleted: int


@routes.public("/api/games")
async def list_games(call: Call, query: Filters) -> list[Game]:
    """List games, newest first."""
    typed = Search(
        statuses=(query.status,) if query.status else (),
        game=query.game,
        competitor=query.model_id,
        season=query.season,
        tournament=query.tournament_id,
        limit=query.limit,
    )
    found = await sightings.browse(call.arena, call.viewer, typed, query.before)
    return [shown(call.arena, each) for each in found]


@routes.keyed("POST", "/api/games/trigger")
async def trigger_game(call: Call, body: Trigger) -> Started:
    """Start a game between the models named."""
    return await _start(call, body, None)


@routes.keyed("POST", "/api/games/matchmake")
async def matchmake_game(call: Call, body: Matchmake) -> Started:
    """Start a game between the models that the matchmaker picks."""
    return await _start(call, body, body.seating)


@routes.public("/api/games/{id}")
async def get_game(call: Call) -> Game:
    """Get a game's status and, once it is over, its result."""
    return shown(call.arena, await sightings.look(call.arena, call.viewer, call.id))


@routes.public("/api/games/{id}/logs")
async def get_logs(call: Call) -> Logs:
    """Get a game's events: the public ones while it runs, and all of them afterwards."""
    seen, events = await sightings.so_far(call.arena, call.viewer, call.id)
    game = shown(call.arena, seen)
    return Logs(game_id=game.game_id, summary=game, events=events)


@routes.public("/api/games/{id}/analysis")
async def get_analysis(call: Call) -> Report:
    """Get the forensic report on a finished game of Bot Among Us.

    It spends nothing: it is the latest judge's report if there is one, and otherwise the offline one.
    """
    return await analysis.analyse_free(call.arena, call.viewer, call.id)


@routes.keyed("POST", "/api/games/{id}/analysis")
async def judge_game(call: Call, body: Judging) -> Report:
    """Have a judge write the forensic report, under the daily caps. Asking again costs nothing."""
    return await analysis.analyse(call.arena, call.viewer, call.id, body.judge, Payer())


@routes.keyed("POST", "/api/games/{id}/void")
async def void_game(call: Call, body: Voiding) -> Game:
    """Take a game off the boards and keep its record. A running one is stopped."""
    await upkeep.void(call.arena, call.id, body.reason)
    return await get_game(call)


@routes.keyed("DELETE", "/api/games/{id}")
async def delete_game(call: Call) -> None:
    """Delete a game for good, and mend its board."""
    await upkeep.delete(call.arena, call.id)


@routes.keyed("DELETE", "/api/games")
async def delete_all_games(call: Call, query: Confirmation) -> Deleted:
    """Delete every game of every kind and season, and cancel every tournament."""
    return Deleted(deleted=await upkeep.delete_all(call.arena))


async def _start(call: Call, body: OneGame, seating: Seating | None) -> Started:
    def keep_webhook(tx: Tx, record: MatchRecord) -> None:
        if body.webhook_url:
            webhooks.add(tx, record.id, str(body.webhook_url))

    request = MatchRequest(
        game=body.game, models=body.model_ids or (), size=body.players, options=body.options, seed=body.seed
    )
    record = await call.service.floor.start_match(request, seating, keep_webhook)
    return Started(game_id=record.id, status=record.status)
