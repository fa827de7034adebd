"""Private answers, and the one place where an error becomes one."""

import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import discord
from discord import app_commands
from discord.utils import MISSING

from bot.chat.text import escape
from bot.chat.wire import TROUBLE, is_passing, persist
from games.core import Refusal

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

T = TypeVar("T")
log = logging.getLogger(__name__)

Interaction: TypeAlias = discord.Interaction["Bluffhouse"]
APOLOGY = "Sorry, something went wrong on my side. Please try again. The log has the details."
DISCORD_FAILED = "Discord didn't take my answer. Please try again."
_TOO_LATE, _ALREADY_ANSWERED = 10062, 40060
_AT_ONCE = (0, 0.2, 0.5)


async def answer_first(interaction: Interaction, send: Callable[[], Awaitable[T]]) -> T | None:
    """Give the first answer, through passing failures. None if a try that seemed to fail had arrived."""
    try:
        return await persist(send, _AT_ONCE)
    except discord.HTTPException as error:
        if error.code != _ALREADY_ANSWERED:
            raise
    # discord.py has no public way to be told, and would send the next words as a first answer too.
    interaction.response._response_type = discord.InteractionResponseType.deferred_message_update
    return None


async def acknowledge(interaction: Interaction) -> None:
    """Answer at once, before slow work. A command shows "thinking" privately; a click shows nothing."""
    if not interaction.response.is_done():
        await answer_first(interaction, lambda: interaction.response.defer(ephemeral=True))


async def think(interaction: Interaction) -> None:
    """Answer at once with a new private message, which shows "thinking" until it is edited."""
    if not interaction.response.is_done():
        await answer_first(interaction, lambda: interaction.response.defer(ephemeral=True, thinking=True))


async def open_form(interaction: Interaction, form: discord.ui.Modal) -> None:
    await answer_first(interaction, lambda: interaction.response.send_modal(form))


async def tell(interaction: Interaction, text: str, view: discord.ui.View = MISSING) -> None:
    """Say something to that member alone, whether or not they have been answered yet. Escape it first.

    What it tells of has happened either way, so a failure to reach them is only logged.
    """
    response = interaction.response
    try:
        if response.is_done():
            await persist(lambda: interaction.followup.send(text, view=view, ephemeral=True))
        else:
            await answer_first(interaction, lambda: response.send_message(text, view=view, ephemeral=True))
    except TROUBLE as trouble:
        is_ours = isinstance(trouble, discord.HTTPException) and trouble.status == 400
        log.log(logging.ERROR if is_ours else logging.WARNING, "A member could not be answered: %r", trouble)
    except RuntimeError:
        if not interaction.client.is_closed():  # A retry can outlive the bot's session.
            raise


async def explain(interaction: Interaction, error: Exception) -> None:
    """A refusal is passed on. Anything else is logged, and the member gets an apology."""
    if interaction.client.is_closed():
        return
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    if isinstance(error, Refusal):
        text = escape(str(error))
    elif isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        text = "That command has changed. Reload Discord and try again."
    elif isinstance(error, app_commands.CheckFailure | app_commands.TransformerError):
        text = escape(str(error))
    elif isinstance(error, discord.HTTPException) and error.code in (_TOO_LATE, _ALREADY_ANSWERED):
        log.warning("An interaction's first answer was lost: %r", error)
        return
    elif is_passing(error):
        log.warning("Discord failed during an interaction: %r", error)
        text = DISCORD_FAILED
    else:
        log.error("An interaction failed.", exc_info=error)
        text = APOLOGY
    await tell(interaction, text)


def is_on_own_screen(interaction: Interaction) -> bool:
    """Whether it came from a message that only this member sees."""
    return interaction.message is not None and interaction.message.flags.ephemeral


def server_of(interaction: Interaction) -> str:
    if interaction.guild_id is None:
        raise Refusal("Use this in a server.")
    return str(interaction.guild_id)


def manages_server(interaction: Interaction) -> bool:
    return interaction.permissions.manage_guild or interaction.permissions.administrator
