"""Starting a match, and taking up one whose process has gone."""

import logging
import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import UTC, datetime
from random import Random

from pydantic import BaseModel, JsonValue

from bot.arena import entrants, lineup, results
from bot.arena.arena import Arena
from bot.arena.records import holders_of
from bot.arena.runner import UNHURRIED_SECONDS, LiveMatch
from bot.providers.meter import Charge
from bot.providers.spec import ModelSpec
from bot.providers.spending import Purse, caps_for
from bot.ratings.matchmakers import Matchmaker, spread
from games.core import Game, Match, Pace, Refusal, Setup
from storage import competitors, history, matches, seasons, spending
from storage.competitors import Competitor, Kind
from storage.database import Tx, Unwritable
from storage.matches import OPERATOR, MatchRecord, Search, SeatRecord, Status
from storage.spending import Payer

log = logging.getLogger(__name__)
_ID_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"  # None that is easily misread.


class Person(BaseModel, frozen=True):
    member: str
    name: str


class MatchRequest(BaseModel, frozen=True):
    game: str
    people: tuple[Person, ...] = ()
    models: tuple[str, ...] = ()
    """The competitors that share the other seats. With none, the regulars do."""
    size: int | None = None
    options: dict[str, JsonValue] = {}
    seed: int | None = None
    pace: Pace = Pace()
    server: str | None = None
    payer: Payer = Payer()
    reserve_usd: float = 0
    """What to set aside, if more than the match's estimate."""
    watched: bool = False
    """Run in real time for a front end. A match with people always is."""
    season: str | None = None
    tournament: str | None = None


async def start(
    arena: Arena,
    request: MatchRequest,
    seating: Matchmaker | None = None,
    *,
    also: Callable[[Tx, MatchRecord], None] | None = None,
) -> LiveMatch:
    """Seat a table, reserve its cost and store it, or refuse and change nothing. The caller runs it.

    `also` stores the caller's own rows in the same transaction.
    """

    def store(tx: Tx) -> tuple[MatchRecord, Match, Mapping[str, Competitor], Purse]:
        opened = _open(arena, tx, request, seating)
        if also:
            also(tx, opened[0])
        return opened

    return LiveMatch(arena, *await arena.db.write(store))


async def check(arena: Arena, request: MatchRequest) -> None:
    """Refuse now whatever `start` would refuse, storing nothing."""

    def rehearse(tx: Tx) -> None:
        tx.execute("SAVEPOINT rehearsal")
        _open(arena, tx, request)
        tx.execute("ROLLBACK TO rehearsal")

    await arena.db.write(rehearse)


async def orphans(arena: Arena) -> list[MatchRecord]:
    """The running matches whose process has gone, oldest first."""
    running = Search(statuses=(Status.RUNNING,))
    records = await arena.db.scan(lambda tx: matches.search(tx, OPERATOR, running))
    gone = {owner for owner in {record.owner for record in records} if arena.owners.is_gone(owner)}
    return [record for record in reversed(records) if record.owner in gone]


async def resume(arena: Arena, orphan: MatchRecord) -> LiveMatch | None:
    """Take up an orphan where it stood. None if another process was quicker, or it had to be closed."""

    def take(tx: Tx) -> tuple[MatchRecord, Match, Mapping[str, Competitor], Purse, int] | None:
        if (record := _claim(arena, tx, orphan)) is None:
            return None
        game = arena.games.get(record.game)
        if game is None or game.version != record.rules_version:
            results.conclude(tx, record, "The rules changed in an update while this game was running.")
            return None
        match, steps = game.start(record.setup), history.steps(tx, record.number)
        for step in steps:
            match.apply(step)
        holders = holders_of(tx, record)
        return (
            record,
            match,
            holders,
            _purse(arena, tx, record.id, spending.payer_of(tx, record.id)),
            len(steps),
        )

    try:
        if taken := await arena.db.write(take):
            orphan = taken[0]
            return LiveMatch(arena, *taken)
    except Unwritable:
        raise
    except Exception:  # One match that is beyond repair must not keep the others from starting.
        log.exception("Match %s does not replay.", orphan.id)
        await abandon(arena, orphan, "This game could not be taken up after a restart.")
    return None


async def resume_when_writable(arena: Arena, halted: LiveMatch, cause: Unwritable) -> LiveMatch | None:
    """Take up a match of this process's own, from where it was last saved. None if it has been closed."""
    log.error("Match %s is paused. %s", halted.record.id, cause)
    await arena.db.wait_for_room()
    own = halted.record.model_copy(update={"owner": arena.owners.me})
    live = await arena.db.patiently(lambda: resume(arena, own))
    if live and halted.stopped:
        live.stop(*halted.stopped)
    return live


async def abandon(arena: Arena, orphan: MatchRecord, reason: str) -> None:
    """Close an orphan unrated."""

    def close(tx: Tx) -> None:
        if record := _claim(arena, tx, orphan):
            results.conclude(tx, record, reason)

    await arena.db.write(close)


def new_id() -> str:
    return "".join(secrets.choice(_ID_LETTERS) for _ in range(8))


def deal(game: Game, request: MatchRequest) -> Match:
    unhurried = {"type_seconds": UNHURRIED_SECONDS, "tap_seconds": UNHURRIED_SECONDS}
    return game.start(
        Setup(
            seed=secrets.randbits(53) if request.seed is None else request.seed,  # What JSON keeps exactly.
            people=len(request.people),
            size=request.size,
            options=request.options,
            pace=request.pace if request.people else request.pace.model_copy(update=unhurried),
        )
    )


def estimate(arena: Arena, game: Game, setup: Setup, holders: Collection[Competitor]) -> Charge:
    """What a match between these seats usually costs."""
    forecast = game.forecast(setup)
    specs = (ModelSpec.model_validate(holder.spec) for holder in holders if holder.kind == Kind.MODEL)
    costs = [spec.estimate(forecast.calls_a_seat, forecast.characters_a_call) for spec in specs]
    costs += [entrants.estimate(arena, setup, holder) for holder in holders if holder.kind == Kind.AGENT]
    return sum(costs, Charge())


def _open(
    arena: Arena, tx: Tx, request: MatchRequest, seating: Matchmaker | None = None
) -> tuple[MatchRecord, Match, Mapping[str, Competitor], Purse]:
    game = arena.game(request.game)
    pool = lineup.pool(arena, tx, game, request.models)
    match = deal(game, request if seating else _sized_for_those_named(game, request))
    holders = _seat_by(seating, game, match, pool) if seating else _seat(tx, request, match, pool)
    record = MatchRecord(
        id=new_id(),
        game=game.key,
        variant=match.variant,
        rules_version=game.version,
        setup=match.setup,
        season=request.season or seasons.current(tx),
        status=Status.RUNNING,
        reason=match.unrated or _why_unrated(request, holders),
        server=request.server,
        private=bool(request.people),
        watched=request.watched or bool(request.people),
        tournament=request.tournament,
        started_at=datetime.now(UTC),
        owner=arena.owners.me,
        seats=[
            SeatRecord(name=s.name, role=s.role, competitor=holders[s.name].id) for s in match.seats.values()
        ],
    )
    matches.add(tx, record)
    history.add_events(tx, record.number, 0, match.events)
    purse = _purse(arena, tx, record.id, request.payer)
    usual = estimate(arena, game, match.setup, holders.values())
    purse.reserve(tx, Charge(max(usual.usd, request.reserve_usd), usual.tokens))
    return record, match, holders, purse


def _sized_for_those_named(game: Game, request: MatchRequest) -> MatchRequest:
    """With several competitors named and no size given, the table is theirs, if the rules allow it."""
    named = len(request.people) + len(request.models)
    if request.size is None and len(request.models) > 1 and named in game.sizes and not game.blind:
        return request.model_copy(update={"size": named})
    return request


def _seat_by(
    seating: Matchmaker, game: Game, match: Match, pool: Sequence[Competitor]
) -> dict[str, Competitor]:
    sides = [[name for name, seat in match.seats.items() if seat.role == role.name] for role in game.roles]
    hiders, seekers = seating.pick(*map(len, sides))
    by_id = {each.id: each for each in pool}
    return {name: by_id[each] for name, each in zip(sides[0] + sides[1], hiders + seekers, strict=True)}


def _seat(tx: Tx, request: MatchRequest, match: Match, pool: Sequence[Competitor]) -> dict[str, Competitor]:
    rng = Random(f"seating:{match.setup.seed}")
    people = [competitors.enrol_person(tx, request.server or "", p.member, p.name) for p in request.people]
    free = len(match.seats) - len(people)
    if not people and len(request.models) > free:
        raise Refusal(f"{len(request.models)} competitors are named, but the table has {free} seats.")
    rng.shuffle(people)
    others = spread(pool, free, rng)
    return {name: (people if seat.person else others).pop() for name, seat in match.seats.items()}


def _why_unrated(request: MatchRequest, holders: Mapping[str, Competitor]) -> str | None:
    if len({holder.id for holder in holders.values()}) == 1:
        return "One competitor held every seat."
    if request.people and request.seed is not None:
        return "A person at the table chose the seed."
    return None


def _purse(arena: Arena, tx: Tx, account: str, payer: Payer) -> Purse:
    return Purse(arena.db, tx, account, payer, caps_for(tx, arena.settings, payer))


def _claim(arena: Arena, tx: Tx, orphan: MatchRecord) -> MatchRecord | None:
    record = matches.find(tx, orphan.id)
    if record is None or record.status != Status.RUNNING or record.owner != orphan.owner:
        return None
    record.owner = arena.owners.me
    matches.save(tx, record)
    return record
