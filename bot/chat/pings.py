"""The one mention that the bot ever makes: a server's chosen role, when a lobby opens."""

import asyncio
import logging
from datetime import timedelta
from typing import TYPE_CHECKING

import discord
from discord.utils import utcnow

from bot.chat.wire import TROUBLE
from storage import servers
from storage.lobbies import Lobby

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

log = logging.getLogger(__name__)

SETTLE_SECONDS = 5
"""A lobby that is closed or started sooner than this calls nobody."""
QUIET_MINUTES = 30


async def call_role(
    bot: "Bluffhouse", lobby: Lobby, channel: discord.TextChannel, role: discord.Role
) -> None:
    await asyncio.sleep(SETTLE_SECONDS)
    doorman, now, quiet = bot.venue.doormen.get(lobby.id), utcnow(), timedelta(minutes=QUIET_MINUTES)
    if doorman is None or not await bot.arena.db.write(
        lambda tx: servers.claim_ping(tx, lobby.server, now, quiet)
    ):
        return
    title = bot.arena.game(lobby.plan.game).title
    try:
        # In the channel: in the thread, a mention would add the role's members to it.
        await channel.get_partial_message(lobby.thread).reply(
            f"{role.mention} A lobby is open for {title}. Press **Join** on it, or use /join.",
            allowed_mentions=discord.AllowedMentions(
                everyone=False, users=False, roles=[role], replied_user=False
            ),
        )
    except TROUBLE as trouble:
        log.warning("The role of server %s could not be pinged: %r", lobby.server, trouble)
