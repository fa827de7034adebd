"""/say and /vote: the quick way to make whichever move they mean at this moment."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from discord import app_commands
from discord.ext.commands import Cog

from bot.arena import commands
from bot.chat import moves, spectators
from bot.chat.answers import Interaction
from bot.chat.controls import suggestions
from games.core import Decision, Refusal

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse


class Speaking(Cog):
    @app_commands.command(description="Speak at your table, under your seat's name.")
    @app_commands.describe(text="What you say.", to="Whom your question is for, or whom you suspect.")
    async def say(self, interaction: Interaction, text: str, to: str | None = None) -> None:
        await _play(interaction, lambda decision: commands.say(decision, text, to))

    @app_commands.command(description="Cast your vote in your game, or make your call in one that you watch.")
    @app_commands.describe(choice="Whom or what you vote for. A spectator may list several, with commas.")
    async def vote(self, interaction: Interaction, choice: str) -> None:
        if table := spectators.watched(interaction):
            await spectators.call(interaction, table, choice)
        else:
            await _play(interaction, lambda decision: commands.vote(decision, choice))

    @say.autocomplete("to")
    async def _addressees(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return suggestions(_choices(interaction, commands.addressees), typed)

    @vote.autocomplete("choice")
    async def _ballot(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        with suppress(Refusal):
            if table := spectators.watched(interaction):
                return suggestions(table.gallery.completions(typed), "")
        return suggestions(_choices(interaction, commands.ballot), typed)


async def _play(interaction: Interaction, meaning: Callable[[Decision], commands.Intent]) -> None:
    table, seat = interaction.client.venue.seat(interaction)
    decision = table.live.decision(seat)
    intent = meaning(decision)
    await moves.play(interaction, table, seat, decision.id, intent.move, intent.arguments)


def _choices(interaction: Interaction, offered: Callable[[Decision], Iterable[str]]) -> Iterable[str]:
    try:
        table, seat = interaction.client.venue.seat(interaction)
        return offered(table.live.decision(seat))
    except Refusal:
        return ()


async def setup(bot: "Bluffhouse") -> None:
    await bot.add_cog(Speaking())
