"""Runs one match, for Discord, the terminal and tournaments alike."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext

from bot.arena import results
from bot.arena.arena import Arena
from bot.arena.bench import Bench, Question
from bot.arena.clock import Bell, Clock, RealClock, VirtualClock
from bot.arena.journal import Journal
from bot.arena.lineup import make_player, stand_in
from bot.arena.stage import Snapshot, Stage
from bot.providers.meter import CapReached
from bot.providers.provider import ProviderDown
from bot.providers.spending import Purse
from games.core import (
    DEADLINE,
    Cause,
    Choice,
    Decision,
    Event,
    Expired,
    Match,
    Missed,
    Move,
    Panel,
    Played,
    Refusal,
    Resumed,
    visible,
)
from storage import matches, spending
from storage.competitors import Competitor, Kind
from storage.database import Tx, Unwritable
from storage.matches import MatchRecord, Status

log = logging.getLogger(__name__)

UNHURRIED_SECONDS = 600
"""The deadline where no person is waiting."""
LAST_CALL_SECONDS = 1
"""Players answer this long before the deadline, so that they can tell an outage from slowness."""
MISSES_BEFORE_AWAY = 2


class LiveMatch:
    """Bots are asked for their moves. People bring theirs, through `move`."""

    def __init__(
        self,
        arena: Arena,
        record: MatchRecord,
        match: Match,
        holders: Mapping[str, Competitor],
        purse: Purse,
        steps_taken: int | None = None,
    ) -> None:
        """The match's events so far are stored. `steps_taken` is for one replayed to where it stood."""
        self.record, self.holders, self.game = record, holders, arena.games[record.game]
        self._arena, self._match = arena, match
        self._clock: Clock = RealClock(match.now) if record.watched else VirtualClock(match.now)
        self._bell = Bell()
        self._stage: Stage | None = None
        self._playing: asyncio.Task[None] | None = None
        self._failure: str | None = None
        self._halted: str | None = None
        self.stopped: tuple[str, str | None] | None = None
        """What `stop` was given, if it was called."""
        self._back_after: Counter[str] = Counter()
        self._journal = Journal(arena, record, match, steps_taken or 0)
        players = {
            seat.name: make_player(arena, record, seat, holders[seat.name], purse)
            for seat in record.seats
            if seat.stand_in or holders[seat.name].kind != Kind.PERSON
        }
        self._bench = Bench(match, players, self._bell.ring)
        if steps_taken is not None and match.outcome is None:
            self._journal.take(Resumed(at=match.now))

    # What front ends read.

    @property
    def shown(self) -> Snapshot:
        return self._journal.committed

    def events(self, first: int = 0) -> list[Event]:
        """The committed events from that position on, secrets and all: show them only through `visible`."""
        return self._match.events[first : self.shown.events]

    def panel(self, seat: str) -> Panel:
        return self.game.panel(seat, visible(self.events(), seat))

    def seconds_left(self) -> float:
        return max(0, (self.shown.deadline or 0) - self._clock.now())

    def seat_of(self, member: str) -> str | None:
        """The seat that a member holds and has not left."""
        held = (s.name for s in self.record.seats if self.holders[s.name].member == member and not s.stand_in)
        return next(held, None)

    def is_out(self, seat: str) -> bool:
        return self._match.is_out(seat)

    # What people do.

    def attend(self, seat: str) -> None:
        """Note a sign of life, so that the table waits for this person again."""
        self._back_after[seat] = self._match.missed[seat][Cause.TIMEOUT]

    def decision(self, seat: str, decision_id: str | None = None) -> Decision:
        """The seat's open decision, or a refusal that says why it has none."""
        self._refuse_if_over()
        self.attend(seat)
        return self._match.decision(seat, decision_id)

    async def move(
        self, seat: str, decision_id: str | None, name: str, arguments: Mapping[str, object]
    ) -> Move:
        """Play a person's move and return once it is committed. With no id, it is for the open decision."""
        decision = self.decision(seat, decision_id)
        move = decision.read(name, arguments)
        self._journal.take(self._played(decision, Choice(move)))
        self._bell.ring()
        await self._journal.commit()
        return move

    def hurry(self) -> None:
        """Skip to the next timer, for a lone person who won't wait. Nobody's turn is cut short."""
        if isinstance(self._clock, RealClock) and self._match.timers and not self._match.due():
            self._clock.skip_to(self._match.next_timer()[1])
            self._bell.ring()

    async def leave(self, seat: str) -> None:
        """Hand a person's seat to a house player. They lose, unless they were already out."""
        self._refuse_if_over()
        self.record.seat(seat).forfeit = not self.is_out(seat)
        self._substitute(seat)
        people = [s for s in self.record.seats if self.holders[s.name].kind == Kind.PERSON]
        if all(person.forfeit for person in people):
            self.stop("Everyone left.")
        await self._journal.commit_seats()

    def stop(self, reason: str, by_seat: str | None = None) -> None:
        """Close the match unrated. A player who stops it loses."""
        self._refuse_if_over()
        if by_seat is not None:
            self.record.seat(by_seat).forfeit = not self.is_out(by_seat)
        self._failure, self.stopped = reason, (reason, by_seat)
        if self._playing:
            self._playing.cancel()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Stop the match's clock, for as long as its people can't see it or reach it."""
        try:
            with self._clock.paused() if isinstance(self._clock, RealClock) else nullcontext():
                yield
        finally:
            self._bell.ring()

    # The match itself.

    async def run(self, stage: Stage | None = None) -> MatchRecord:
        """Play to the end and give the stored record.

        If this is cancelled, or raises `Unwritable`, the match is left as it was last saved, to be resumed.
        """
        if stage:
            self._stage, self._journal.on_commit = stage, stage.refresh
        try:
            return await self._run()
        except Unwritable as cause:
            self._halted = f"This game is paused. {cause}"
            raise

    async def _run(self) -> MatchRecord:
        self._playing = asyncio.create_task(self._play())
        try:
            await asyncio.wait([self._playing])
        finally:
            self._playing.cancel()
            await asyncio.wait([self._playing])
            await self._bench.close()
        error = None if self._playing.cancelled() else self._playing.exception()
        if isinstance(error, ProviderDown) and self.record.tournament:
            raise error  # The tournament pauses, and the match waits with it.
        if isinstance(error, Unwritable):
            raise error
        if isinstance(error, Refusal):
            self._failure = str(error)
        elif error is not None:
            log.error("Match %s failed.", self.record.id, exc_info=error)
            self._failure = "Something went wrong inside Bluffhouse. The log has the details."
        results.tally(self.record, self._match)
        self.record = await self._arena.db.write(self._conclude)
        return self.record

    async def _play(self) -> None:
        await self._bench.start()
        announced = None
        while self._failure is None:
            self._bench.ask(self._thinking_time())
            moment = self._match.phase.id, self._match.outcome
            await self._journal.commit()
            if moment != (self._match.phase.id, self._match.outcome):
                continue  # A person moved meanwhile, and the stage can't see that move yet.
            if moment != announced:
                announced = moment
                await self._let_stage_catch_up()
            elif self._match.outcome:
                return
            else:
                await self._advance()

    async def _let_stage_catch_up(self) -> None:
        if self._stage and isinstance(self._clock, RealClock):
            with self._clock.paused():
                self._stage.refresh()
                await self._stage.caught_up()

    async def _advance(self) -> None:
        """Take the steps that are ready, or wait for one."""
        if not self.record.watched:
            await self._bench.wait_for_all()
        moved = False
        while question := self._bench.take_answered():
            await self._take(question)
            moved = True
        if moved or self._match.outcome:
            return
        timer, due_at = self._match.next_timer()
        if away := next(filter(self._is_away, self._match.due()), None):
            self._miss(away, Cause.AWAY)
        elif due_at <= self._clock.now():
            self._journal.take(Expired(at=self._clock.now(), timer=timer))
        else:
            await self._clock.wait_until(due_at, self._bell)

    async def _take(self, question: Question) -> None:
        try:
            answer = question.answer.result()
        except (CapReached, ProviderDown) as cause:
            # With nobody waiting for an ending, it is better to say what is wrong than to play on.
            if isinstance(cause, ProviderDown) and not self.record.private:
                raise
            self.record.reason = self.record.reason or f"House players finished this game. {cause}"
            self._substitute(question.decision.seat)
            await self._journal.commit_seats()
            return
        if isinstance(answer, Cause):
            self._miss(question.decision, answer)
            return
        try:
            self._journal.take(self._played(question.decision, answer))
        except Refusal:
            # It was legal when it was asked for, so the table moved on while the player thought.
            self._miss(question.decision, Cause.TIMEOUT)

    def _thinking_time(self) -> float:
        if not self.record.watched:
            return UNHURRIED_SECONDS
        return self._match.timers.get(DEADLINE, 0) - self._clock.now() - LAST_CALL_SECONDS

    def _is_away(self, decision: Decision) -> bool:
        misses = self._match.missed[decision.seat][Cause.TIMEOUT] - self._back_after[decision.seat]
        return not self._bench.holds(decision.seat) and misses >= MISSES_BEFORE_AWAY

    def _substitute(self, seat: str) -> None:
        self.record.seat(seat).stand_in = True
        self._bench.substitute(seat, stand_in(self.game, self.record, seat))
        self._bell.ring()

    def _refuse_if_over(self) -> None:
        if self._halted:
            raise Refusal(self._halted)
        if self._match.outcome or self._failure:
            raise Refusal("This game is over.")

    def _played(self, decision: Decision, choice: Choice) -> Played:
        return Played(
            at=self._clock.now(),
            seat=decision.seat,
            decision=decision.id,
            move=choice.move.name,
            arguments=choice.move.model_dump(mode="json", exclude_defaults=True),
            thought=choice.thought,
        )

    def _miss(self, decision: Decision, cause: Cause) -> None:
        self._journal.take(
            Missed(at=self._clock.now(), seat=decision.seat, decision=decision.id, cause=cause)
        )

    def _conclude(self, tx: Tx) -> MatchRecord:
        if self._journal.owned(tx):
            results.conclude(tx, self.record, self._failure)
            return self.record
        spending.release(tx, self.record.id)  # Whoever closed it left aside the calls then under way.
        deleted = {"status": Status.VOID, "rated": False, "reason": self._failure}
        return matches.find(tx, self.record.id) or self.record.model_copy(update=deleted)
