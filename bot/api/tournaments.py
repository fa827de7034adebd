"""Routes for tournaments. All need the key, since a plan holds a seed and progress holds running costs."""

from pydantic import Field

from bot.api.games import LARGEST_PAGE, Table
from bot.api.routing import Call, Given, Routes, Shown
from bot.arena import competition, tournaments
from bot.arena.arena import Arena
from bot.arena.tournaments import Progress
from storage.tournaments import MOST_AT_ONCE, MOST_GAMES, Plan, Seating, State

routes = Routes()


class Bulk(Table, frozen=True):
    num_games: int = Field(ge=1, le=MOST_GAMES)
    rate_limit: int = Field(Plan.model_fields["concurrency"].default, ge=1, le=MOST_AT_ONCE)
    """How many games run at once."""
    seating: Seating | None = None
    """By default `duel`, or among submitted agents, `least-played`."""
    budget: float | None = Field(None, ge=0, allow_inf_nan=False)
    """The most to spend, in US dollars. It replaces the daily caps."""
    season: str | None = None
    """A season of its own, made if it is new."""
    calls_a_minute: dict[str, float] = Field({})
    """A limit for each provider named."""
    stream_logs: bool = False
    """Has no effect: every game can be streamed."""

    async def plan(self, arena: Arena) -> Plan:
        chosen = tournaments.plan(
            **self.model_dump(include={"game", "seating", "seed", "budget", "season", "options"}),
            games=self.num_games,
            models=self.model_ids or (),
            concurrency=self.rate_limit,
            size=self.players,
            rate_limits=self.calls_a_minute,
        )
        return await competition.settle(arena, chosen, wanted=False)


class Tournament(Shown, frozen=True):
    tournament_id: str
    status: State
    reason: str | None
    """Why it stopped short."""
    total_games: int
    completed: int
    unrated: int
    """Of those completed."""
    failed: int
    running: int
    usd: float
    plan: Plan


class Share(Shown, frozen=True):
    id: str
    seats: float
    usd: float
    unpriced_tokens: int


class Quote(Shown, frozen=True):
    games: int
    usd: float
    unpriced_tokens: int
    games_in_budget: int | None
    warning: str | None
    """Why none of its games could be rated."""
    competitors: list[Share]


class Latest(Given, frozen=True):
    limit: int = Field(20, ge=1, le=LARGEST_PAGE)


@routes.keyed("POST", "/api/games/trigger-bulk")
async def start_tournament(call: Call, body: Bulk) -> Tournament:
    """Start a tournament.

    Each game is seated as a table comes free. List them with `/api/games?tournament_id=`.
    """
    started = await call.service.floor.start_tournament(await body.plan(call.arena))
    return _shown(await tournaments.progress(call.arena, started.id))


@routes.keyed("POST", "/api/tournaments/quote")
async def quote_tournament(call: Call, body: Bulk) -> Quote:
    """Check and price a tournament without starting it."""
    return Quote.model_validate((await tournaments.quote(call.arena, await body.plan(call.arena))).document())


@routes.keyed("POST", "/api/tournaments/resume")
async def resume_tournaments(call: Call) -> list[Tournament]:
    """Take up every tournament that is paused, or whose process has gone."""
    resumed = await call.service.floor.resume_tournaments()
    return [_shown(await tournaments.progress(call.arena, each.id)) for each in resumed]


@routes.keyed("GET", "/api/tournaments")
async def list_tournaments(call: Call, query: Latest) -> list[Tournament]:
    """List tournaments, newest first."""
    return [_shown(each) for each in (await tournaments.list_all(call.arena))[: query.limit]]


@routes.keyed("GET", "/api/tournaments/{id}")
async def get_tournament(call: Call) -> Tournament:
    """Get a tournament's progress."""
    return _shown(await tournaments.progress(call.arena, call.id))


@routes.keyed("POST", "/api/tournaments/{id}/cancel")
async def cancel_tournament(call: Call) -> Tournament:
    """End a tournament. Its finished games stand."""
    return _shown(await tournaments.cancel(call.arena, call.id))


def _shown(progress: Progress) -> Tournament:
    names = {"tournament_id": progress.tournament.id, "total_games": progress.tournament.plan.games}
    return Tournament.model_validate(progress.document() | names)
