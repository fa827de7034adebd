"""/rules: how a game is played."""

import re
from typing import TYPE_CHECKING

from discord import app_commands
from discord.ext import commands

from bot.chat import browsing
from bot.chat.answers import Interaction
from bot.chat.browsing import Link, Screen, page_of
from bot.chat.text import length

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

PAGE_ROOM = 2500


class RulesLink(Link, template=r"rules:.+"):
    prefix = "rules"
    addresses = r"[^:]+:\d+"

    @classmethod
    async def screen(cls, interaction: Interaction, address: str) -> Screen:
        key, wanted = address.split(":")
        game = interaction.client.arena.game(key)
        (text,), page, pages = page_of(_pages(game.rules), int(wanted), 1)
        controls = [*cls.steps(page, pages, lambda each: f"{key}:{each}"), cls.share(f"{key}:{page}")]
        return Screen(
            f"{game.title} rules", text, controls, footer=f"Page {page + 1} of {pages}" * (pages > 1)
        )


class Rules(commands.Cog):
    @app_commands.command(description="Show how a game is played.")
    @app_commands.describe(game="Which game.")
    @app_commands.choices(game=browsing.GAME_CHOICES)
    async def rules(self, interaction: Interaction, game: str) -> None:
        await RulesLink.open(interaction, f"{game}:0")


def _pages(rules: str) -> list[str]:
    """Whole sections on each page, without the title. Only one too long for a page is cut, by paragraph."""
    pages = [""]
    for section in re.split(r"(?m)^(?=## )", re.sub(r"\A# .*\n+", "", rules)):
        for piece in [section] if length(section) <= PAGE_ROOM else re.split(r"(?<=\n\n)", section):
            if pages[-1] and length(pages[-1] + piece) > PAGE_ROOM:
                pages.append("")
            pages[-1] += piece
    return pages


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(RulesLink)
    await bot.add_cog(Rules())
