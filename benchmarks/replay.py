"""How long a replay's page and a profile take, in CPU time, on short and long records."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from bot.arena import cards, profiles, records
from bot.arena.arena import Arena
from bot.arena.replay_page import replay_page
from bot.chat.replay import Address, Replays
from bot.pictures.profile import profile
from storage.database import Tx
from storage.matches import Viewer
from tests.arena import stored
from tests.arena.arenas import open_arena, play

GAMES, BATCH, MODELS = 100_000, 1000, 20
MOST_SLOWDOWN, PROFILE_MS = 1.5, 1000
COPIED = {
    "matches": {
        "number": "number + :shift",
        "id": "id || '-' || :shift",
        "result_order": "result_order + :shift",
    },
    "seats": {"match": "match + :shift"},
}


async def timed(work: Callable[[], Awaitable[object]], times: int) -> float:
    """The median, in milliseconds."""
    taken = []
    for _ in range(times):
        start = time.process_time()
        await work()
        taken.append(1000 * (time.process_time() - start))
    return median(taken)


async def paging(arena: Arena, count: int) -> float:
    events = [
        (stored.said if number % 2 else stored.thought)(
            "Red", "Some words. " * 10, chapter=f"Round {number // 20}"
        )
        for number in range(count)
    ]
    record = await stored.store(arena, f"of-{count}", events=events)
    turn = partial(Replays(arena).screen, Viewer(), Address(record.id, place=count // 2))
    first, later = await timed(turn, 1), await timed(turn, 301)
    print(f"Replay of {count:,} events: {first:.1f} ms to open, then {later:.2f} ms a page")
    return later


async def web_page(arena: Arena, game: str) -> None:
    result, events = await records.replay(arena, Viewer(), (await play(arena, game, seed=3)).id)
    make = partial(replay_page, arena.game(game), result, events)
    taken = await timed(lambda: asyncio.to_thread(make), 3)
    print(f"Web page of {game}, {len(events)} events: {taken:.0f} ms, {len(make().encode()) / 1e6:.2f} MB")


def fill(arena: Arena, tx: Tx) -> None:
    """One model is in every game, one is in few, and the rest share the other seats."""
    rng, field = Random(1), [stored.model(f"model-{number}") for number in range(MODELS)]
    before = tx.execute("SELECT max(number) FROM matches").fetchone()[0]
    for number in range(BATCH):
        guest = [stored.model("guest")] * (number == 0)
        table = [field[0], *guest, *rng.sample(field[1:], 5 - len(guest))]
        rng.shuffle(table)
        stored.write(
            tx, arena.game("spyfall"), f"m{number}", table[0], table[1:], hider_wins=rng.random() < 0.4
        )
    # Rating them all would take minutes, so the rest are copies.
    for table, moved in COPIED.items():
        columns = [column["name"] for column in tx.execute(f"PRAGMA table_info({table})")]
        tx.executemany(
            f"INSERT INTO {table} SELECT {', '.join(moved.get(each, each) for each in columns)} "
            f"FROM {table} WHERE {columns[0]} BETWEEN {before + 1} AND {before + BATCH}",
            [{"shift": shift} for shift in range(BATCH, GAMES, BATCH)],
        )


async def career(arena: Arena, competitor: str) -> float:
    async def show() -> profiles.Profile:
        found = await profiles.profile(arena, competitor, server=None)
        profile(cards.career(found))
        return found

    games, taken = len((await show()).history), await timed(show, 3)
    print(f"Profile of {games:,} games among {GAMES:,}, with its picture: {taken:.0f} ms")
    return taken


async def main() -> bool:
    with TemporaryDirectory() as folder:
        async with open_arena(Path(folder)) as arena:
            short, long = await paging(arena, 200), await paging(arena, 5000)
            for game in arena.games:
                await web_page(arena, game)
            await arena.db.write(partial(fill, arena))
            slowest = max([await career(arena, each) for each in ("guest", "model-1", "model-0")])
    return long <= MOST_SLOWDOWN * short and slowest <= PROFILE_MS


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main()) else "A target was missed.")
