"""/profile: a model's or a member's record."""

import asyncio
from typing import TYPE_CHECKING

import discord
from discord import app_commands
from discord.ext import commands

from bot.arena import analysis, cards, lineup, profiles
from bot.chat import browsing
from bot.chat.answers import Interaction, server_of
from bot.chat.browsing import Link, Screen, handle
from bot.chat.controls import suggestions
from bot.chat.text import escape
from bot.pictures import profile as portrait
from bot.pictures.picture import Picture
from games.core import Refusal
from storage import competitors
from storage.competitors import Kind
from storage.database import Tx

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

MOST_TELLS = 5


class ProfileLink(Link, template=r"profile:.+"):
    prefix = "profile"
    addresses = r"[^:]+:\w*:[^:]+"

    @classmethod
    async def screen(cls, interaction: Interaction, address: str) -> Screen:
        game, season, who = address.split(":")
        machines = await interaction.client.arena.db.read(competitors.machines)
        who = browsing.named(who, (each.id for each in machines)) or who
        return await _screen(interaction, who, game, await browsing.season_behind(interaction, season))


class Profiles(commands.Cog):
    @app_commands.command(description="Show a member's or a model's record. Yours, if you name nobody.")
    @app_commands.describe(
        member="A member of this server.",
        model="A model or a house player.",
        game="Which game. Left out, the one they have played most.",
        season="An earlier season.",
    )
    @app_commands.choices(game=browsing.GAME_CHOICES)
    @app_commands.autocomplete(season=browsing.suggest_seasons)
    async def profile(
        self,
        interaction: Interaction,
        member: discord.User | None = None,
        model: str | None = None,
        game: str | None = None,
        season: str | None = None,
    ) -> None:
        if member and model:
            raise Refusal("Name a member or a model, not both.")
        await browsing.hold(interaction)
        server, user = server_of(interaction), member or interaction.user

        def find(tx: Tx) -> str:
            who = lineup.look_up(tx, model) if model else profiles.veteran(tx, server, str(user.id))
            if who is None:
                subject = "You haven't" if user == interaction.user else f"{user.display_name} hasn't"
                raise Refusal(f"{subject} finished a game in this server yet. Start one with /play.")
            return who.id

        who = await interaction.client.arena.db.read(find)
        await browsing.show(interaction, await _screen(interaction, who, game, season and season.strip()))

    @profile.autocomplete("model")
    async def _models(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        machines = await interaction.client.arena.db.read(competitors.machines)
        return suggestions((each.id for each in machines), typed)


async def _screen(interaction: Interaction, who: str, game: str | None, season: str | None) -> Screen:
    arena = interaction.client.arena
    found = await profiles.profile(arena, who, server=server_of(interaction), game_key=game, season=season)
    text, picture = await asyncio.to_thread(_present, found)
    if found.competitor.kind == Kind.MODEL:
        text += _tells(await analysis.tells(arena, who))
    rest = f"{handle(found.season)}:{who if found.competitor.kind == Kind.PERSON else handle(who)}"
    games, here = (
        {f"{key}:{rest}": each.title for key, each in arena.games.items()},
        f"{found.game.key}:{rest}",
    )
    controls = [ProfileLink.menu("game", "Which game", games, here), ProfileLink.share(here)]
    return Screen(escape(found.competitor.name, 200), text, controls, picture, f"Season {found.season}")


def _present(found: profiles.Profile) -> tuple[str, Picture]:
    career = cards.career(found)
    told = [career.subtitle, "No rated games yet."]
    if career.history:
        now, peak = career.history[-1], max(each.value for each in career.history)
        told[1:] = [
            f"Rating **{now.value}** ({now.low} to {now.high}{', provisional' * career.provisional}), "
            f"with a peak of {peak}",
            f"{career.wins:,} won, {career.losses:,} lost",
        ]
    told += [f"{figure.label}: **{figure.value}**" for figure in career.figures]
    for title, records in (("Roles", career.roles), (career.rivals_title, career.rivals)):
        told += [f"\n**{title}**", *map(_record, records)] if records else []
    return "\n".join(told), portrait.profile(career)


def _tells(tells: analysis.Tells) -> str:
    if not tells.seats:
        return ""
    rows = [f"{each.headline}: {each.reports} of {tells.seats}" for each in tells.usual[:MOST_TELLS]]
    return "\n".join(["\n\n**Usual tells**, in its latest forensic reports", *(rows or ["None found."])])


def _record(record: portrait.Record) -> str:
    rating = "" if record.rating is None else f", rated {record.rating}"
    return f"{escape(record.label, 80)}: {record.wins:,} won, {record.losses:,} lost{rating}"


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(ProfileLink)
    await bot.add_cog(Profiles())
