"""The bot itself, and the list of its features."""

import asyncio
import logging
from collections.abc import Coroutine
from importlib import import_module
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.arena.arena import Arena
from bot.arena.floor import Floor
from bot.chat.answers import Interaction, explain
from bot.chat.checkup import invite_link, signing_in
from bot.chat.venue import Venue
from bot.chat.wire import TROUBLE, Wire, is_passing, persist

log = logging.getLogger(__name__)

FEATURES = (
    "venue",
    "play",
    "lobby",
    "seating",
    "moves",
    "speaking",
    "panels",
    "spectators",
    "games",
    "exhibitions",
    "forensics",
    "forget",
    "replay",
    "leaderboard",
    "profile",
    "rules",
    "settings",
    "models",
    "tournament",
    "upkeep",
)
"""Modules of this package. Each has `async def setup(bot)`, which adds its cog and its controls."""

LONGEST_SIGN_IN_WAIT = 60

# The bot never joins a voice channel, so the libraries for that are not missed.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class Tree(app_commands.CommandTree["Bluffhouse"]):
    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        await explain(interaction, error)


class Bluffhouse(commands.AutoShardedBot):
    def __init__(self, arena: Arena, floor: Floor) -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            http_trace=Wire(lambda: self.application_id),
        )
        self.arena, self.floor = arena, floor
        self.venue = Venue(self)
        self.exporting = asyncio.Lock()
        """One film or file at a time, so that a run on them can't take every thread, or all the memory."""
        self._work: set[asyncio.Task[None]] = set()

    async def setup_hook(self) -> None:
        for feature in FEATURES:
            # Not load_extension, which would run a module again that another has imported.
            await import_module(f"bot.chat.{feature}").setup(self)
        await persist(self.tree.sync)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something in the background until it ends or the bot closes. A failure is logged."""
        task = asyncio.create_task(work)
        self._work.add(task)
        task.add_done_callback(self._finished)
        return task

    async def close(self) -> None:
        self.venue.ready = False
        for task in self._work:
            task.cancel()
        await asyncio.gather(*self._work, return_exceptions=True)
        await super().close()

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._work.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("Background work failed.", exc_info=error)


async def serve(arena: Arena, floor: Floor, token: str) -> None:
    """Run until cancelled. Lobbies and matches are left as they stand, for the next start to take up."""
    wait = 1
    while True:
        with signing_in():
            try:
                return await _sign_in_and_serve(arena, floor, token)
            except (*TROUBLE, discord.GatewayNotFound) as trouble:
                # Only before the first connection: after it, discord.py reconnects by itself.
                if not (isinstance(trouble, discord.GatewayNotFound) or is_passing(trouble)):
                    raise
                log.warning("Can't reach Discord: %r. Trying again in %d s.", trouble, wait)
        await asyncio.sleep(wait)
        wait = min(2 * wait, LONGEST_SIGN_IN_WAIT)


async def _sign_in_and_serve(arena: Arena, floor: Floor, token: str) -> None:
    async with Bluffhouse(arena, floor) as bot:
        await bot.login(token)
        log.info("Signed in as %s. Invite it with %s", bot.user, invite_link(bot.application_id or 0))
        if pause := sign_in_pause(await bot.fetch_session_start_limits()):
            log.warning("This bot has connected very often today, so it waits %d s. Is it crashing?", pause)
            await asyncio.sleep(pause)
        await bot.connect()


def sign_in_pause(starts: discord.SessionStartLimits) -> float:
    """Discord resets a token that uses up its day's connections, so the last ones are spread out."""
    if starts.remaining > starts.total / 10:
        return 0
    return starts.reset_after / 1000 / max(1, starts.remaining // 2)
