"""Times every slash command and autocomplete of a real `bluffhouse serve`, on a small and a large database.

`python -m benchmarks.big_database FOLDER` makes a large folder. The one given here is left as it is.
The small one has 100 games. Discord and the models are on loopback, so no time includes a network's delay.

Each command runs once, in a new process, so its time includes whatever it loads or draws for the first time.
  first      from Discord sending the interaction to its first answer, a deferral too
  full       to the answer with the words that the step expects
  bystander  meanwhile a spectator of a running game changes their call 20 times a second, which is a write,
             a read and an edit. This is the longest that one waited for the redrawn panel
Each autocomplete is asked with nothing typed, with one letter and with letters that fit nothing: the slowest.

It exits with 1 if a command has no step here, a first answer or an autocomplete takes over 100 ms, or a
bystander waits over 100 ms for a first answer or 250 ms for the panel.
"""

import argparse
import asyncio
import gc
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.big_database import FIELD, copy_database, fill
from bot.arena.arena import Arena
from bot.settings import Settings
from tests.loopback.clock import until
from tests.loopback.members import Member
from tests.loopback.party import Party
from tests.loopback.rig import Rig, open_rig
from tests.loopback.world import Channel, Interaction, Message

FIRST_MS, BYSTANDER_MS = 100, 250
BYSTANDER_GAP, PATIENCE = 0.05, 300
STEPS = """
say text=hello |
stop | Stopped
profile | person
forget | for good
> forget:{me} | forgotten
rules game=spyfall | Spyfall
models add model=local:gamma id=gamma | gamma
models list | price
models edit model=gamma vendor=Lab | gamma
models disable model=gamma | gamma
models enable model=gamma | gamma
models remove model=gamma | gamma
settings | lobby
games | Playing now
leaderboard game=among-us | won
leaderboard game=among-us role=impostor | won
leaderboard game=among-us role=detectives | No calls yet
leaderboard game=among-us method=fit | won
leaderboard game=among-us method=fit | won
profile model={model} | Rating
replay | Result
replay game={game} | Result
> record:map | map
> record:html | browser
> record:json | record
play among-us models=alpha,beta | You're in
leave | left the lobby
play bot-among-us models=alpha,beta | You're in
leave | left the lobby
play spyfall models=alpha,beta | You're in
join | You're in
leave | left the lobby
spectate | Watching
vote choice=Nobody | Watching
tournament start game=among-us games=1000 models=alpha,beta dry_run=True | Dry run
tournament start game=among-us games=1000 models=alpha,beta budget=100.0 | Started
tournament list | among-us
tournament resume | No tournament
tournament cancel id={tournament} | among-us
arena start game=among-us | Started
arena games | completed
arena games status=pending | fits
arena games game=bot-among-us | failed
arena games model={model} | completed
arena show id={game} | Completed
arena spend | The whole bot
arena seasons | current
arena recalculate | Recalculated
arena void id={game} | is void
arena delete id={other} | for good
> delete:one | is gone
arena seasons start=next | next
arena delete all=True | for good
"""
"""A command, or a button of the answer before it by the start of its id; then words that the answer holds.
The first steps are taken from a seat in a game of Bot Among Us."""
_VALUES = {4: int, 5: lambda word: word == "True", 10: float}


@dataclass(frozen=True)
class Timing:
    """In milliseconds."""

    first: float
    full: float | None = None
    bystander_first: float = 0
    bystander: float | None = None


def options_by_command(listed: list[dict[str, Any]], *path: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for each in listed:
        options = each.get("options", [])
        if any(option["type"] <= 2 for option in options):
            yield from options_by_command(options, *path, each["name"])
        else:
            yield " ".join([*path, each["name"]]), {option["name"]: option for option in options}


def command_of(step: str) -> str:
    return " ".join(word for word in step.split() if "=" not in word)


def _milliseconds(seconds: float | None) -> float:
    return float("inf") if seconds is None else 1000 * seconds


class Bystanders:
    def __init__(self, screens: dict[Member, Message]) -> None:
        self.clicks: list[asyncio.Task[Interaction]] = []
        self._screens = screens

    async def run(self) -> None:
        for member, screen in cycle(self._screens.items()):
            self.clicks.append(asyncio.create_task(member.click(screen, screen.controls("call:")[0])))
            await asyncio.sleep(BYSTANDER_GAP)

    async def longest_since(self, count: int) -> tuple[float, float]:
        await asyncio.sleep(2 * BYSTANDER_GAP)
        clicks = await asyncio.gather(*self.clicks[count:])
        await until(lambda: all(it.shown or not it.answer for it in clicks), PATIENCE)
        first = max(_milliseconds(it.waited) for it in clicks)
        return first, max(_milliseconds(it.shown[0].seconds if it.shown else None) for it in clicks)


class Operator:
    def __init__(self, rig: Rig, member: Member, channel: Channel, bystanders: Bystanders) -> None:
        self._rig, self._member, self._channel, self._bystanders = rig, member, channel, bystanders
        self.commands = dict(options_by_command(rig.discord.commands))
        early = rig.query("SELECT id FROM matches WHERE rated ORDER BY number LIMIT 2")
        self._names = {"game": early[0][0], "other": early[1][0], "model": FIELD[0], "me": member.id}

    async def take(self, step: str, expected: str) -> Timing:
        count = len(self._bystanders.clicks)
        it = await self._send(step.format(**self._names))

        def words() -> str:
            return (it.replies[-1] if it.replies else it.original).text if it.shown else ""

        # Only a deletion says something before it has finished.
        await until(lambda: it.shown and "Deleting" not in words(), PATIENCE, 0.005)
        assert expected.casefold() in words().casefold(), f"{step}: {words()}"
        if found := re.search(r"Started tournament `(\w+)`", words()):
            self._names["tournament"] = found[1]
        if not step.startswith(">"):
            self._answer = it.original
        waits = await self._bystanders.longest_since(count)
        return Timing(_milliseconds(it.waited), 1000 * it.shown[-1].seconds, *waits)

    async def suggest(self, command: str, option: str) -> Timing:
        ask, waits = self._member.slash, []
        for typed in ("", "a", "zzzz"):
            waits.append((await ask(self._channel, command, typing=option, **{option: typed})).waited)
        return Timing(max(map(_milliseconds, waits)))

    async def _send(self, step: str) -> Interaction:
        if step.startswith(">"):
            return await self._member.click(self._answer, self._answer.controls(step[2:])[0])
        command, pairs = command_of(step), (word.split("=") for word in step.split() if "=" in word)
        options = self.commands[command]
        given = {name: _VALUES.get(options[name]["type"], str)(value) for name, value in pairs}
        return await self._member.slash(self._channel, command, **given)


async def seat_bystanders(rig: Rig, channel: Channel) -> Bystanders:
    """At a game whose one person never moves, so that it outlasts the steps."""
    party = Party(channel, "spyfall", [rig.member(channel.guild)], models="house-easy")
    await party.open()
    opening, screens = (await until(lambda: party.thread.messages))[0], {}
    for member in (rig.member(channel.guild) for _ in range(40)):
        await (it := await member.click(opening, "Spectate")).reply()
        screens[member] = it.replies[0]
    return Bystanders(screens)


async def time_everything(folder: Path, source: Path | None) -> list[tuple[str, Timing]]:
    data = folder / "data"
    copy_database(source, data)
    async with Arena.open(Settings(data_dir=data)) as arena:
        await fill(arena, 100)
    async with open_rig(folder) as rig:
        guild, rig.models.delay = rig.discord.add_guild(channels=2), 0.2
        member = rig.member(guild)
        rig.discord.admins.add(member.id)
        rig.bot.settings["OPERATOR_IDS"] = str(member.id)
        await rig.configure(guild, type_seconds=600, tap_seconds=600)
        await rig.bot.start()
        bystanders = await seat_bystanders(rig, guild.channels[1])
        operator, timings = Operator(rig, member, guild.channels[0], bystanders), []
        for command, options in operator.commands.items():
            for name in (name for name, option in options.items() if option.get("autocomplete")):
                timings.append((f"{command} {name}=…", await operator.suggest(command, name)))
        steps = [[part.strip() for part in line.split("|")] for line in STEPS.strip().splitlines()]
        untimed = operator.commands.keys() - {command_of(step) for step, _ in steps}
        assert not untimed, f"No step times {untimed}."
        guests = (rig.member(guild) for _ in range(2))
        await (chat := Party(guild.channels[0], "bot-among-us", [member, *guests], models="alpha")).open()
        await until(lambda: any(post.controls("move:") for post in chat.thread.messages))
        clicking = asyncio.create_task(bystanders.run())
        timings += [(step, await operator.take(step, expected)) for step, expected in steps]
        clicking.cancel()
        assert not rig.bot.errors(), rig.bot.errors()
        return timings


def _cells(timing: Timing) -> str:
    figures = timing.first, timing.full, timing.bystander
    return "".join(" " * 10 if each is None else f"{each:10.0f}" for each in figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    runs, missed = [], []
    gc.disable()  # A pause of this process's would count against the bot.
    for source in (None, parser.parse_args().folder):
        with TemporaryDirectory() as folder:
            runs.append(asyncio.run(time_everything(Path(folder), source)))
    print(f"{'Milliseconds':48}{'Small database':>30}{'Large database':>30}")
    print(" " * 48 + f"{'first':>10}{'full':>10}{'bystander':>10}" * 2)
    for (step, small), (_, large) in zip(*runs, strict=True):
        label = re.sub(r" (models|games|budget)=\w\S*", "", step)
        print(f"{label:48}{_cells(small)}{_cells(large)}".rstrip())
        for each in (small, large):
            if max(each.first, each.bystander_first) > FIRST_MS or (each.bystander or 0) > BYSTANDER_MS:
                missed.append(f"{step}: {each}")
    sys.exit("\n".join(["Missed:", *missed]) if missed else 0)


if __name__ == "__main__":
    main()
