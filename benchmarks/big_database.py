"""Fills a data folder with rated Among Us matches, then times its boards and a recalculation.

The matches are copies of a few that house players really played, dealt out to 20 competitors at random.
Only those few have events. Run it again on the same folder to time it without filling it.
"""

import argparse
import asyncio
import shutil
from collections.abc import Awaitable, Sequence
from functools import partial
from pathlib import Path
from random import Random
from time import perf_counter, process_time

from benchmarks.targets import hold
from bot.arena import boards, recalculation, results, starting, upkeep
from bot.arena.arena import DATABASE_FILE, Arena
from bot.arena.boards import Method
from bot.arena.starting import MatchRequest
from bot.providers.spec import ModelSpec
from bot.settings import Settings
from storage import competitors, matches
from storage.competitors import Competitor, Kind
from storage.database import Tx
from storage.matches import MatchRecord

GAME = "among-us"
FIELD = [f"model-{number:02}" for number in range(20)]
HOUSE = ("house-easy", "house-medium", "house-hard")


async def play(arena: Arena) -> MatchRecord:
    return await (await starting.start(arena, MatchRequest(game=GAME, models=HOUSE))).run()


async def fill(arena: Arena, games: int) -> None:
    def copy(tx: Tx, samples: Sequence[MatchRecord], count: int) -> None:
        for name in FIELD:
            spec = ModelSpec(provider="none", model=name).model_dump(mode="json")
            competitors.save(tx, Competitor(id=name, kind=Kind.MODEL, name=name, spec=spec))
        for _ in range(count):
            sample = rng.choice(samples)
            usage = {"calls": 12, "usd": rng.random() / 50, "tokens": 30_000, "unpriced_tokens": 0}
            seats = [
                seat.model_copy(update={"competitor": name, "tallies": seat.tallies | usage})
                for seat, name in zip(sample.seats, rng.sample(FIELD, len(sample.seats)), strict=True)
            ]
            record = sample.model_copy(update={"id": starting.new_id(), "seats": seats})
            results.rate(tx, record)
            matches.add(tx, record)

    rng = Random(0)
    if (missing := games - await arena.db.read(matches.newest_number)) > 0:
        samples = [await play(arena) for _ in range(min(missing, 20))]
        for done in range(len(samples), missing, 1000):
            await arena.db.write(partial(copy, samples=samples, count=min(1000, missing - done)))


def copy_database(source: Path | None, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for file in source.glob(f"{DATABASE_FILE}*") if source else ():
        shutil.copy(file, folder)


async def timed(label: str, work: Awaitable[object], arena: Arena | None = None) -> float:
    """With an arena, also times a write every 20 ms meanwhile, as a live game's move would wait."""
    wall, cpu, task, waits = perf_counter(), process_time(), asyncio.ensure_future(work), []
    while arena and not task.done():
        asked = perf_counter()
        await asyncio.sleep(0.02)
        await arena.db.write(lambda tx: tx.execute("UPDATE seasons SET current = current").rowcount)
        waits.append(perf_counter() - asked - 0.02)
    await task
    seconds = perf_counter() - wall
    line = f"{label:28}{seconds:8.3f} s ({process_time() - cpu:.3f} s CPU)"
    print(line + (f"; a write meanwhile waits {max(waits) * 1000:.0f} ms at most" if waits else ""))
    return seconds


async def main(folder: Path, games: int) -> None:
    async with Arena.open(Settings(data_dir=folder)) as arena:
        await fill(arena, games)
        await play(arena)
        board = await timed("Board", boards.leaderboard(arena, GAME))
        await timed("Fit, after a new result", boards.leaderboard(arena, GAME, method=Method.FIT), arena)
        await timed("Fit, again", boards.leaderboard(arena, GAME, method=Method.FIT))
        recount = await timed("Recalculation", recalculation.recalculate(arena), arena)
        early = await arena.db.read(
            lambda tx: tx.execute("SELECT id FROM matches WHERE rated AND number > 20").fetchone()
        )
        await timed("Voiding an early match", upkeep.void(arena, early[0]), arena)
    hold({"a board in 100 ms": board <= 0.1, "a recalculation in 12 s": recount <= 12})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=int, default=100_000)
    args = parser.parse_args()
    asyncio.run(main(args.folder, args.games))
