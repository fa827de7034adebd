"""Every lobby and table that the bot is running, from start to ending, and across restarts."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import discord
from discord.utils import utcnow

from bot.arena import records, starting
from bot.arena.lobbies import Lobbies, Playing
from bot.arena.records import Result
from bot.chat import ending
from bot.chat.answers import TROUBLE, Interaction, server_of
from bot.chat.lobby import Doorman
from bot.chat.outbox import GONE, Letter, Outbox, Undeliverable, Unreachable
from bot.chat.personas import Faces
from bot.chat.table import Table
from games.core import Refusal
from storage import threads
from storage.lobbies import Lobby
from storage.matches import Viewer
from storage.threads import Thread

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

log = logging.getLogger(__name__)

LINGER_SECONDS = 600
"""A thread stays open this long after its game, for the talk that follows."""


class Venue:
    def __init__(self, bot: "Bluffhouse") -> None:
        self._bot = bot
        self._lobbies = Lobbies(bot.arena)
        self._outboxes: dict[int, Outbox] = {}
        self.ready = False
        self.faces = Faces(bot)
        self.doormen: dict[str, Doorman] = {}
        self.tables: dict[str, Table] = {}
        self.after_ending: list[Callable[[Result, Thread], Coroutine[Any, Any, None]]] = []
        """Work to start once a game's ending is posted. It may `post` to the thread."""

    @property
    def lobbies(self) -> Lobbies:
        if not self.ready:
            raise Refusal("The bot is restarting, and no game is lost. Try again in a few seconds.")
        return self._lobbies

    def outbox(self, channel: int) -> Outbox:
        if channel not in self._outboxes:
            self._outboxes[channel] = Outbox(self._bot, channel)
        return self._outboxes[channel]

    async def post(self, thread: Thread, letter: Letter) -> None:
        """Post in a game's thread, in its turn. Raises `Undeliverable` if that can't be done."""
        outbox = self.outbox(thread.channel)
        await outbox.turn(people=not thread.plan.watch)
        await outbox.send(thread.thread, letter)

    def seat(self, interaction: Interaction, match_id: str | None = None) -> tuple[Table, str]:
        """The member's table and seat: in that match, or else this thread's, or else their own."""
        playing, server = self.lobbies.playing, server_of(interaction)
        if match_id is not None and match_id not in playing:
            raise Refusal("This game is over. Start another with /play.")
        match_id = match_id or self.match_in(interaction.channel_id)
        for each, seat in self.lobbies.games_of(server, str(interaction.user.id)):
            if match_id in (None, each.thread.match):
                return self.tables[each.thread.match], seat
        which = "this game" if match_id else "a game"
        raise Refusal(f"You aren't playing in {which}. Start one with /play, or use /join.")

    def doorman(self, lobby_id: str) -> Doorman:
        if self.lobbies.find(lobby_id).id not in self.doormen:
            raise Refusal("That lobby is just opening. Try again in a moment.")
        return self.doormen[lobby_id]

    def match_in(self, channel: int | None) -> str | None:
        return next((match for match, table in self.tables.items() if table.thread.thread == channel), None)

    def keep(self, lobby: Lobby, *, drawn: bool) -> Doorman:
        self.doormen[lobby.id] = doorman = Doorman(self._bot, lobby, drawn=drawn)
        self._bot.spawn(doorman.run())
        return doorman

    def host(self, playing: Playing) -> None:
        self.tables[playing.thread.match] = table = Table(self._bot, playing)
        self._bot.spawn(self._run(table))

    async def resume(self) -> None:
        """Take up all that the last process left. Clocks start only once members' clicks can arrive."""
        await self._bot.wait_until_ready()
        arena = self._bot.arena
        await self._lobbies.load(utcnow())
        orphans = {record.id: record for record in await starting.orphans(arena)}
        for thread in await arena.db.read(threads.unfinished):
            if thread.match in orphans and (live := await starting.resume(arena, orphans[thread.match])):
                self._lobbies.playing[thread.match] = playing = Playing(live, thread)
                self.host(playing)
            else:
                self._bot.spawn(self._end_late(thread))
        self.ready = True
        for lobby in self._lobbies.open.values():
            self.keep(lobby, drawn=False)
        log.info("Ready, with %d games and %d lobbies taken up.", len(self.tables), len(self.doormen))

    async def lose(self, place: int, reason: str) -> None:
        """Close whatever was in a thread, channel or server that is gone."""

        def is_there(each: Lobby | Thread) -> bool:
            return place in (each.thread, each.channel, int(each.server))

        for table in self.tables.values():
            if is_there(table.thread):
                table.abort(reason)
        for doorman in list(self.doormen.values()):
            if is_there(doorman.lobby):
                await doorman.close(reason)

    async def archive(self, thread: int) -> None:
        with suppress(*TROUBLE):  # Discord archives an idle thread by itself in the end.
            await self._bot.http.edit_channel(thread, archived=True)

    async def _run(self, table: Table) -> None:
        try:
            record = await table.run()
        finally:
            del self.tables[table.thread.match], self._lobbies.playing[table.thread.match]
            table.panels.close()
        for doorman in sorted(self.doormen.values(), key=lambda each: each.lobby.plan.watch):
            doorman.wake()
        await self._end(table.thread, Result(record, table.live.holders))

    async def _end_late(self, thread: Thread) -> None:
        with suppress(Refusal):  # Another process is running it.
            await self._end(
                thread, await records.result(self._bot.arena, Viewer(operator=True), thread.match)
            )

    async def _end(self, thread: Thread, result: Result) -> None:
        arena = self._bot.arena
        game = arena.game(result.record.game)
        # The lobby's message says it too, since the thread may be gone, and will be archived.
        notice = Letter(controls=ending.buttons(thread.match), embed=ending.headline(game, result.record))
        posted = True
        try:
            await self.post(thread, await ending.letter(arena, result, self.faces))
        except Unreachable:
            return  # The next start tries again.
        except Undeliverable:
            posted = False
        await arena.db.write(lambda tx: threads.finish(tx, thread.match))
        await self.outbox(thread.channel).edit(thread.channel, thread.thread, notice)
        if posted:
            for work in self.after_ending:
                self._bot.spawn(work(result, thread))
            self._bot.spawn(self._archive_later(thread.thread))

    async def _archive_later(self, thread: int) -> None:
        await asyncio.sleep(LINGER_SECONDS)
        await self.archive(thread)


async def setup(bot: "Bluffhouse") -> None:
    async def on_raw_thread_delete(event: discord.RawThreadDeleteEvent) -> None:
        await bot.venue.lose(event.thread_id, GONE)

    async def on_guild_channel_delete(channel: discord.abc.GuildChannel) -> None:
        await bot.venue.lose(channel.id, GONE)

    async def on_guild_remove(guild: discord.Guild) -> None:
        await bot.venue.lose(guild.id, "The bot was removed from the server.")

    for listener in (on_raw_thread_delete, on_guild_channel_delete, on_guild_remove):
        bot.add_listener(listener)
    bot.spawn(bot.venue.resume())
