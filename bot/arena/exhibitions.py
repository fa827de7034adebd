"""When each server's exhibitions are played: each at most once, and none to catch up."""

from contextlib import suppress
from datetime import datetime, time, timedelta

from bot.arena import lobbies
from bot.arena.arena import Arena
from bot.providers.meter import CapReached
from storage import exhibitions
from storage.database import Tx
from storage.exhibitions import Exhibition, Schedule

LATEST = timedelta(minutes=15)
"""How long after its time an exhibition may still start."""
MISSED = "The bot was offline at the time."


async def book(arena: Arena, server: str, schedule: Schedule, at: time | None, now: datetime) -> None:
    """Replace the server's schedule, or refuse one whose games could never start.

    The next game is at that time of day in UTC, or with none, now. The time that is already booked keeps its
    date, so that changing a weekly schedule's games doesn't move it to another day.
    """
    for turn in range(len(schedule.games)):
        with suppress(CapReached):  # Tomorrow has a new cap.
            await lobbies.check_exhibition(arena, server, schedule.plan(turn))

    def write(tx: Tx) -> None:
        old, due = exhibitions.find(tx, server), now
        if old and old.due.time().replace(second=0) == at and old.due - now <= _period(schedule):
            due = old.due
        elif at is not None:
            due = datetime.combine(now.date(), at, now.tzinfo)
            due += timedelta(days=due <= now)
        exhibitions.save(
            tx, Exhibition(server=server, schedule=schedule, due=due, turn=old.turn if old else 0)
        )

    await arena.db.write(write)


async def claim(arena: Arena, now: datetime) -> list[Exhibition]:
    """The exhibitions to open now. Their schedules move on first, so no restart opens one again."""

    def write(tx: Tx) -> list[Exhibition]:
        claimed = []
        while (each := exhibitions.soonest(tx)) and each.due <= now:
            period = _period(each.schedule)
            late = (now - each.due) % period
            in_time = late <= LATEST
            moved = {"due": now - late + period, "turn": each.turn + in_time}
            exhibitions.save(tx, each.model_copy(update=moved | {"trouble": None if in_time else MISSED}))
            claimed += [each] * in_time
        return claimed

    return await arena.db.write(write)


def _period(schedule: Schedule) -> timedelta:
    return timedelta(hours=schedule.every_hours)
