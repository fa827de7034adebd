"""Does the bot keep its promises through crashes and outages? Exits with 1 if it breaks any. For Linux.

python -m benchmarks.faults [kills] [stop] [failures] [losses] [--kills N] [--games N] [--seed N]

A real `bluffhouse serve` process plays against the Discord and the models of `tests/loopback`.
"""

import argparse
import asyncio
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.faults import crashes, outages
from tests.faults.crowd import FULL_GAMES
from tests.faults.promises import Findings
from tests.loopback.rig import Rig

SMALL_DISK_BYTES = 200_000_000


@contextmanager
def fill_for_real(rig: Rig) -> Iterator[None]:
    ballast = rig.data / "ballast"
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        while file.write(bytes(4096)):
            pass
    try:
        yield
    finally:
        ballast.unlink()


async def stop(folder: Path, _: argparse.Namespace) -> Findings:
    found = await crashes.terminate_while_hanging(folder, games=20)
    found.require(found.figures["seconds to stop"] <= crashes.STOP_SECONDS, "It took too long to stop.")
    return found


async def kills(folder: Path, given: argparse.Namespace) -> Findings:
    return await crashes.kill_at_random(folder, FULL_GAMES, given.kills, speed=15, gap=30, seed=given.seed)


async def failures(folder: Path, given: argparse.Namespace) -> Findings:
    return await outages.fail_at_random(
        folder, FULL_GAMES * 2, given.games, speed=20, patience=3600, seed=given.seed
    )


async def losses(folder: Path, _: argparse.Namespace) -> Findings:
    # With TMPDIR on a small file system of its own, the disk is really filled.
    fill = fill_for_real if shutil.disk_usage(folder).total <= SMALL_DISK_BYTES else None
    return await outages.take_things_away(folder, FULL_GAMES[:3], speed=10, fill_disk=fill)


RUNS = {run.__name__: run for run in (kills, stop, failures, losses)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runs", nargs="*", help=f"any of {', '.join(RUNS)}; by default, all")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--games", type=int, default=60, help="how many to play with failing calls")
    parser.add_argument("--seed", type=int, default=0)
    given, status = parser.parse_args(), 0
    if unknown := set(given.runs) - RUNS.keys():
        parser.error(f"there is no run called {unknown.pop()}")
    for name in given.runs or RUNS:
        folder, began = Path(tempfile.mkdtemp(prefix="faults-")), time.monotonic()
        found = asyncio.run(RUNS[name](folder, given))
        print(f"{name}, in {time.monotonic() - began:.0f} s")
        for what, figure in sorted(found.figures.items()):
            print(f"  {figure:>7,}  {what}")
        for complaint in found.broken:
            print(f"  BROKEN: {complaint}")
        if found.broken:
            print(f"  The log and the database are in {folder}.")
            status = 1
        else:
            shutil.rmtree(folder)
        sys.stdout.flush()
    return status


if __name__ == "__main__":
    sys.exit(main())
