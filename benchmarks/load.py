"""One `bluffhouse serve` process with 200 live games in 200 channels, and 50 clicks a second. For Linux.

Discord is the loopback server of tests/loopback, which enforces the documented limits and adds no network
delay. Models are in a third process, play random legal moves and take 2 s a call. benchmarks/crowd.py says
who plays what: all three games, four in five with people, and spectators who call and peek. A game that ends
is followed by another. Games open over the first minute; the figures are from the two minutes after that.

Times run from Discord sending a click to Discord getting the answer, so they include this process's delays.
  first answer   any answer, a deferral too
  useful answer  the first that shows the member something: words, a form, a redrawn panel
  picture        the map or film that belongs to the useful answer, where there is one
  clock          a match's clock stands still while its thread catches up. This is the share of real time
                 that it ran. Some loss is meant, as reading time: compare with `--games 20 --clicks 5`
  line           from a person sending a line in Bot Among Us to its post in the thread

It exits with 1 on a missed target. Raise --games or --clicks to find what one process can hold. With
--recalculate, it all runs on a copy of that data folder, whose ratings are worked out again without a pause.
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

from benchmarks.big_database import copy_database
from benchmarks.crowd import Crowd, kind_of
from benchmarks.headless import model_server
from benchmarks.processes import cpu_so_far, megabytes
from tests.loopback.members import Member
from tests.loopback.rig import Rig, open_rig
from tests.loopback.world import Interaction

FIRST_ANSWER_MS, MOST_MEGABYTES = 100, 400
MODEL_SECONDS, OPENING_SECONDS, SETTLING_SECONDS = 2, 60, 5
_LINE = re.compile(r"zq\d+x")
_RUNNING = """
SELECT game, private, thread,
    (SELECT step ->> 'at' FROM steps WHERE steps.match = number ORDER BY position DESC LIMIT 1)
FROM matches JOIN threads ON threads.match = id WHERE status = 'running'
"""
_FREE = {"answer", "follow_up", "get_reply", "edit_reply", "delete_reply"}


def percentile(values: Iterable[float], share: float) -> float:
    ordered = sorted(values)
    return ordered[min(int(share * len(ordered)), len(ordered) - 1)] if ordered else float("nan")


def _spread(seconds: Sequence[float]) -> str:
    return "".join(f"{1000 * percentile(seconds, at):8.0f}" for at in (0.5, 0.99)) if seconds else " " * 16


def _first(it: Interaction) -> float:
    return float("inf") if it.waited is None else it.waited


def _picture(it: Interaction) -> float | None:
    """A new panel comes without its map, which follows in an edit that changes no words."""
    soon = (each for each in it.shown[:2] if each.fields == it.shown[0].fields)
    return next((each.seconds for each in soon if each.has_file), None)


def print_clicks(clicks: Sequence[Interaction]) -> None:
    kinds = defaultdict(list)
    for it in clicks:
        kinds[kind_of(it)].append(it)
    print(f"{'Milliseconds':27}{'first answer':>16}{'useful answer':>16}{'picture':>16}")
    print(f"{'':20}{'clicks':>7}" + f"{'p50':>8}{'p99':>8}" * 3)
    for kind, some in (*sorted(kinds.items()), ("All", clicks)):
        useful = [it.shown[0].seconds for it in some if it.shown]
        pictures = [seconds for it in some if (seconds := _picture(it))]
        print(f"{kind:20}{len(some):7}" + "".join(map(_spread, (list(map(_first, some)), useful, pictures))))


def print_lines(rig: Rig, crowd: Crowd, clicks: Sequence[Interaction]) -> None:
    spoken = (each for channel in rig.discord.channels.values() for each in channel.messages if each.persona)
    posted = {line: message.at for message in spoken for line in _LINE.findall(message.content)}
    chats = {room.channel for room in crowd.rooms if room.game == "bot-among-us"}
    said = ((it, _LINE.search(json.dumps(it.data))) for it in clicks if it.channel.top in chats)
    waits = [posted[line[0]] - it.at for it, line in said if line and line[0] in posted]
    middle, slow = percentile(waits, 0.5), percentile(waits, 0.99)
    print(f"A person's line reaches the thread in {middle:.2f} s (p99 {slow:.2f} s).")


class Pace:
    """Looks at the running matches once a second, to see how far their clocks and threads get."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._stamps: defaultdict[tuple[str, int], list[tuple[float, float]]] = defaultdict(list)
        self._posts: defaultdict[tuple[str, int], list[tuple[float, int]]] = defaultdict(list)

    def look(self) -> None:
        for game, people, thread, at in self._rig.query(_RUNNING):
            key, now = (f"{game}, {'with' if people else 'no'} people", thread), time.monotonic()
            self._posts[key].append((now, len(self._rig.discord.channels[thread].messages)))
            if people and at is not None and at not in (each for _, each in self._stamps[key][-1:]):
                self._stamps[key].append((now, at))

    def print(self) -> None:
        print(f"{'Pace':27}{'posts a minute':>16}{'clock':>16}")
        for kind in sorted({kind for kind, _ in self._posts}):
            posts = _rate(seen for (each, _), seen in self._posts.items() if each == kind)
            # The first stamp was not seen as it was made.
            clock = _rate(seen[1:] for (each, _), seen in self._stamps.items() if each == kind)
            print(f"{kind:27}{60 * posts:16.1f}" + (f"{clock:16.0%}" if clock else ""))


def _rate(series: Iterable[Sequence[tuple[float, float]]]) -> float:
    spans = [(each[-1][0] - each[0][0], each[-1][1] - each[0][1]) for each in series if len(each) > 1]
    return sum(gain for _, gain in spans) / sum(seconds for seconds, _ in spans) if spans else 0


async def measure(rig: Rig, crowd: Crowd, seconds: float, rate: float) -> list[str]:
    """Print the figures, and give the targets that were missed."""
    discord, pid, pace, live = rig.discord, rig.bot.pid, Pace(rig), []
    discord.calls.clear()
    held = megabytes(pid)
    began, cpu, own_cpu = time.time(), cpu_so_far(pid), time.process_time()
    while time.time() < began + seconds:
        live.append(crowd.live)
        await asyncio.to_thread(pace.look)
        await asyncio.sleep(1)
    seconds, calls = time.time() - began, discord.calls.copy()
    cpu, own_cpu = cpu_so_far(pid) - cpu, time.process_time() - own_cpu
    clicks = [it for it in discord.interactions.values() if it.at >= began]
    await asyncio.sleep(SETTLING_SECONDS)

    print(f"{mean(live):.0f} live games on average, and {len(clicks) / seconds:.1f} clicks a second.\n")
    print_clicks(clicks)
    print(f"The slowest first answer took {1000 * max(map(_first, clicks)):.0f} ms.\n")
    pace.print()
    print_lines(rig, crowd, clicks)
    free, spoken = sum(calls[route] for route in _FREE), calls["speak"]
    print(
        f"\nRequests a second: {(calls.total() - free - spoken) / seconds:.1f} of 50 with the bot's token, "
        f"{spoken / seconds:.1f} of 50 by webhook, {free / seconds:.1f} for interactions, which are free."
    )
    peak, slow = megabytes(pid, peak=True), 1000 * percentile(map(_first, clicks), 0.99)
    print(
        f"The bot used {cpu / seconds:.0%} of a core, and {peak:.0f} MB at most ({held:.0f} at first).",
        end=" ",
    )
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


async def keep_recalculating(rig: Rig, operator: Member) -> None:
    while True:
        it = await operator.slash(operator.guild.channels[0], "arena recalculate")
        print(await it.reply(600), f"It took {time.perf_counter() - it.sent:.0f} s.", flush=True)


async def run(folder: Path, models: str, args: argparse.Namespace) -> list[str]:
    copy_database(args.recalculate, folder / "data")
    async with open_rig(folder, settings={"PROVIDER__LOCAL__URL": models}) as rig:
        rig.discord.gateway.split(args.shards)
        crowd = Crowd(rig, args.games)
        operator = rig.member(rig.discord.guilds[0])
        rig.bot.settings["OPERATOR_IDS"] = str(operator.id)
        await rig.bot.start()
        print(f"The bot is process {rig.bot.pid}, with {args.shards} shards.", flush=True)
        async with asyncio.TaskGroup() as tasks:
            running = [tasks.create_task(crowd.run(args.clicks, args.opening))]
            await asyncio.sleep(args.opening + SETTLING_SECONDS)
            if args.recalculate:
                running.append(tasks.create_task(keep_recalculating(rig, operator)))
            missed = await measure(rig, crowd, args.seconds, args.clicks)
            for task in running:
                task.cancel()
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
    parser.add_argument("--recalculate", type=Path, metavar="FOLDER", help="A large data folder.")
    args = parser.parse_args()
    gc.disable()  # A pause of this process's would count against the bot.
    with TemporaryDirectory() as folder, model_server(MODEL_SECONDS) as models:
        missed = asyncio.run(run(Path(folder), models, args))
    sys.exit("\n".join(["Missed:", *missed]) if missed else 0)


if __name__ == "__main__":
    main()
