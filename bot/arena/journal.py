"""Takes a match's steps and commits them. Only what is committed may be shown."""

import asyncio
from collections.abc import Callable

from bot.arena.arena import Arena
from bot.arena.stage import Snapshot
from games.core import DEADLINE, Match, Refusal, Step
from storage import history, matches
from storage.database import Tx
from storage.matches import MatchRecord


class Disowned(Refusal):
    """The match was stopped, voided or deleted in the database, perhaps by another process."""

    def __init__(self) -> None:
        super().__init__("The operator has closed this game.")


class Journal:
    def __init__(self, arena: Arena, record: MatchRecord, match: Match, steps_saved: int) -> None:
        """The match's events so far, and that many steps, are already stored."""
        self._arena, self._record, self._match = arena, record, match
        self.on_commit: Callable[[], None] = lambda: None
        self._steps_saved = steps_saved
        self._unsaved: list[Step] = []
        self._saving: asyncio.Future[None] | None = None
        self._failure: BaseException | None = None
        self.committed = self._snapshot()

    def take(self, step: Step) -> None:
        self._match.apply(step)
        self._unsaved.append(step)

    async def commit(self) -> None:
        """Return once every step taken so far is stored."""
        wanted = self._steps_saved + len(self._unsaved)
        while self._steps_saved < wanted and self._failure is None:
            # One write at a time: if a later one outlived a failed one, the match could not be replayed.
            self._saving = self._saving or self._save()
            await asyncio.wait([self._saving])
        if self._failure:
            raise self._failure

    async def commit_seats(self) -> None:
        """Store who has left or been stood in for."""
        record = self._record.model_copy(deep=True)

        def write(tx: Tx) -> None:
            if self.owned(tx):
                matches.save(tx, record)

        await self._arena.db.write(write)

    def owned(self, tx: Tx) -> bool:
        return matches.is_running(tx, self._record.id, self._arena.owners.me)

    def _check_owner(self, tx: Tx) -> None:
        if not self.owned(tx):
            raise Disowned

    def _save(self) -> asyncio.Future[None]:
        first_step, first_event = self._steps_saved, self.committed.events
        steps, events, snapshot = list(self._unsaved), self._match.events[first_event:], self._snapshot()

        def write(tx: Tx) -> None:
            self._check_owner(tx)
            history.add_steps(tx, self._record.number, first_step, steps)
            history.add_events(tx, self._record.number, first_event, events)

        def saved(_: object) -> None:
            self._saving, self._failure = None, saving.exception()
            if self._failure is None:
                del self._unsaved[: len(steps)]
                self._steps_saved += len(steps)
                self.committed = snapshot
                self.on_commit()

        saving = self._arena.db.write(write)
        saving.add_done_callback(saved)
        return saving

    def _snapshot(self) -> Snapshot:
        match = self._match
        return Snapshot(len(match.events), match.phase, dict(match.decisions), match.timers.get(DEADLINE))
