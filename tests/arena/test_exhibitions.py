import asyncio
from datetime import UTC, datetime, time, timedelta

from bot.arena.exhibitions import book, claim
from storage import exhibitions
from storage.exhibitions import Schedule
from tests.arena.arenas import open_arena

NOON, HOUR = datetime(2030, 1, 1, 12, tzinfo=UTC), timedelta(hours=1)
WEEKLY = Schedule(games=("spyfall",), channel=1, every_hours=168)


async def due(arena):
    return (await arena.db.read(lambda tx: exhibitions.find(tx, "here"))).due


async def test_two_processes_claim_a_game_once_between_them(tmp_path):
    async with open_arena(tmp_path) as one, open_arena(tmp_path) as other:
        await book(one, "here", WEEKLY, None, NOON)
        assert sorted(map(len, await asyncio.gather(claim(one, NOON), claim(other, NOON)))) == [0, 1]


async def test_a_time_already_past_means_tomorrow_and_lateness_does_not_shift_it(tmp_path):
    async with open_arena(tmp_path) as arena:
        await book(arena, "here", WEEKLY, time(11), NOON)
        assert await claim(arena, NOON + 22 * HOUR) == []
        assert len(await claim(arena, NOON + 23.2 * HOUR)) == 1
        assert await due(arena) == NOON + (23 + 168) * HOUR


async def test_changing_a_weekly_schedules_games_keeps_its_day(tmp_path):
    async with open_arena(tmp_path) as arena:
        await book(arena, "here", WEEKLY, None, NOON + timedelta(seconds=20))
        await claim(arena, NOON + HOUR / 60)
        before = await due(arena)
        await book(arena, "here", WEEKLY.model_copy(update={"games": ("among-us",)}), time(12), NOON + HOUR)
        assert await due(arena) == before
        await book(arena, "here", WEEKLY.model_copy(update={"every_hours": 24}), time(12), NOON + HOUR)
        assert await due(arena) == NOON + 24 * HOUR
