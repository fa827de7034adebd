"""The headless matches and tournaments that a serving process plays in the background."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from random import Random
from typing import Any

from bot.arena import lineup, starting, tournaments
from bot.arena.arena import Arena
from bot.arena.conducting import conduct
from bot.arena.matchmaking import matchmaker
from bot.arena.runner import LiveMatch
from bot.arena.starting import MatchRequest
from bot.ratings.matchmakers import Matchmaker
from games.core import Refusal
from storage import seasons
from storage.database import Tx, Unwritable
from storage.matches import MatchRecord
from storage.tournaments import MOST_AT_ONCE, Plan, Seating, Tournament

log = logging.getLogger(__name__)


class Floor:
    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._playing: set[asyncio.Task[Any]] = set()
        self._seating = asyncio.Lock()

    async def run(self) -> None:
        """Take up what an earlier process left, then serve until cancelled, leaving the same for the next."""
        try:
            await self._arena.db.patiently(self._take_up)
            await asyncio.Event().wait()
        finally:
            for task in self._playing:
                task.cancel()
            await asyncio.gather(*self._playing, return_exceptions=True)

    async def start_match(
        self,
        request: MatchRequest,
        seating: Seating | None = None,
        also: Callable[[Tx, MatchRecord], None] | None = None,
    ) -> MatchRecord:
        """Start one match: between those named, or with a seating, between those that it picks among them."""
        if len(self._playing) >= MOST_AT_ONCE:
            raise Refusal(f"{MOST_AT_ONCE} games are running already. Start a tournament to queue more.")

        def choose(tx: Tx) -> Matchmaker | None:
            if seating is None:
                return None
            game = self._arena.game(request.game)
            pool = [each.id for each in lineup.rivals(self._arena, tx, game, request.models)]
            return matchmaker(tx, game, seasons.current(tx), seating, pool, Random())

        # One at a time, so that each choice counts the match before it.
        async with self._seating:
            live = await starting.start(
                self._arena, request, await self._arena.db.grind(choose) if seating else None, also=also
            )
        record = live.record.model_copy(deep=True)
        self._spawn(self._play(live))
        return record

    async def start_tournament(self, plan: Plan) -> Tournament:
        tournament = await tournaments.create(self._arena, plan)
        self._spawn(self._conduct(tournament))
        return tournament

    async def resume_tournaments(self, *, paused: bool = True) -> list[Tournament]:
        taken = await tournaments.take_up(self._arena, paused=paused)
        for tournament in taken:
            self._spawn(self._conduct(tournament))
        return taken

    async def _take_up(self) -> None:
        for orphan in await starting.orphans(self._arena):
            headless = not (orphan.watched or orphan.tournament or orphan.server)
            if headless and (live := await starting.resume(self._arena, orphan)):
                self._spawn(self._play(live))
        await self.resume_tournaments(paused=False)

    async def _play(self, live: LiveMatch | None) -> None:
        while live:
            try:
                await live.run()
                return
            except Unwritable as cause:
                live = await starting.resume_when_writable(self._arena, live, cause)

    async def _conduct(self, tournament: Tournament) -> None:
        await self._arena.db.patiently(lambda: conduct(self._arena, tournament))

    def _spawn(self, work: Coroutine[Any, Any, Any]) -> None:
        task = asyncio.create_task(work)
        self._playing.add(task)
        task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._playing.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background game failed.", exc_info=error)
