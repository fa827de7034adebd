"""Members of many servers, who keep one game going in each channel and click at a set rate."""

import asyncio
from collections import defaultdict
from collections.abc import Coroutine
from itertools import cycle
from typing import Any

from tests.loopback.members import Member
from tests.loopback.party import Party
from tests.loopback.rig import Rig
from tests.loopback.world import Channel, Interaction, Message

CHANNELS_A_SERVER = 4
TABLES = (
    *(("among-us", people) for people in (3, 1, 5, 0)),
    *(("spyfall", people) for people in (4, 2, 0)),
    *(("bot-among-us", people) for people in (4, 3, 5)),
)
"""Each game with its count of people, dealt out to the channels in turn. Models take the other seats."""
SPECTATORS = 3
SPECTATORS_WEIGHT = 0.8
"""A game's spectators together click this often, beside 1 for each person who plays."""


class Room:
    """A channel, and those who play and watch there."""

    def __init__(self, rig: Rig, channel: Channel, game: str, people: int) -> None:
        self.channel, self.game, self.people = channel, game, people
        self.party: Party | None = None
        self.spectators = [rig.member(channel.guild) for _ in range(SPECTATORS)]
        self.screens: dict[Member, Message] = {}

    @property
    def is_live(self) -> bool:
        return bool(self.party and self.party.thread.messages and not self.party.over)


class Crowd:
    """Clicks come at random instants, whether or not earlier ones have been answered."""

    def __init__(self, rig: Rig, games: int) -> None:
        self._rig, self._rng = rig, rig.rng
        sizes = (min(CHANNELS_A_SERVER, games - done) for done in range(0, games, CHANNELS_A_SERVER))
        channels = [channel for size in sizes for channel in rig.discord.add_guild(size).channels]
        self.rooms = [Room(rig, channel, *table) for channel, table in zip(channels, cycle(TABLES))]
        self.finished: defaultdict[str, list[str]] = defaultdict(list)
        """The closing words of each game that has ended."""
        self._busy: set[Member] = set()

    @property
    def live(self) -> int:
        return sum(room.is_live for room in self.rooms)

    async def run(self, clicks: float, opening_seconds: float) -> None:
        """Until cancelled. Games open evenly over those seconds, and the clicks grow with them."""
        async with asyncio.TaskGroup() as self._tasks:
            for number, room in enumerate(self.rooms):
                self._spawn(self._keep_playing(room, opening_seconds * number / len(self.rooms)))
            clock, due = asyncio.get_running_loop().time, 0.0
            # A form's answer and a lobby's buttons are clicks too, so the count goes by what Discord got.
            sent, began = self._rig.discord.interactions, clock()
            counted = len(sent)
            while True:
                rate = clicks * min(1, (clock() - began + 1) / opening_seconds)
                owed, counted = len(sent) - counted, len(sent)
                due = max(due, clock() - 1) + sum(self._rng.expovariate(rate) for _ in range(owed))
                due = due if owed else max(due, clock() + 0.002)
                await asyncio.sleep(due - clock())
                if room := self._pick_room():
                    self._spawn(self._click(room))
                await asyncio.sleep(0)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.create_task(work)

    def _pick_room(self) -> Room | None:
        rooms = self._rng.choices(self.rooms, [room.people + SPECTATORS_WEIGHT for room in self.rooms], k=20)
        return next((room for room in rooms if room.is_live), None)

    async def _keep_playing(self, room: Room, wait: float) -> None:
        await asyncio.sleep(wait)
        while True:
            members = [self._rig.member(room.channel.guild) for _ in range(room.people or 1)]
            party = Party(room.channel, room.game, members, models="alpha,beta", watch=not room.people)
            await party.open()
            room.party, room.screens = party, {}
            while not party.over:  # noqa: ASYNC110
                await asyncio.sleep(1)
            self.finished[room.game].append(party.ending)

    async def _click(self, room: Room) -> None:
        plays = self._rng.uniform(0, room.people + SPECTATORS_WEIGHT) < room.people
        member = self._rng.choice(room.party.members if plays else room.spectators)
        if member not in self._busy:
            self._busy.add(member)
            await (room.party.act(member) if plays else self._watch(room, member))
            self._busy.remove(member)

    async def _watch(self, room: Room, member: Member) -> None:
        """Press anything on their private screen, or open one from the thread's first post."""
        screen, posts = room.screens.get(member), room.party.thread.messages
        if screen and screen.controls() and self._rng.random() < 0.8:
            await member.click(screen, self._rng.choice(screen.controls()))
            return
        opening = posts[0]
        it = await member.click(opening, self._rng.choice(opening.controls(("spectate:", "peek:"))))
        if await it.reply():
            room.screens[member] = it.replies[0]


def kind_of(it: Interaction) -> str:
    """What the member did, in a few words."""
    prefix, _, rest = it.data.get("custom_id", "").partition(":")
    if prefix == "move":
        return "Opening a form" if it.form else "Move or vote"
    if prefix == "peek" and "film" in rest:
        return "Peek: the film"
    names = {"panel": "My role", "form": "Sending a form", "spectate": "Spectate", "call": "Call"}
    return (names | {"peek": "Peek"}).get(prefix, "/play, Join, Start")
