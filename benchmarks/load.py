"""One `bluffhouse serve` process with 200 live games in 200 channels, and 50 clicks a second. For Linux.

Discord is the loopback server of tests/loopback, which enforces the documented limits and adds no network
delay. Models are in a third process, play random legal moves and take 2 s a call. benchmarks/crowd.py says
who plays what: all three games, four in five with people, and spectators who call and peek. A game that ends
is followed by another. Games open over the first minute; the figures are from the two minutes after that.

Times run from Discord sending a click to Discord getting the answer, so they include this process's delays.
  first answer   any answer, a deferral too
  useful answer  the first that shows the member something: words, a form, a redrawn panel
  picture        the first with a file, where one came with the useful answer or as the edit straight after
  clock          a match's clock stands still while its thread catches up. This is the share of real time
                 that it ran. Some loss is meant, as reading time: compare with `--games 20 --clicks 5`
  line           from a person sending a line in Bot Among Us to its post in the thread

It exits with 1 on a missed target. Raise --games or --clicks to find what one process can hold.
"""

import argparse
import asyncio
import gc
import json
import os
import re
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.crowd import Crowd, kind_of
from benchmarks.headless import model_server
from benchmarks.processes import cpu_so_far, megabytes
from tests.loopback.rig import Rig, open_rig
from tests.loopback.world import Interaction

FIRST_ANSWER_MS, MOST_MEGABYTES = 100, 400
MODEL_SECONDS, OPENING_SECONDS, SETTLING_SECONDS = 2, 60, 5
_LINE = re.compile(r"zq\d+x")
_FREE = {"answer", "follow_up", "get_reply", "edit_reply", "delete_reply"}


def percentile(values: Iterable[float], share: float) -> float:
    ordered = sorted(values)
    return ordered[min(int(share * len(ordered)), len(ordered) - 1)] if ordered else float("nan")


def _spread(seconds: Sequence[float]) -> str:
    return "".join(f"{1000 * percentile(seconds, at):8.0f}" for at in (0.5, 0.99)) if seconds else " " * 16


def _first(it: Interaction) -> float:
    return float("inf") if it.waited is None else it.waited


def _picture(it: Interaction) -> float | None:
    """A new panel comes without its map, which is its first edit."""
    soon = it.shown[: 2 if kind_of(it) == "My role" else 1]
    return next((seconds for seconds, file in soon if file), None)


def print_clicks(clicks: Sequence[Interaction]) -> None:
    kinds = defaultdict(list)
    for it in clicks:
        kinds[kind_of(it)].append(it)
    print(f"{'Milliseconds':27}{'first answer':>16}{'useful answer':>16}{'picture':>16}")
    print(f"{'':20}{'clicks':>7}" + f"{'p50':>8}{'p99':>8}" * 3)
    for kind, some in (*sorted(kinds.items()), ("All", clicks)):
        useful = [it.shown[0][0] for it in some if it.shown]
        pictures = [seconds for it in some if (seconds := _picture(it))]
        print(f"{kind:20}{len(some):7}" + "".join(map(_spread, (list(map(_first, some)), useful, pictures))))


def print_pace(rig: Rig, clicks: Sequence[Interaction], since: float) -> None:
    """Each match's clock is read from its last stored move, against the time at which that was seen."""
    posted = {
        line: message.at
        for channel in rig.discord.channels.values()
        for message in channel.messages
        for line in _LINE.findall(message.content)
    }
    said = (
        (it, _LINE.search(json.dumps(it.data))) for it in clicks if ":say" in it.data.get("custom_id", "")
    )
    waits = [posted[line[0]] - it.at for it, line in said if line and line[0] in posted]
    print(
        f"A line reaches the thread in {percentile(waits, 0.5):.2f} s (p99 {percentile(waits, 0.99):.2f} s)."
    )


class Clocks:
    """Watches the stored moves, to see how much of real time each match's clock has run for."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._seen: defaultdict[tuple[str, int], list[tuple[float, float]]] = defaultdict(list)

    def look(self) -> None:
        last = "SELECT step ->> 'at' FROM steps WHERE match = number ORDER BY position DESC LIMIT 1"
        rows = self._rig.query(
            f"SELECT game, private, number, ({last}) FROM matches WHERE status = 'running'"
        )
        for game, people, number, at in rows:
            seen = self._seen[f"{game} {'with' if people else 'without'} people", number]
            if at is not None and not (seen and seen[-1][1] == at):
                seen.append((time.monotonic(), at))

    def print(self) -> None:
        spans = defaultdict(list)
        for (kind, _), seen in self._seen.items():
            if len(seen) > 2:  # The first was not seen as it happened.
                spans[kind].append((seen[-1][0] - seen[1][0], seen[-1][1] - seen[1][1]))
        for kind, some in sorted(spans.items()):
            real, ran = map(sum, zip(*some, strict=True))
            print(f"The clock of {kind} ran for {ran / real:.0%} of real time.")


async def measure(rig: Rig, crowd: Crowd, seconds: float, rate: float) -> list[str]:
    """Print the figures, and give the targets that were missed."""
    discord, pid, clocks, live = rig.discord, rig.bot.pid, Clocks(rig), []
    discord.calls.clear()
    began, cpu, own_cpu = time.time(), cpu_so_far(pid), time.process_time()
    while time.time() < began + seconds:
        live.append(crowd.live)
        await asyncio.to_thread(clocks.look)
        await asyncio.sleep(1)
    seconds, calls = time.time() - began, discord.calls.copy()
    cpu, own_cpu = cpu_so_far(pid) - cpu, time.process_time() - own_cpu
    clicks = [it for it in discord.interactions.values() if it.at >= began]
    await asyncio.sleep(SETTLING_SECONDS)

    print(f"{mean(live):.0f} live games on average, and {len(clicks) / seconds:.1f} clicks a second.\n")
    print_clicks(clicks)
    print()
    clocks.print()
    print_pace(rig, clicks, began)
    free, spoken = sum(calls[route] for route in _FREE), calls["speak"]
    print(
        f"\nRequests a second: {(calls.total() - free - spoken) / seconds:.1f} of 50 with the bot's token, "
        f"{spoken / seconds:.1f} of 50 by webhook, {free / seconds:.1f} for interactions, which are free."
    )
    peak, slow = megabytes(pid, peak=True), 1000 * percentile(map(_first, clicks), 0.99)
    print(f"The bot used {cpu / seconds:.0%} of a core, and {peak:.0f} MB at most.", end=" ")
    print(f"This process used {own_cpu / seconds:.0%}; the load average is {os.getloadavg()[0]:.1f}.")
    endings = [words for some in crowd.finished.values() for words in some]
    early, errors = [words for words in endings if "game over" not in words], rig.bot.errors()
    print(f"{len(endings)} games ended. 429s: {discord.limits.refused.total()}.")
    checks = {
        f"First answers took {slow:.0f} ms at p99, over {FIRST_ANSWER_MS}.": slow > FIRST_ANSWER_MS,
        f"{discord.unanswered} clicks had no answer within 3 s.": discord.unanswered,
        f"Limits were broken: {dict(discord.limits.refused)}.": discord.limits.refused,
        f"Memory reached {peak:.0f} MB, over {MOST_MEGABYTES}.": peak > MOST_MEGABYTES,
        f"{len(early)} games closed early: {early[:1]}": early,
        f"The log has {len(errors)} errors: {''.join(errors[:1])}": errors,
        "Under 95% of the games were live.": mean(live) < 0.95 * len(crowd.rooms),
        "Under 95% of the clicks were sent.": len(clicks) < 0.95 * rate * seconds,
    }
    return [words for words, missed in checks.items() if missed]


async def run(folder: Path, models: str, args: argparse.Namespace) -> list[str]:
    async with open_rig(folder, settings={"PROVIDER__LOCAL__URL": models}) as rig:
        rig.discord.gateway.split(args.shards)
        crowd = Crowd(rig, args.games)
        await rig.bot.start()
        print(f"The bot is process {rig.bot.pid}, with {args.shards} shards.", flush=True)
        async with asyncio.TaskGroup() as tasks:
            playing = tasks.create_task(crowd.run(args.clicks, args.opening))
            await asyncio.sleep(args.opening + SETTLING_SECONDS)
            missed = await measure(rig, crowd, args.seconds, args.clicks)
            playing.cancel()
        return missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--clicks", type=float, default=50, help="A second.")
    parser.add_argument("--seconds", type=float, default=120, help="How long to measure for.")
    parser.add_argument(
        "--opening", type=float, default=OPENING_SECONDS, help="Seconds to open the games in."
    )
    parser.add_argument("--shards", type=int, default=2)
    args = parser.parse_args()
    gc.disable()  # A pause of this process's would count against the bot.
    with TemporaryDirectory() as folder, model_server(MODEL_SECONDS) as models:
        missed = asyncio.run(run(Path(folder), models, args))
    sys.exit("\n".join(["Missed:", *missed]) if missed else 0)


if __name__ == "__main__":
    main()
