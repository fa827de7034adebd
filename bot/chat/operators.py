"""Who may operate the bot, and what the operator's commands share."""

import re
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import browsing
from bot.chat.answers import Interaction, acknowledge
from bot.chat.controls import MOST_OPTIONS, Control
from bot.chat.play import suggest_models
from bot.chat.text import cut
from games.core import Refusal, clean_text
from storage.tournaments import Seating

Choices = list[app_commands.Choice[str]]

NOT_YOURS = "Only the bot's operator can do that: its application's owner, or someone in OPERATOR_IDS."
SEATINGS = [app_commands.Choice(name=each.value, value=each.value) for each in Seating]


def is_operator(interaction: Interaction) -> bool:
    # Not Bot.is_owner, which lets in a team's developers too.
    bot = interaction.client
    allowed = {*bot.arena.settings.operator_ids}
    if bot.application and (team := bot.application.team):
        allowed |= {
            member.id
            for member in team.members
            if member.membership_state == discord.TeamMembershipState.accepted
            and (member.role == discord.TeamMemberRole.admin or member.id == team.owner_id)
        }
    elif bot.application:
        allowed.add(bot.application.owner.id)
    return interaction.user.id in allowed


class OperatorCog(commands.GroupCog):
    """Every command of a subclass is the operator's alone, and has been answered privately when it starts."""

    async def interaction_check(self, interaction: Interaction, /) -> bool:  # type: ignore[override]
        if not is_operator(interaction):
            raise app_commands.CheckFailure(NOT_YOURS)
        await acknowledge(interaction)
        return True


class OperatorControl(Control, template=""):
    """Subclass it with a template, and write `operate`."""

    async def operate(self, interaction: Interaction, found: re.Match[str]) -> None:
        raise NotImplementedError

    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        if not is_operator(interaction):
            raise Refusal(NOT_YOURS)
        await browsing.hold(interaction)
        await self.operate(interaction, found)


def completer(
    suggest: Callable[[Interaction, str], Awaitable[Choices]],
) -> Callable[[Interaction, str], Coroutine[Any, Any, Choices]]:
    """Autocomplete for the operator alone. discord.py runs none of a cog's checks for it."""

    async def checked(interaction: Interaction, typed: str) -> Choices:
        return await suggest(interaction, typed) if is_operator(interaction) else []

    checked.__qualname__ = checked.__name__  # Or discord.py could take it for a method.
    return checked


def labelled(values: Iterable[tuple[str, str]], typed: str = "") -> Choices:
    """Choices from values and their labels, where the label holds what has been typed."""
    wanted = typed.strip().casefold()
    return [
        app_commands.Choice(name=cut(clean_text(label), 100), value=value)
        for value, label in values
        if len(value) <= 100 and wanted in label.casefold()
    ][:MOST_OPTIONS]


seasons = completer(browsing.suggest_seasons)
lineups = completer(suggest_models)
