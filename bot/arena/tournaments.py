"""Tournaments: planning one, and following, cancelling and taking one up again."""

from collections import Counter
from dataclasses import dataclass

from pydantic import ValidationError

from bot.arena import boards, lineup, results, starting
from bot.arena.arena import Arena, NotFound
from bot.arena.boards import Board, Method
from bot.providers.meter import Charge
from bot.providers.spending import dollars
from games.core import Refusal
from storage import matches, seasons, spending, tournaments
from storage.competitors import Kind
from storage.database import Tx
from storage.matches import OPERATOR, MatchRecord, Search, Status
from storage.tournaments import Plan, State, Tournament

_SAMPLED_DEALS = 20


@dataclass(frozen=True, slots=True)
class Quote:
    """What a plan should cost, with seats shared evenly and no help from caches."""

    plan: Plan
    seats_each: float
    by_competitor: dict[str, Charge]
    total: Charge
    unrated: str | None
    """Why none of its games could be rated."""

    @property
    def affordable(self) -> int | None:
        """How many games the budget buys. None where nothing limits them."""
        if self.plan.budget is None or not self.total.usd:
            return None
        return int(self.plan.budget / (self.total.usd / self.plan.games))

    def summary(self) -> str:
        cost = f"{self.plan.games:,} games should cost about {dollars(self.total.usd)}"
        unpriced = f", and {self.total.tokens:,} tokens of unknown price." if self.total.tokens else "."
        buys = "" if self.affordable is None else f" The budget buys about {self.affordable:,}."
        return " ".join(filter(None, [cost + unpriced + buys, self.warning]))

    @property
    def warning(self) -> str | None:
        return self.unrated and f"Its games will all be unrated: {self.unrated}"

    def document(self) -> dict[str, object]:
        return {
            "games": self.plan.games,
            "usd": self.total.usd,
            "unpriced_tokens": self.total.tokens,
            "games_in_budget": self.affordable,
            "warning": self.warning,
            "competitors": [
                {"id": each, "seats": self.seats_each, "usd": cost.usd, "unpriced_tokens": cost.tokens}
                for each, cost in self.by_competitor.items()
            ],
        }


@dataclass(frozen=True, slots=True)
class Progress:
    tournament: Tournament
    completed: int
    failed: int
    running: int
    usd: float
    unrated: int
    """Of those completed."""

    def summary(self) -> str:
        played = f"{self.completed:,} of {self.tournament.plan.games:,} games played"
        failed = f", {self.failed:,} failed" if self.failed else ""
        unrated = f" ({self.unrated:,} unrated)" if self.unrated else ""
        return f"{self.tournament.status}, {played}{unrated}{failed}, {dollars(self.usd)} spent."

    def document(self) -> dict[str, object]:
        counts = {
            "completed": self.completed,
            "unrated": self.unrated,
            "failed": self.failed,
            "running": self.running,
            "usd": self.usd,
        }
        return self.tournament.model_dump(mode="json", exclude={"owner"}) | counts


def plan(**chosen: object) -> Plan:
    """The plan that these choices make, or a refusal that names the bad one. None is no choice."""
    try:
        return Plan.model_validate({name: value for name, value in chosen.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        raise Refusal(
            f"{str(problem['loc'][0]).replace('_', ' ').capitalize()}: {problem['msg'].lower()}."
        ) from None


async def quote(arena: Arena, plan: Plan) -> Quote:
    """Check a plan and price it, changing nothing."""
    return await arena.db.read(lambda tx: _quote(arena, tx, plan))


async def create(arena: Arena, plan: Plan) -> Tournament:
    """Store a plan, owned by this process, for `conducting.conduct` to play."""
    # A game retries a silent provider for ten minutes a move, so one that is down is refused here.
    rivals = await arena.db.read(lambda tx: lineup.rivals(arena, tx, arena.game(plan.game), plan.models))
    for provider in {str(each.spec["provider"]) for each in rivals if each.kind == Kind.MODEL}:
        await arena.providers.catalogue(provider)

    def write(tx: Tx) -> Tournament:
        pool = tuple(_quote(arena, tx, plan).by_competitor)
        season = seasons.current(tx) if plan.season is None else seasons.ensure(tx, plan.season)
        settled = plan.model_copy(update={"models": pool, "season": season})
        tournament = Tournament(id=starting.new_id(), plan=settled, owner=arena.owners.me)
        tournaments.add(tx, tournament)
        return tournament

    return await arena.db.write(write)


async def take_up(arena: Arena, *, paused: bool) -> list[Tournament]:
    """Claim each tournament whose process has gone, and if asked, each paused one."""

    def write(tx: Tx) -> list[Tournament]:
        wanted = (State.RUNNING, State.PAUSED) if paused else (State.RUNNING,)
        free = [
            each
            for each in tournaments.every(tx)
            if each.status in wanted and arena.owners.is_gone(each.owner)
        ]
        for each in free:
            each.status, each.reason, each.owner = State.RUNNING, None, arena.owners.me
            tournaments.save(tx, each)
        return free

    return await arena.db.write(write)


async def cancel(arena: Arena, tournament_id: str) -> Progress:
    """End a tournament, whichever process runs it. Its finished matches stand."""

    def write(tx: Tx) -> Progress:
        tournament = _find(tx, tournament_id)
        if tournament.status.over:
            raise Refusal(f"Tournament {tournament.id} is already {tournament.status}.")
        tournament.status, tournament.reason, tournament.owner = State.CANCELLED, None, None
        tournaments.save(tx, tournament)
        release_matches(tx, tournament)
        return _progress(tx, tournament)

    return await arena.db.write(write)


async def progress(arena: Arena, tournament_id: str) -> Progress:
    return await arena.db.read(lambda tx: _progress(tx, _find(tx, tournament_id)))


async def list_all(arena: Arena) -> list[Progress]:
    def read(tx: Tx) -> list[Progress]:
        every = tournaments.every(tx)
        for each in every:
            if each.status == State.RUNNING and arena.owners.is_gone(each.owner):
                each.reason = "Its process has stopped. It is waiting to be resumed."
        return [_progress(tx, each) for each in reversed(every)]

    return await arena.db.scan(read)


async def board(arena: Arena, plan: Plan) -> Board:
    """The fit of a tournament's season, or with no game at the standard table, its ladder."""
    fit = await boards.leaderboard(arena, plan.game, season=plan.season, method=Method.FIT)
    return fit if fit.standings else await boards.leaderboard(arena, plan.game, season=plan.season)


def running_matches(tx: Tx, tournament_id: str) -> list[MatchRecord]:
    return matches.search(tx, OPERATOR, Search((Status.RUNNING,), tournament=tournament_id))


def release_matches(tx: Tx, tournament: Tournament) -> None:
    """Close the unfinished matches of a cancelled tournament. Leave another's for any process to take up."""
    for record in running_matches(tx, tournament.id):
        if tournament.status == State.CANCELLED:
            results.conclude(tx, record, "Its tournament was cancelled.")
        else:
            record.owner = None
            matches.save(tx, record)
            spending.release(tx, record.id)


def _find(tx: Tx, tournament_id: str) -> Tournament:
    if found := tournaments.find(tx, tournament_id.strip().lower()):
        return found
    raise NotFound(f"There is no tournament with the id {tournament_id[:80]!r}.")


def _progress(tx: Tx, tournament: Tournament) -> Progress:
    counts = Counter(tournaments.matches_by_status(tx, tournament.id))
    failed, usd = counts[Status.FAILED] + counts[Status.VOID], tournaments.spent(tx, tournament.id)
    unrated = tournaments.unrated(tx, tournament.id)
    return Progress(tournament, counts[Status.COMPLETED], failed, counts[Status.RUNNING], usd, unrated)


def _quote(arena: Arena, tx: Tx, plan: Plan) -> Quote:
    game = arena.game(plan.game)
    for provider, calls_a_minute in plan.rate_limits.items():
        arena.providers.named(provider)
        if not calls_a_minute > 0:
            raise Refusal(f"The rate limit for {provider} must be above 0 calls a minute.")
    pool = lineup.rivals(arena, tx, game, plan.models)
    request = starting.MatchRequest(game=game.key, size=plan.size, options=plan.options)
    deals = [starting.deal(game, request.model_copy(update={"seed": seed})) for seed in range(_SAMPLED_DEALS)]
    seats_each = plan.games * sum(len(deal.seats) for deal in deals) / len(deals) / len(pool)
    costs = {}
    for each in pool:
        seat = starting.estimate(arena, game, deals[0].setup, [each])
        if seat.tokens and plan.budget is not None:
            raise Refusal(
                f"{each.id} has no known price, so no budget can hold it. Set one with `models edit`."
            )
        costs[each.id] = Charge(seat.usd * seats_each, round(seat.tokens * seats_each))
    return Quote(plan, seats_each, costs, sum(costs.values(), Charge()), deals[0].unrated)
