"""/forget: a member erases what the bot keeps of them. Only they see it, and it asks first."""

import re
from typing import TYPE_CHECKING

import discord
from discord import app_commands
from discord.ext import commands

from bot.arena import forgetting
from bot.chat.answers import Interaction
from bot.chat.browsing import Screen, hold, show
from bot.chat.controls import Control
from games.core import Refusal
from games.core.wording import counted

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

REMAINS = (
    "**What remains:** posts in game threads, which a moderator can delete, the operator's earlier backups, "
    "and what model providers were already sent."
)


class ForgetButton(Control, template=r"forget:(?:keep|(?P<member>\d+))"):
    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        await hold(interaction)
        if found["member"] is None:
            await show(interaction, Screen("Kept", "Nothing was erased."))
            return
        if found["member"] != str(interaction.user.id):
            raise Refusal("That button is for another member. Use /forget for your own record.")
        arena = interaction.client.arena
        done = await forgetting.forget(arena, found["member"])
        if not done.found:
            await show(interaction, Screen("Nothing to erase", "The bot has nothing stored about you."))
            return
        archived = " The archive's copies follow." * bool(arena.settings.archive_bucket and done.games)
        text = f"You are off the boards, and your words are gone from {counted(done.games, 'game')}."
        await show(interaction, Screen("You are forgotten", f"{text}{archived}\n\n{REMAINS}"))


class Forget(commands.Cog):
    @app_commands.command(description="Erase your name, words and ratings from the bot. It asks first.")
    async def forget(self, interaction: Interaction) -> None:
        await hold(interaction)
        games = await forgetting.preview(interaction.client.arena, str(interaction.user.id))
        text = (
            "This can't be undone, and covers every server that this bot is in.\n"
            "- Your name, Discord id and spectator calls are erased, and you leave the boards.\n"
            f"- Your lines, quotes of them and models' thoughts are blanked in {counted(games, 'game')}.\n"
            "- Those games keep their results, so nobody else's rating changes.\n"
            f"- If you play again, you start as a newcomer.\n\n{REMAINS}"
        )
        buttons = [
            ForgetButton.button(f"forget:{interaction.user.id}", "Forget me", discord.ButtonStyle.danger),
            ForgetButton.button("forget:keep", "Keep my record"),
        ]
        await show(interaction, Screen("Forget you for good?", text, buttons))


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(ForgetButton)
    await bot.add_cog(Forget())
