"""Keeps a game going in each of some channels, one after another."""

import asyncio
from math import inf

from tests.loopback.party import Party

FULL_GAMES = (
    ("spyfall", 3, {}),
    ("among-us", 2, {"size": 5}),
    ("bot-among-us", 3, {}),
    ("spyfall", 1, {"watch": True}),
    ("spyfall", 1, {"rounds": 4}),
    ("among-us", 1, {"watch": True, "size": 5}),
)
"""Plans: the game, its number of members, and the options of /play."""


class Crowd:
    def __init__(self, rig, plans, most=inf, lobby_seconds=0):
        """Each lobby stays open for up to `lobby_seconds` before its host presses Start."""
        self.parties, self.most = [], most
        self._rig, self._lobby_seconds = rig, lobby_seconds
        self._guild, self._plans = rig.discord.add_guild(len(plans)), plans

    async def __aenter__(self):
        await self._rig.configure(self._guild, lobby_seconds=1800)
        places = zip(self._guild.channels, self._plans, strict=True)
        self._tables = [asyncio.create_task(self._keep_playing(channel, *plan)) for channel, plan in places]
        return self

    async def __aexit__(self, *_):
        for table in self._tables:
            table.cancel()
        await asyncio.wait(self._tables)

    @property
    def playing(self):
        return [party for party in self.parties if party.thread and not party.over]

    async def wait(self, seconds):
        """Until `most` games have been played, or that many real seconds have passed."""
        done, _ = await asyncio.wait(self._tables, timeout=seconds)
        for table in done:
            table.result()

    async def _keep_playing(self, channel, game, people, options):
        while len(self.parties) < self.most:
            party = Party(channel, game, [self._rig.member(self._guild) for _ in range(people)], **options)
            self.parties.append(party)
            await party.open(start=False)
            await self._rig.clock.sleep(self._rig.rng.uniform(0, self._lobby_seconds))
            await party.start()
            await party.play()
