"""/arena: the operator's care of seasons, games, ratings and spending."""

import re
from collections.abc import Iterable
from datetime import timedelta
from typing import TYPE_CHECKING

import discord
from discord import app_commands
from discord.utils import format_dt

from bot.arena import recalculation, records, roster, spend, upkeep
from bot.arena.lineup import split_ids
from bot.arena.starting import MatchRequest
from bot.chat import operators
from bot.chat.answers import Interaction, server_of, tell
from bot.chat.browsing import GAME_CHOICES, Screen, show
from bot.chat.controls import MOST_OPTIONS, suggestions
from bot.chat.operators import SEATINGS, Choices, OperatorCog, OperatorControl, completer, labelled
from bot.chat.text import escape, lines, small
from games.core import Refusal
from games.core.wording import counted
from storage.competitors import Competitor, Kind
from storage.matches import OPERATOR, MatchHeader, Search, SeatRecord, Status
from storage.tournaments import Seating

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

CONFIRM_WITHIN = timedelta(minutes=5)
_MOST_GAMES, _MOST_SEASONS, _MOST_SPENDERS = 15, 25, 8


@completer
async def _matches(interaction: Interaction, typed: str) -> Choices:
    wanted = Search(id_prefix=typed.strip().lower(), limit=MOST_OPTIONS)
    found = await records.search(interaction.client.arena, OPERATOR, wanted)
    return labelled((each.id, f"{each.id} · {each.game} · {each.status}") for each in found)


@completer
async def _competitors(interaction: Interaction, typed: str) -> Choices:
    everyone = await roster.listed(interaction.client.arena, removed=True)
    return suggestions((each.id for each in everyone), typed)


class DeleteButton(OperatorControl, template=r"delete:(?:all|keep|one:(?P<match>.+))"):
    async def operate(self, interaction: Interaction, found: re.Match[str]) -> None:
        arena, asked = interaction.client.arena, interaction.message
        if found[0] == "delete:keep":
            await show(interaction, Screen("Kept", "Nothing was deleted."))
        elif asked is None or interaction.created_at - asked.created_at > CONFIRM_WITHIN:
            await show(interaction, Screen("Kept", "That question has expired. Use `/arena delete` again."))
        else:
            # The buttons go first, since deleting every game takes a while.
            await show(interaction, Screen("Deleting…", "The boards follow in a moment."))
            if found["match"]:
                gone = f"Game {escape((await upkeep.delete(arena, found['match'])).id)} is gone."
            else:
                gone = f"Deleted {counted(await upkeep.delete_all(arena), 'game')}."
            await show(interaction, Screen("Deleted", gone))


class Upkeep(
    OperatorCog, group_name="arena", group_description="For the operator: games, seasons and money."
):
    @app_commands.command(description="List the seasons, or start one.")
    @app_commands.describe(start="Send new games to this season, new or old. Past boards are kept.")
    @app_commands.autocomplete(start=operators.seasons)
    async def seasons(self, interaction: Interaction, start: str | None = None) -> None:
        arena = interaction.client.arena
        started = start and f"New games now count in season {await upkeep.start_season(arena, start)}."
        newest = sorted(await upkeep.list_seasons(arena), key=lambda each: each.current)[::-1]
        rows = (
            f"**{escape(s.name)}** · {counted(s.games, 'game')}{' · current' * s.current}" for s in newest
        )
        await show(interaction, Screen("Seasons", _first(rows, _MOST_SEASONS), footer=started or ""))

    @app_commands.command(description="List games, newest first.")
    @app_commands.describe(
        status="Only games in this state.",
        game="Only this game.",
        model="Only games that it played in.",
        season="Only this season.",
    )
    @app_commands.choices(
        game=GAME_CHOICES, status=[app_commands.Choice(name=each.value, value=each.value) for each in Status]
    )
    @app_commands.autocomplete(model=_competitors, season=operators.seasons)
    async def games(
        self,
        interaction: Interaction,
        status: str | None = None,
        game: str | None = None,
        model: str | None = None,
        season: str | None = None,
    ) -> None:
        typed = Search((Status(status),) if status else (), game, model, season, limit=_MOST_GAMES + 1)
        found = await upkeep.list_games(interaction.client.arena, typed, _row)
        text = "\n".join(found[:_MOST_GAMES]) or "No game fits."
        more = f"The newest {_MOST_GAMES}. The command line lists them all." * (len(found) > _MOST_GAMES)
        await show(interaction, Screen("Games", text, footer=more))

    @app_commands.command(name="show", description="Show how a game ended, or why it failed.")
    @app_commands.describe(match_id="The game's id.")
    @app_commands.rename(match_id="id")
    @app_commands.autocomplete(match_id=_matches)
    async def show_game(self, interaction: Interaction, match_id: str) -> None:
        arena = interaction.client.arena
        record = await arena.db.read(lambda tx: records.find(tx, OPERATOR, match_id))
        title = f"{arena.game(record.game).title}: game {escape(record.id)}"
        state = (
            f"**{record.status.title()}** · season {escape(record.season)} · {format_dt(record.started_at)}"
        )
        if not record.status.over:  # The operator may be at the table.
            await show(interaction, Screen(title, f"{state}\nIts record opens when it ends."))
            return
        result, here = await records.result(arena, OPERATOR, record.id), server_of(interaction)
        why = (
            f"**{'Unrated' if record.status == Status.COMPLETED else 'Why'}:** {escape(record.reason or '')}"
        )
        head = lines([state, escape(record.summary or "", 500), why if record.reason else ""])
        seats = "\n".join(_seat(seat, result.holders[seat.name], here) for seat in result.record.seats)
        await show(interaction, Screen(title, f"{head}\n\n{seats}", footer=records.cost(record)))

    @app_commands.command(description="Start one game with no thread.")
    @app_commands.describe(
        game="Which game.",
        models="Who plays, as a,b,c. Left out: matchmaking chooses among every model.",
        seating="Let matchmaking choose the table, among the models named if any.",
        players="Seats at the table.",
    )
    @app_commands.choices(game=GAME_CHOICES, seating=SEATINGS)
    @app_commands.autocomplete(models=operators.lineups)
    async def start(
        self,
        interaction: Interaction,
        game: str,
        models: str = "",
        seating: str | None = None,
        players: int | None = None,
    ) -> None:
        request = MatchRequest(game=game, models=split_ids(models), size=players)
        chooser = Seating(seating) if seating else None if request.models else Seating.DUEL
        record = await interaction.client.floor.start_match(request, chooser)
        playing = escape(", ".join(sorted({seat.competitor for seat in record.seats})), 1500)
        await tell(interaction, f"Started game `{record.id}` with {playing}. `/arena show` has its result.")

    @app_commands.command(description="Take a game off the boards, and keep its replay. A running one stops.")
    @app_commands.describe(match_id="The game's id.", reason="Why, for the record.")
    @app_commands.rename(match_id="id")
    @app_commands.autocomplete(match_id=_matches)
    async def void(self, interaction: Interaction, match_id: str, reason: str | None = None) -> None:
        record = await upkeep.void(interaction.client.arena, match_id, reason)
        await tell(interaction, f"Game {escape(record.id)} is void, and its board no longer counts it.")

    @app_commands.command(description="Remove one game, or all of them, for good. It asks first.")
    @app_commands.describe(match_id="The game's id.", everything="Every game of every season and server.")
    @app_commands.rename(match_id="id", everything="all")
    @app_commands.autocomplete(match_id=_matches)
    async def delete(
        self, interaction: Interaction, match_id: str | None = None, everything: bool = False
    ) -> None:
        arena = interaction.client.arena
        if everything == bool(match_id):
            raise Refusal("Give a game's id, or set all to True.")
        if match_id:
            record = await arena.db.read(lambda tx: records.find(tx, OPERATOR, match_id))
            target, label = f"one:{record.id}", "Delete this game"
            text = (
                f"{_row(record)}\nIt leaves the boards and the archive. `/arena void` would keep its replay."
            )
        else:
            count = counted(sum(each.games for each in await upkeep.list_seasons(arena)), "game")
            target, label = "all", "Delete every game"
            text = f"That is {count}, with every rating, replay and archived copy. Every tournament ends."
        buttons = [
            DeleteButton.button(f"delete:{target}", label, discord.ButtonStyle.danger),
            DeleteButton.button("delete:keep", "Keep"),
        ]
        await show(interaction, Screen("Delete for good?", text, buttons))

    @app_commands.command(description="Work every board out again from its games. Safe while games run.")
    async def recalculate(self, interaction: Interaction) -> None:
        boards = await recalculation.recalculate(interaction.client.arena)
        await tell(interaction, f"Recalculated {counted(len(boards), 'board')}.")

    @app_commands.command(name="spend", description="Show today's spending against each cap, and by model.")
    async def show_spend(self, interaction: Interaction) -> None:
        found = await spend.today(interaction.client.arena)
        names = {str(guild.id): guild.name for guild in interaction.client.guilds}
        parts = {
            "The whole bot": [found.bot.summary()],
            "Servers": [
                f"{escape(names.get(s, s), 40)}: {use.summary()}" for s, use in found.servers.items()
            ],
            "Hosts": [f"<@{member}>: {use.summary()}" for member, use in found.members.items()],
            "Tournament budgets": [f"`{key}`: {use.summary()}" for key, use in found.tournaments.items()],
            "Models": [f"{escape(each, 60)}: {spend.words(cost)}" for each, cost in found.models.items()],
        }
        text = "\n\n".join(
            f"**{part}**\n{_first(rows, _MOST_SPENDERS)}" for part, rows in parts.items() if rows
        )
        footer = "What running games have set aside is not left. Daily caps reset at 00:00 UTC."
        await show(interaction, Screen(f"Spending on {found.day}", text, footer=footer))


def _first(rows: Iterable[str], most: int) -> str:
    every = list(rows)
    return "\n".join([*every[:most], *[small(f"and {len(every) - most:,} more")] * (len(every) > most)])


def _row(record: MatchHeader) -> str:
    ending = [f"{record.winner} won" if record.winner else "", "unrated" * (not record.rated)]
    parts = [record.game, record.status, *(ending if record.status == Status.COMPLETED else ())]
    return (
        f"**{escape(record.id)}** · {' · '.join(filter(None, parts))} · {format_dt(record.started_at, 'R')}"
    )


def _seat(seat: SeatRecord, holder: Competitor, server: str) -> str:
    stranger = holder.kind == Kind.PERSON and holder.server != server
    parts = [escape(seat.name, 60), seat.role, "a person elsewhere" if stranger else escape(holder.name, 120)]
    return " · ".join(parts + [counted(seat.defaults, "default")] * bool(seat.defaults)) + " 🏆" * bool(
        seat.won
    )


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(DeleteButton)
    await bot.add_cog(Upkeep())
