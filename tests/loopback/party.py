"""Members who open one game and play it to its end, by clicking what they are shown."""

import asyncio
import re

from tests.loopback.clock import until

_LINK = re.compile(r"/channels/\d+/(\d+)|<#(\d+)>")
RECENT = 8
"""How many posts a member looks back for buttons."""


class Party:
    """A click that fails or goes unanswered is tried again, as a person would."""

    def __init__(self, channel, game, members, **options):
        self.channel, self.game, self.members, self.options = channel, game, list(members), options
        self.host, self.discord = members[0], members[0].discord
        self.thread = self.lobby = None
        self.panels = {}
        self.moves = []
        """Each move sent, as its member and its interaction."""

    @property
    def ending(self):
        """The words that closed the game or its lobby, or None while it goes on."""
        if self.thread is None:
            return None
        for message in (*self.thread.messages[-RECENT:], self.lobby):
            if message.controls("rematch:"):
                return message.text
        return self.lobby.text if "lobby closed" in self.lobby.text else None

    @property
    def over(self):
        return bool(self.ending or (self.thread and self.thread.deleted))

    async def run(self, think=4):
        await self.open()
        await self.play(think)

    async def open(self, *, start=True):
        while self.thread is None:
            await self._find_thread(await self.host.slash(self.channel, f"play {self.game}", **self.options))
        for guest in self.members[1:]:
            while self.lobby.control("Join"):
                if "You're in" in await (await guest.click(self.lobby, "Join")).reply(3):
                    break
                await self.discord.clock.sleep(2)
        if start:
            await self.start()

    async def start(self):
        while self.lobby.control("Start") and not self.thread.messages:
            await self.host.click(self.lobby, "Start")
            for _ in range(50):
                if self.lobby.control("Start") and not self.thread.messages:
                    await self.discord.clock.sleep(0.2)

    async def play(self, think=4):
        async def sit(member):
            while not self.over and member in self.members:
                await self.discord.clock.sleep(think * member.rng.uniform(0.5, 1.5))
                await self.act(member)

        await asyncio.gather(*map(sit, [] if self.options.get("watch") else self.members))
        await until(lambda: self.over, None, 0.1)

    async def act(self, member):
        """One move from the member's panel or a recent post, or else a press of My role."""
        if self.over:
            return None
        panel, recent = self.panels.get(member), self.thread.messages[-RECENT:][::-1]
        public = next((message for message in recent if message.controls("move:")), None)
        choices = [panel] * 3 * bool(panel and panel.controls("move:")) + [public] * bool(public)
        # A panel stops changing when the bot restarts, which a member notices only in time.
        if panel is None or not choices or member.rng.random() < 0.1:
            return await self._open_panel(member)
        message = member.rng.choice(choices)
        it = await member.click(message, member.rng.choice(message.controls("move:")))
        if it.form:
            it = await member.submit(it)
        self.moves.append((member, it))
        if message is panel and it.replies:
            del self.panels[member]  # Refused, so it may be out of date.
        return it

    async def _open_panel(self, member):
        post = next((each for each in reversed(self.thread.messages) if each.control("My role")), None)
        if post is None:
            return None
        it = await member.click(post, "My role")
        if it.replies and it.replies[0].embeds:
            self.panels[member] = it.replies[0]
        return it

    async def _find_thread(self, asked):
        reply = await asked.reply()
        if "already in a lobby" in reply:  # An earlier try worked, and its answer was lost.
            await self.host.slash(self.channel, "leave")
        elif "still in a game" in reply or "games to watch" in reply:
            await self.host.slash(self.channel, "stop")
        if link := _LINK.search(reply):
            self.thread = self.discord.channels[int(link[1] or link[2])]
            self.lobby = next(each for each in self.thread.parent.messages if each.id == self.thread.id)
        else:
            await self.discord.clock.sleep(2)
