"""Every lobby and table that the bot is running, from start to ending, and across restarts."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import discord
from discord.utils import utcnow

from bot.arena import records, starting
from bot.arena.lobbies import Lobbies, Playing
from bot.arena.records import Result
from bot.arena.runner import LiveMatch
from bot.chat import ending
from bot.chat.answers import Interaction, server_of
from bot.chat.lobby import Doorman
from bot.chat.outbox import GONE, Letter, Outbox, Undeliverable, Unreachable
from bot.chat.panels import LAPSED
from bot.chat.personas import Faces
from bot.chat.table import RESUMED, Table
from bot.chat.text import escape
from bot.chat.wire import TROUBLE
from games.core import Refusal
from storage import threads
from storage.database import Unwritable
from storage.lobbies import Lobby
from storage.matches import OPERATOR
from storage.threads import Thread

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

log = logging.getLogger(__name__)

LINGER_SECONDS = 600
"""A thread stays open this long after its game, for the talk that follows."""
PAUSED = "⏸️ **This game is paused, and nothing is lost.** It carries on by itself."
UNPAUSED = "The game carries on, and the clock starts again."


class Venue:
    def __init__(self, bot: "Bluffhouse") -> None:
        self._bot = bot
        self._lobbies = Lobbies(bot.arena)
        self._outboxes: dict[int, Outbox] = {}
        self._offline: dict[int, ExitStack] = {}
        self._rematching: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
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
        for each, seat in self.lobbies.games_of(server, str(interaction.user.id), match_id):
            return self.tables[each.thread.match], seat
        if match_id:
            raise Refusal(
                "You aren't playing in this game. Use /spectate to follow it, or /play for a new one."
            )
        if self.lobbies.lobby_of(server, str(interaction.user.id)):
            raise Refusal("Your game hasn't started yet. Its lobby shows when it will.")
        raise Refusal("You aren't playing in a game. Start one with /play, or use /join.")

    def lobbies_in(self, server: str) -> list[Lobby]:
        return [each for each in self.lobbies.open.values() if each.server == server]

    def doorman(self, lobby_id: str) -> Doorman:
        if self.lobbies.find(lobby_id).id not in self.doormen:
            raise Refusal("That lobby is just opening. Try again in a moment.")
        return self.doormen[lobby_id]

    def rematching(self, match_id: str) -> asyncio.Lock:
        """Held while a rematch's lobby opens, so that those who press together end up in the same one."""
        return self._rematching.setdefault(match_id, asyncio.Lock())

    def match_in(self, channel: int | None) -> str | None:
        return next((match for match, table in self.tables.items() if table.thread.thread == channel), None)

    def keep(self, lobby: Lobby, *, drawn: bool) -> Doorman:
        self.doormen[lobby.id] = doorman = Doorman(self._bot, lobby, drawn=drawn)
        self._bot.spawn(doorman.run())
        return doorman

    def host(self, playing: Playing, resumed: str = RESUMED) -> None:
        self._lobbies.playing[playing.thread.match] = playing
        self.tables[playing.thread.match] = table = Table(self._bot, playing, resumed)
        for shard in self._offline:
            self._hold(table, shard)
        self._bot.spawn(self._run(table))

    def go_offline(self, shard: int) -> None:
        """No click reaches the bot from that shard's servers, so their people's clocks stop."""
        if shard not in self._offline:
            self._offline[shard] = ExitStack()
            for table in self.tables.values():
                self._hold(table, shard)

    def go_online(self, shard: int) -> None:
        self._offline.pop(shard, ExitStack()).close()

    async def resume(self) -> None:
        """Take up all that the last process left. Clocks start only once members' clicks can arrive."""
        await self._bot.wait_until_ready()
        arena = self._bot.arena
        await self._lobbies.load(utcnow())
        orphans = {record.id: record for record in await starting.orphans(arena)}
        for thread in await arena.db.read(threads.unfinished):
            orphan = orphans.get(thread.match)
            if orphan and (live := await arena.db.patiently(partial(starting.resume, arena, orphan))):
                self.host(Playing(live, thread))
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

    def _hold(self, table: Table, shard: int) -> None:
        its_shard = (int(table.thread.server) >> 22) % (self._bot.shard_count or 1)
        if table.live.record.private and its_shard == shard:
            self._offline[shard].enter_context(table.held())

    async def _run(self, table: Table) -> None:
        record = live = None
        try:
            record = await table.run()
        except Unwritable as cause:
            live = await self._sit_out(table, cause)
        finally:
            del self.tables[table.thread.match], self._lobbies.playing[table.thread.match]
            table.panels.close()
        if live:
            self.host(Playing(live, table.thread), UNPAUSED)
            return
        for doorman in sorted(self.doormen.values(), key=lambda each: each.lobby.plan.watch):
            doorman.wake()
        if record:
            await self._end(table.thread, Result(record, table.live.holders))
        else:
            await self._end_late(table.thread)

    async def _sit_out(self, table: Table, cause: Unwritable) -> LiveMatch | None:
        table.panels.close(LAPSED)
        with suppress(Undeliverable):
            await self.post(table.thread, Letter(f"{PAUSED}\n{escape(str(cause))}"))
        return await starting.resume_when_writable(self._bot.arena, table.live, cause)

    async def _end_late(self, thread: Thread) -> None:
        with suppress(Refusal):  # Another process is running it.
            await self._end(thread, await records.result(self._bot.arena, OPERATOR, thread.match))

    async def _end(self, thread: Thread, result: Result) -> None:
        arena = self._bot.arena
        game = arena.game(result.record.game)
        # The lobby's message says it too, since the thread may be gone, and will be archived.
        notice = Letter(controls=ending.buttons(thread.match), embed=ending.headline(game, result.record))
        letter = replace(await ending.letter(arena, result, self.faces), key=f"{thread.match}:ending")
        posted = await self._post_at_last(thread, letter)
        await self.outbox(thread.channel).edit(thread.channel, thread.thread, notice)
        await arena.db.patiently(lambda: arena.db.write(lambda tx: threads.finish(tx, thread.match)))
        if posted:
            for work in self.after_ending:
                self._bot.spawn(work(result, thread))
            self._bot.spawn(self._archive_later(thread.thread))

    async def _post_at_last(self, thread: Thread, letter: Letter) -> bool:
        """Outwait an outage of any length. False if the thread will never take the letter."""
        while True:
            try:
                await self.post(thread, letter)
            except Unreachable:
                continue
            except Undeliverable:
                return False
            return True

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

    async def on_shard_disconnect(shard: int) -> None:
        bot.venue.go_offline(shard)

    async def on_shard_resumed(shard: int) -> None:
        bot.venue.go_online(shard)

    for listener in (on_raw_thread_delete, on_guild_channel_delete, on_guild_remove):
        bot.add_listener(listener)
    bot.add_listener(on_shard_disconnect)
    bot.add_listener(on_shard_resumed)
    bot.add_listener(on_shard_resumed, "on_shard_connect")
    bot.spawn(bot.venue.resume())
