"""Times a report on a large database, with its peak memory and what a live game's move would wait."""

import argparse
import asyncio
import resource
from pathlib import Path

from benchmarks.big_database import fill, timed
from bot.arena.arena import Arena
from bot.arena.reporting import write_report
from bot.settings import Settings


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


async def main(folder: Path, games: int) -> None:
    async with Arena.open(Settings(data_dir=folder)) as arena:
        await fill(arena, games)
        before = peak_megabytes()
        await timed("Report", write_report(arena, folder / "report"), arena)
        print(f"Peak memory: {before:.0f} MB before, {peak_megabytes():.0f} MB after")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=int, default=20_000)
    args = parser.parse_args()
    asyncio.run(main(args.folder, args.games))
