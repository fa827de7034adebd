"""Private answers, and the one place where an error becomes one."""

import logging
from typing import TYPE_CHECKING, TypeAlias

import aiohttp
import discord
from discord import app_commands
from discord.utils import MISSING

from bot.chat.text import escape
from games.core import Refusal

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

log = logging.getLogger(__name__)

Interaction: TypeAlias = discord.Interaction["Bluffhouse"]
TROUBLE = (discord.HTTPException, aiohttp.ClientError, OSError)
"""Every way in which a call to Discord fails, timeouts included."""
APOLOGY = "Sorry, something went wrong on my side. Please try again. The log has the details."


async def acknowledge(interaction: Interaction) -> None:
    """Answer at once, before slow work. A command shows "thinking" privately; a click shows nothing."""
    if not interaction.response.is_done():
        await interaction.response.defer(ephemeral=True)


async def tell(interaction: Interaction, text: str, view: discord.ui.View = MISSING) -> None:
    """Say something to that member alone, whether or not they have been answered yet. Escape it first."""
    if interaction.response.is_done():
        await interaction.followup.send(text, view=view, ephemeral=True)
    else:
        await interaction.response.send_message(text, view=view, ephemeral=True)


async def explain(interaction: Interaction, error: Exception) -> None:
    """A refusal is passed on. Anything else is logged, and the member gets an apology."""
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    if isinstance(error, Refusal):
        text = escape(str(error))
    elif isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        text = "That command has changed. Reload Discord and try again."
    elif isinstance(error, app_commands.CheckFailure | app_commands.TransformerError):
        text = escape(str(error))
    else:
        log.error("An interaction failed.", exc_info=error)
        text = APOLOGY
    try:
        await tell(interaction, text)
    except TROUBLE as trouble:
        log.warning("A member could not be answered: %s", trouble)


def server_of(interaction: Interaction) -> str:
    if interaction.guild_id is None:
        raise Refusal("Use this in a server.")
    return str(interaction.guild_id)


def manages_server(interaction: Interaction) -> bool:
    return interaction.permissions.manage_guild or interaction.permissions.administrator
