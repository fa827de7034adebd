"""/leaderboard: a game's ratings, and this server's records apart from the ladder."""

import asyncio
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from discord import app_commands
from discord.ext import commands

from bot.arena import boards, cards, profiles
from bot.arena.boards import PROVISIONAL_GAMES, Method, Standing
from bot.chat import browsing
from bot.chat.answers import Interaction, server_of
from bot.chat.browsing import Link, Screen, handle, page_of
from bot.chat.controls import suggestions
from bot.chat.text import cut, escape
from bot.pictures.leaderboard import MOST_ROWS
from games.core import Game
from games.core.wording import counted

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

DETECTIVES = "detectives"
_METHODS = {Method.OPENSKILL: "Ladder (OpenSkill)", Method.FIT: "Whole-season fit"}
_ORDERS = {Method.OPENSKILL: "Ranked by rating less its uncertainty.", Method.FIT: "Ranked by fitted skill."}


@dataclass(frozen=True, slots=True)
class Address:
    game: str
    choice: str
    """A role, an unrated variant, the detectives, or nothing for overall."""
    method: str
    season: str
    """Its handle."""
    page: int = 0

    def __str__(self) -> str:
        return f"{self.game}:{self.choice}:{self.method}:{self.season}:{self.page}"


class BoardLink(Link, template=r"board:.+"):
    prefix = "board"
    addresses = rf"[^:]+:[^:]*:({'|'.join(Method)}):\w*:\d+"

    @classmethod
    async def screen(cls, interaction: Interaction, address: str) -> Screen:
        game, choice, method, season, page = address.split(":")
        at = Address(game, choice, method, season, int(page))
        return await _screen(interaction, at, await browsing.season_behind(interaction, season))


class Leaderboards(commands.Cog):
    @app_commands.command(description="Show who is best at a game.")
    @app_commands.describe(
        game="Which game.",
        role="Rank by one role alone, or choose detectives for the best spectators.",
        season="An earlier season.",
        method="The running ladder, or one fit of the whole season with ranges for the ranks.",
    )
    @app_commands.choices(
        game=browsing.GAME_CHOICES,
        method=[app_commands.Choice(name=label, value=method.value) for method, label in _METHODS.items()],
    )
    @app_commands.autocomplete(season=browsing.suggest_seasons)
    async def leaderboard(
        self,
        interaction: Interaction,
        game: str,
        role: str = "",
        season: str | None = None,
        method: str = Method.OPENSKILL.value,
    ) -> None:
        await browsing.hold(interaction)
        at = Address(game, role.strip().lower(), method, season="")
        await browsing.show(interaction, await _screen(interaction, at, season and season.strip()))

    @leaderboard.autocomplete("role")
    async def _roles(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        games = interaction.client.arena.games
        wanted = [games[key]] if (key := interaction.namespace.game) in games else games.values()
        return suggestions((choice for game in wanted for choice in _choices(game) if choice), typed)


def _choices(game: Game) -> dict[str, str]:
    return {
        "": "Overall",
        **{role.name: f"As {role.name}" for role in game.roles},
        **{variant: f"The {variant} game" for variant in game.unrated_variants},
        DETECTIVES: "Detectives",
    }


async def _screen(interaction: Interaction, at: Address, season: str | None) -> Screen:
    game = interaction.client.arena.game(at.game)
    if at.choice == DETECTIVES:
        return await _detectives(interaction, game, at, season)
    build = _variant_record if at.choice in game.unrated_variants else _ratings
    return await build(interaction, game, at, season)


async def _ratings(interaction: Interaction, game: Game, at: Address, season: str | None) -> Screen:
    arena, method = interaction.client.arena, Method(at.method)
    board = await boards.leaderboard(
        arena, game.key, server=server_of(interaction), season=season, role=at.choice or None, method=method
    )
    rows, page, pages = page_of(board.standings, at.page, MOST_ROWS)
    at = replace(at, season=handle(board.season), page=page)
    title, about = f"{game.title} leaderboard", _about(game, at, board.season, pages)
    other = next(each for each in Method if each != method)
    controls = _controls(game, at, pages, BoardLink.to(replace(at, method=other, page=0), _METHODS[other]))
    if not rows:
        empty = "No rated games yet." if method == Method.OPENSKILL else "No games that the fit counts yet."
        return Screen(title, f"{escape(about)}\n{empty} Start one with `/play`.", controls)
    notes = f"{_METHODS[method]}. {_ORDERS[method]} Ranges are {cards.INTERVAL}s."
    notes += f" ? is provisional: under {PROVISIONAL_GAMES} games." * any(row.provisional for row in rows)
    text = "\n\n".join([escape(about), *(_row(game, row) for row in rows)])
    return Screen(title, text, controls, await asyncio.to_thread(cards.board, title, about, rows), notes)


async def _variant_record(interaction: Interaction, game: Game, at: Address, season: str | None) -> Screen:
    season, scores = await profiles.variant_record(
        interaction.client.arena, game, at.choice, server=server_of(interaction), season=season
    )
    rows, page, pages = page_of(list(enumerate(scores, 1)), at.page, MOST_ROWS)
    at = replace(at, season=handle(season), page=page)
    told = [
        f"**{rank}. {escape(each.name, 80)}** · won {each.wins:,} of {counted(each.games, 'game')}"
        for rank, each in rows
    ]
    text = [escape(_about(game, at, season, pages)), *(told or ["Nobody here has played it yet."])]
    footer = "This server's people, apart from the ladder."
    return Screen(f"{game.title} leaderboard", "\n".join(text), _controls(game, at, pages), footer=footer)


async def _detectives(interaction: Interaction, game: Game, at: Address, season: str | None) -> Screen:
    season, board = await boards.detectives(interaction.client.arena, game, server_of(interaction), season)
    rows, page, pages = page_of(board, at.page, MOST_ROWS)
    at = replace(at, season=handle(season), page=page)
    told = [
        f"**{1 + sum(other.points > each.points for other in board)}. {escape(each.name, 80)}** · "
        f"**{each.points:,}** in {counted(each.games, 'game')} · named {each.hits:,} of {each.named:,} right"
        for each in rows
    ]
    text = [escape(_about(game, at, season, pages)), *(told or ["No calls yet. Make one with `/spectate`."])]
    footer = "This server's spectators, by points. Early right calls earn most; guessing earns 0 on average."
    return Screen(f"{game.title} leaderboard", "\n".join(text), _controls(game, at, pages), footer=footer)


def _about(game: Game, at: Address, season: str, pages: int) -> str:
    page = f" · page {at.page + 1} of {pages}" if pages > 1 else ""
    return f"{_choices(game)[at.choice]} · season {season}{page}"


def _controls(game: Game, at: Address, pages: int, *more: BoardLink) -> list[BoardLink]:
    choices = {replace(at, choice=choice, page=0): label for choice, label in _choices(game).items()}
    steps = BoardLink.steps(at.page, pages, lambda page: replace(at, page=page))
    menu = BoardLink.menu("choice", "Which board", choices, replace(at, page=0))
    return [menu, *steps, *more, BoardLink.share(at)]


def _row(game: Game, row: Standing) -> str:
    """Under 400 characters, so that a full page fits an embed."""
    rating = f"**{row.rating}{'?' * row.provisional}** ({row.low} to {row.high})"
    ranks = f" · rank {row.ranks[0]} to {row.ranks[1]}" if row.ranks and row.ranks[0] != row.ranks[1] else ""
    record = f"{row.wins:,} won, {row.losses:,} lost in {counted(row.games, 'game')}"
    figures = [f"{figure.label} {figure.value}" for figure in cards.figures(game, row)]
    head = f"**{row.rank}. {escape(row.name, 80)}** · {rating}{ranks}"
    return cut(f"{head}\n> {' · '.join([record, *figures])}", 390)


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(BoardLink)
    await bot.add_cog(Leaderboards())
