"""Plays a tournament: keeps its tables full until it is done, cancelled, or can't go on."""

import asyncio
from collections import deque
from contextlib import ExitStack
from functools import partial
from random import Random

from bot.arena import competition, starting, tournaments
from bot.arena.arena import Arena
from bot.arena.clock import Bell
from bot.arena.headroom import Headroom
from bot.arena.matchmaking import lineup_of, matchmaker
from bot.arena.runner import LiveMatch
from bot.arena.starting import MatchRequest
from bot.arena.tournaments import Progress
from bot.providers.meter import CapReached
from bot.ratings.matchmakers import Matchmaker
from games.core import Refusal
from storage import spending
from storage import tournaments as stored
from storage.database import Tx, Unwritable
from storage.matches import MatchRecord, Status
from storage.spending import Payer
from storage.tournaments import Seating, State, Tournament

_LOOK_SECONDS = 1
"""How soon a cancellation from another process is noticed."""
_MOST_FAILURES_IN_A_ROW = 5


async def conduct(arena: Arena, tournament: Tournament, if_interrupted: State = State.RUNNING) -> Progress:
    """Play a tournament that this process owns. If this is cancelled, it is left to be taken up again.

    One that is to stay running raises `Unwritable` and keeps its owner, who can conduct it again.
    """
    plan = tournament.plan
    ending: tuple[State, str | None] | None = if_interrupted, None
    try:
        with ExitStack() as limits:
            for provider, calls_a_minute in plan.rate_limits.items():
                limits.enter_context(arena.providers.rate_limited(provider, calls_a_minute))
            await (await _Conductor.prepare(arena, tournament)).play()
        ending = State.COMPLETED, None
    except CapReached as cap:
        ending = (
            (State.PAUSED, str(cap)) if plan.budget is None else (State.COMPLETED, "The budget is spent.")
        )
    except Refusal as cause:
        if isinstance(cause, Unwritable) and if_interrupted == State.RUNNING:
            ending = None
            raise
        ending = State.PAUSED, str(cause)
    finally:
        if ending:
            await arena.db.write(partial(_let_go, tournament=tournament, ending=ending))
    return await tournaments.progress(arena, tournament.id)


class _Conductor:
    def __init__(self, arena: Arena, tournament: Tournament, seating: Matchmaker, started: int) -> None:
        self._arena, self._id, self._plan = arena, tournament.id, tournament.plan
        self._game, self._seating, self._started = arena.game(self._plan.game), seating, started
        self._interrupted: deque[MatchRecord] = deque()
        self._tables: dict[asyncio.Task[MatchRecord], str] = {}
        """Each with its match's id."""
        self._bell = Bell()
        self._short_of_money: CapReached | None = None
        self._failures_in_a_row = 0
        self._headroom: Headroom | None = None

    @classmethod
    async def prepare(cls, arena: Arena, tournament: Tournament) -> "_Conductor":
        plan = tournament.plan

        def read(tx: Tx) -> _Conductor:
            started = sum(stored.matches_by_status(tx, tournament.id).values())
            rng = Random(None if plan.seed is None else f"seating:{plan.seed}:{started}")
            game = arena.game(plan.game)
            if plan.competition and plan.seating == Seating.LEAST_PLAYED:
                seating = competition.fair_seating(tx, game, tournament, rng)
            else:
                seating = matchmaker(tx, game, plan.season or "", plan.seating, plan.models, rng)
            conductor = cls(arena, tournament, seating, started)
            conductor._interrupted.extend(tournaments.running_matches(tx, tournament.id))
            return conductor

        return await arena.db.grind(read)

    async def play(self) -> None:
        try:
            while await self._arena.db.read(self._still_on):
                for table in [table for table in self._tables if table.done()]:
                    del self._tables[table]
                    self._learn(table.result())
                await self._fill_tables()
                if self._tables:
                    await self._bell.wait(_LOOK_SECONDS)
                elif self._short_of_money:
                    raise self._short_of_money
                else:
                    return
        finally:
            for table in self._tables:
                table.cancel()
            await asyncio.gather(*self._tables, return_exceptions=True)
            if self._tables:
                await self._arena.db.write(self._release)

    async def _fill_tables(self) -> None:
        while len(self._tables) < self._plan.concurrency and not self._short_of_money:
            if self._interrupted:
                live = await starting.resume(self._arena, self._interrupted.pop())
            elif self._started < self._plan.games:
                live = await self._start()
            else:
                return
            if live:
                table = asyncio.create_task(live.run())
                table.add_done_callback(lambda _: self._bell.ring())
                self._tables[table] = live.record.id

    async def _start(self) -> LiveMatch | None:
        plan = self._plan
        if self._headroom is None:
            self._headroom = Headroom((await tournaments.quote(self._arena, plan)).total.usd / plan.games)
        request = MatchRequest(
            game=plan.game,
            models=plan.models,
            size=plan.size,
            options=plan.options,
            seed=None if plan.seed is None else Random(f"match:{plan.seed}:{self._started}").getrandbits(53),
            payer=Payer() if plan.budget is None else Payer(tournament=self._id),
            season=plan.season,
            tournament=self._id,
        )
        for usd in self._headroom.offers(alone=not self._tables):
            try:
                live = await starting.start(
                    self._arena, request.model_copy(update={"reserve_usd": usd}), self._seating
                )
            except CapReached as cap:
                # Running matches may hand back some of what they reserved.
                self._short_of_money = cap
            else:
                self._started += 1
                self._seating.book(lineup_of(self._game, live.record))
                return live
        return None

    def _learn(self, record: MatchRecord) -> None:
        self._short_of_money = None
        if self._headroom:
            self._headroom.learn(record)
        if record.rated:
            self._seating.learn(lineup_of(self._game, record), record.winner == self._game.roles[0].name)
        self._failures_in_a_row = self._failures_in_a_row + 1 if record.status == Status.FAILED else 0
        if self._failures_in_a_row == _MOST_FAILURES_IN_A_ROW:
            raise Refusal(f"{_MOST_FAILURES_IN_A_ROW} games in a row failed. The last: {record.reason}")

    def _release(self, tx: Tx) -> None:
        """A cancellation closes the matches, but leaves aside the calls then under way."""
        for match_id in self._tables.values():
            spending.release(tx, match_id)

    def _still_on(self, tx: Tx) -> bool:
        tournament = stored.find(tx, self._id)
        return tournament is not None and tournament.status == State.RUNNING


def _let_go(tx: Tx, tournament: Tournament, ending: tuple[State, str | None]) -> None:
    """Give up the tournament and its unfinished matches, so that any process may take them up."""
    tournament = stored.find(tx, tournament.id) or tournament
    if tournament.status == State.RUNNING:
        (tournament.status, tournament.reason), tournament.owner = ending, None
        stored.save(tx, tournament)
    tournaments.release_matches(tx, tournament)
