"""/games: this server's open lobbies, live games and recent ones."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.arena import listings
from bot.chat import permissions
from bot.chat.answers import Interaction, server_of
from bot.chat.browsing import Link, Screen
from bot.chat.lobby import LobbyButton
from bot.chat.replay import Address, PageLink
from bot.chat.text import countdown, escape, thread_link
from games.core import Game
from storage.lobbies import Lobby
from storage.matches import MatchRecord, Status
from storage.threads import Thread

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

MOST_ROWS = 8
"""Of lobbies, and of live games. With the recent ones, that is what an embed has room for."""


class GamesLink(Link, template=r"games:.+"):
    prefix = "games"

    @classmethod
    async def screen(cls, interaction: Interaction, address: str) -> Screen:
        arena, lobbies = interaction.client.arena, interaction.client.venue.lobbies
        channels = permissions.seen_channels(interaction)
        found = await listings.listing(arena, server_of(interaction), channels, lobbies.open.values())
        joinable = [each for each in found.lobbies if not each.plan.watch]
        queued = [each for each in found.lobbies if each.plan.watch]
        sections = {
            "Open lobbies": [
                f"{number}. {_lobby(arena.game(each.plan.game), each)}"
                for number, each in enumerate(joinable, 1)
            ],
            "Playing now": [_live(arena.game(record.game), thread, record) for thread, record in found.live]
            + [f"- {_link(arena.game(each.plan.game), each)} · waiting for its turn" for each in queued],
            "Recent": [_recent(arena.game(record.game), thread, record) for thread, record in found.recent],
        }
        told = [] if found.lobbies or found.live else ["Nothing is on right now. Start a game with /play."]
        told += [_section(title, rows) for title, rows in sections.items() if rows]
        if booked := found.exhibition:
            where = f"<#{booked.schedule.channel}> {countdown(booked.due)}"
            told.append(f"**Next exhibition**\n{arena.game(booked.plan.game).title} in {where}")

        controls: list[discord.ui.Item[Any]] = [
            LobbyButton.button(
                f"lobby:{each.id}:join",
                f"Join {arena.game(each.plan.game).title}" + f" ({number})" * (len(joinable) > 1),
                discord.ButtonStyle.success,
            )
            for number, each in enumerate(joinable[:MOST_ROWS], 1)
        ]
        controls.append(cls.to("here", "Refresh"))
        if replays := {
            Address(record.id): f"{arena.game(record.game).title} · {record.started_at:%d %b %H:%M} UTC"
            for _, record in found.recent
        }:
            controls.append(PageLink.menu("recent", "Replay a recent game…", replays))
        return Screen("Games in this server", "\n\n".join(told), controls)


class Games(commands.Cog):
    @app_commands.command(description="List this server's open lobbies, live games and recent ones.")
    async def games(self, interaction: Interaction) -> None:
        await GamesLink.open(interaction, "here")


def _section(title: str, rows: Sequence[str]) -> str:
    more = [f"…and {len(rows) - MOST_ROWS} more"] * (len(rows) > MOST_ROWS)
    return "\n".join([f"**{title}**", *rows[:MOST_ROWS], *more])


def _link(game: Game, place: Lobby | Thread) -> str:
    return f"[{game.title}]({thread_link(place)})"


def _lobby(game: Game, lobby: Lobby) -> str:
    count = [] if game.blind else [f"{len(lobby.people)} of up to {game.room_for_people(lobby.plan.size)} in"]
    due = lobby.closes_at <= discord.utils.utcnow()
    when = "waiting for its turn" if due else f"starts {countdown(lobby.closes_at)}"
    return " · ".join([_link(game, lobby), *count, when])


def _live(game: Game, thread: Thread, record: MatchRecord) -> str:
    who = "bots only" if thread.plan.watch else "with members"
    return f"- {_link(game, thread)} · {who} · began {countdown(record.started_at)}"


def _recent(game: Game, thread: Thread, record: MatchRecord) -> str:
    # Behind a spoiler, for those who would rather read the thread first.
    outcome = f"||the {escape(record.winner, 40)} side won||" if record.winner else "no winner"
    when = countdown(record.finished_at or record.started_at)
    return f"- {_link(game, thread)} · {when} · {'void' if record.status == Status.VOID else outcome}"


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(GamesLink)
    await bot.add_cog(Games())
