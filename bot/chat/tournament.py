"""/tournament: many games with no threads, behind one progress message."""

from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.arena import competition, spend, tournaments
from bot.arena.lineup import split_ids
from bot.arena.tournaments import Progress, Quote
from bot.chat import operators, permissions, progress
from bot.chat.answers import Interaction, server_of, tell
from bot.chat.browsing import GAME_CHOICES, Screen, show
from bot.chat.operators import SEATINGS, Choices, OperatorCog, completer, labelled
from bot.chat.text import escape, lines, small
from bot.chat.wire import TROUBLE
from games.core import Refusal
from storage import progress as stored_progress
from storage import tournaments as stored
from storage.tournaments import MOST_AT_ONCE, MOST_GAMES

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

_MOST_LISTED = 10


@completer
async def _unfinished(interaction: Interaction, typed: str) -> Choices:
    every = reversed(await interaction.client.arena.db.read(stored.every))
    return labelled(
        ((t.id, f"{t.id} · {t.plan.game} · {t.status}") for t in every if not t.status.over), typed
    )


class Tournaments(
    OperatorCog, group_name="tournament", group_description="For the operator: many games, for a ranking."
):
    @app_commands.command(description="Play many games with no threads, and show their progress here.")
    @app_commands.describe(
        game="Which game.",
        games="How many to play.",
        models="Who competes, as a,b,c. Left out: every model.",
        dry_run="Show the cost, and play nothing.",
        budget="The most dollars to spend, in place of the daily caps.",
        seating="How each table is chosen. Left out: duel, or for agents, least-played.",
        concurrency="Games at once. Left out: 8.",
        season="Rate it in this season, new or old.",
        rate_limit="Calls a minute: 60 for every provider, or openrouter=60,openai=500.",
        players="Seats at each table.",
        seed="Fixes every deal.",
    )
    @app_commands.choices(game=GAME_CHOICES, seating=SEATINGS)
    @app_commands.autocomplete(models=operators.lineups, season=operators.seasons)
    async def start(
        self,
        interaction: Interaction,
        game: str,
        games: app_commands.Range[int, 1, MOST_GAMES],
        models: str = "",
        dry_run: bool = False,
        budget: float | None = None,
        seating: str | None = None,
        concurrency: app_commands.Range[int, 1, MOST_AT_ONCE] = 8,
        season: str | None = None,
        rate_limit: str = "",
        players: int | None = None,
        seed: int | None = None,
    ) -> None:
        bot = interaction.client
        plan = tournaments.plan(
            game=game,
            games=games,
            models=split_ids(models),
            seating=seating,
            concurrency=concurrency,
            seed=seed,
            budget=budget,
            season=season,
            size=players,
            rate_limits=_rate_limits(bot, rate_limit),
        )
        plan = await competition.settle(bot.arena, plan, wanted=False)
        quote = await tournaments.quote(bot.arena, plan)
        if dry_run:
            await show(interaction, _quoted(quote))
            return
        _require_posting(interaction)
        started = await bot.floor.start_tournament(plan)
        where = await _announce(interaction, started.id)
        await tell(interaction, f"Started tournament `{started.id}`. {quote.summary()}\n{where}")

    @app_commands.command(name="list", description="List the tournaments, unfinished ones first.")
    async def list_tournaments(self, interaction: Interaction) -> None:
        every = await tournaments.list_all(interaction.client.arena)
        every.sort(key=lambda each: each.tournament.status.over)
        text = "\n".join(map(_row, every[:_MOST_LISTED])) or "None yet. Use `/tournament start`."
        footer = f"{_MOST_LISTED} of {len(every):,}. The command line lists them all."
        await show(interaction, Screen("Tournaments", text, footer=footer * (len(every) > _MOST_LISTED)))

    @app_commands.command(description="End a tournament for good. Its finished games stand.")
    @app_commands.describe(tournament_id="The tournament's id.")
    @app_commands.rename(tournament_id="id")
    @app_commands.autocomplete(tournament_id=_unfinished)
    async def cancel(self, interaction: Interaction, tournament_id: str) -> None:
        await tell(interaction, _row(await tournaments.cancel(interaction.client.arena, tournament_id)))

    @app_commands.command(description="Continue every paused tournament.")
    async def resume(self, interaction: Interaction) -> None:
        bot = interaction.client
        followed = {place.tournament for place in await bot.arena.db.read(stored_progress.every)}
        told = []
        for each in await bot.floor.resume_tournaments():
            where = "" if each.id in followed else await _announce(interaction, each.id)
            told.append(f"Resumed tournament `{each.id}`. {where}".strip())
        await tell(interaction, lines(told) or "No tournament is waiting to be resumed.")


def _rate_limits(bot: "Bluffhouse", typed: str) -> dict[str, str]:
    if typed.strip() and "=" not in typed:
        return dict.fromkeys(bot.arena.providers.providers, typed.strip())
    pairs = (each.partition("=") for each in typed.lower().split(",") if each.strip())
    return {provider.strip(): calls.strip() for provider, _, calls in pairs}


def _require_posting(interaction: Interaction) -> None:
    in_thread = isinstance(interaction.channel, discord.Thread)
    needed = ["View Channel", "Embed Links", "Attach Files", "Send Messages" + " in Threads" * in_thread]
    if missing := [name for name in permissions.missing(interaction.app_permissions) if name in needed]:
        raise Refusal(
            f"The progress message needs {', '.join(missing)} here. Grant that, or use another channel."
        )


async def _announce(interaction: Interaction, tournament_id: str) -> str:
    try:
        path = await progress.post(interaction.client, interaction.channel_id or 0, tournament_id)
    except TROUBLE:
        return "It is running, but I couldn't post here. Follow it with `/tournament list`."
    return f"Follow it at https://discord.com/channels/{server_of(interaction)}/{path}"


def _quoted(quote: Quote) -> Screen:
    rows = [f"{escape(each, 120)}: {spend.words(cost)}" for each, cost in quote.by_competitor.items()]
    seats = f"Each competitor holds about {quote.seats_each:,.0f} seats."
    footer = (
        "An estimate: seats shared evenly, games of usual length, no help from caches. Nothing was played."
    )
    return Screen("Dry run", "\n".join([f"**{quote.summary()}**", seats, "", *rows]), footer=footer)


def _row(now: Progress) -> str:
    each = now.tournament
    return lines([f"`{each.id}` · {each.plan.game} · {now.summary()}", small(escape(each.reason or "", 280))])


async def setup(bot: "Bluffhouse") -> None:
    await bot.add_cog(Tournaments())
    await progress.resume(bot)
