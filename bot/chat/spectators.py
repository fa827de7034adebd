"""/spectate, and the private panel from which a spectator makes their call."""

import re
from typing import TYPE_CHECKING, Any

import discord
from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.arena import detectives, records
from bot.arena.detectives import FULL_MARKS
from bot.arena.gallery import NOBODY
from bot.chat import browsing, permissions
from bot.chat.answers import Interaction, server_of, think
from bot.chat.browsing import Screen
from bot.chat.controls import Control
from bot.chat.members import person
from bot.chat.peeking import PeekLink, peek_button
from bot.chat.text import escape, lines, thread_link
from bot.chat.votes import VotesButton
from games.core import Refusal
from storage.lobbies import Lobby
from storage.matches import Status, Viewer
from storage.threads import Thread

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse
    from bot.chat.table import Table

SCORING = (
    f"A right call earns up to {FULL_MARKS} points: the earlier, the more. "
    "A wrong one costs a little while you hold it. The players never see it."
)
MOST_LISTED = 15


class SpectateButton(Control, template=r"spectate:(?P<match>[^:]+)"):
    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        await _open(interaction, found["match"])


class CallButton(Control, template=r"call:(?P<match>[^:]+):(?P<seat>.+)"):
    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        await browsing.hold(interaction)
        note = ""
        if table := interaction.client.venue.tables.get(found["match"]):
            change = table.gallery.call if found["seat"] == NOBODY else table.gallery.toggle
            try:
                await change(person(interaction), found["seat"])
            except Refusal as refusal:  # The panel is out of date, so it is drawn again with the reason.
                note = f"⚠️ {escape(str(refusal))}"
        await browsing.show(interaction, await screen(interaction, found["match"], note))


class Spectating(commands.Cog):
    @app_commands.command(description="Follow a game, and call who is hiding before the players do.")
    async def spectate(self, interaction: Interaction) -> None:
        await browsing.hold(interaction)
        venue, games = interaction.client.venue, _nearest(interaction)
        match games:
            case []:
                raise Refusal("No game is on. Start one to watch with /play, and set watch to True.")
            case [Lobby() as lobby]:
                await venue.doorman(lobby.id).spectate(interaction)
            case [Thread() as thread]:
                await browsing.show(interaction, await screen(interaction, thread.match))
            case _:
                await browsing.show(interaction, _choice(interaction, games[:MOST_LISTED]))


def spectate_button(match_id: str, label: str = "Spectate") -> SpectateButton:
    return SpectateButton.button(f"spectate:{match_id}", label)


def watched(interaction: Interaction) -> "Table | None":
    """The table at which this member's /vote is a call, if it isn't a move in a game of their own."""
    venue, member = interaction.client.venue, str(interaction.user.id)
    threads = [each for each in _nearest(interaction) if isinstance(each, Thread)]
    if not venue.match_in(interaction.channel_id):
        if any(table.gallery.is_playing(member) for table in _tables(interaction)):
            return None
        if len(threads) > 1:
            raise Refusal("Several games are on. Use /vote in the thread of the one you mean.")
    table = venue.tables[threads[0].match] if threads else None
    return None if table is None or table.gallery.is_playing(member) else table


async def call(interaction: Interaction, table: "Table", typed: str) -> None:
    await browsing.hold(interaction)
    await table.gallery.call(person(interaction), typed)
    await browsing.show(interaction, await screen(interaction, table.thread.match))


async def divert(interaction: Interaction, match_id: str) -> bool:
    """Answer a press on a player's button, by someone with no seat, with their own panel. Says if it did."""
    playing = interaction.client.venue.lobbies.playing.get(match_id)
    if playing is None or playing.live.seat_of(str(interaction.user.id)):
        return False
    await _open(interaction, match_id, "You aren't playing in this game. You can make a call from here.")
    return True


async def screen(interaction: Interaction, match_id: str, note: str = "") -> Screen:
    """The member's panel, or their score once the game is over."""
    venue = interaction.client.venue
    if match_id not in venue.lobbies.playing:
        return await _score(interaction, match_id)
    table = venue.tables[match_id]
    gallery, stance = table.gallery, await table.gallery.stance(str(interaction.user.id))
    told = [note, f"**{escape(gallery.quarry.question)}**"]
    controls: list[discord.ui.Item[Any]] = []
    if stance.peeked:
        told.append("You have peeked, so your calls in this game are over.")
        controls.append(PeekLink.to(f"{match_id}:", "Peek again"))
    else:
        most, call = gallery.quarry.most, ", ".join(map(venue.faces.badge, stance.call))
        how = "Press a seat" if most == 1 else f"Press up to {most} seats"
        told.append(f"Your call: {call}" if call else f"No call yet. {how}, and change it when you like.")
        if 0 < len(stance.call) < most:
            told.append(f"You may name up to {most}. Press a seat again to drop it.")
        for seat in gallery.suspects():
            label, style = (
                (f"✓ {seat}", ButtonStyle.success) if seat in stance.call else (seat, ButtonStyle.primary)
            )
            controls.append(CallButton.button(f"call:{match_id}:{seat}", label, style))
        others: list[Any] = [CallButton.button(f"call:{match_id}:{NOBODY}", "Withdraw")] if call else []
        controls += others + [peek_button(match_id)] * gallery.allows_peeking
    if interaction.channel_id != table.thread.thread:
        controls.append(discord.ui.Button(label="Open the game", url=thread_link(table.thread)))
    scoring = (
        "You played in this game, so your calls are for fun and score nothing." if stance.played else SCORING
    )
    footer = "What you earned or lost before peeking stands." if stance.peeked else scoring
    return Screen(f"Watching {table.live.game.title}", lines(told), controls, footer=footer)


async def _open(interaction: Interaction, match_id: str, note: str = "") -> None:
    """In a new message, since the button may be on a player's panel, which redraws itself."""
    await think(interaction)
    await browsing.show(interaction, await screen(interaction, match_id, note))


async def _score(interaction: Interaction, match_id: str) -> Screen:
    arena, member = interaction.client.arena, str(interaction.user.id)
    record = (await records.result(arena, Viewer(server_of(interaction)), match_id)).record
    mine = await arena.db.read(lambda tx: detectives.spectator_of(tx, record, member))
    told = [escape(record.summary or record.reason or "", 500)]
    if mine and mine.named:
        told.append(f"You named **{escape(', '.join(mine.named))}**: {mine.hits} of {len(mine.named)} right.")
    if mine is None or (mine.points is None and not mine.named):
        told.append("You have no scored call in this game.")
    elif mine.points is None or record.status == Status.VOID:
        told.append("Your calls in this game are not scored.")
    else:
        told.append(f"Your score: **{mine.points:+}**. The detectives' board is in `/leaderboard`.")
    return Screen(f"{arena.game(record.game).title}: game over", lines(told))


def _tables(interaction: Interaction) -> list["Table"]:
    venue, server = interaction.client.venue, server_of(interaction)
    return [
        venue.tables[match] for match, each in venue.lobbies.playing.items() if each.thread.server == server
    ]


def _nearest(interaction: Interaction) -> list[Lobby | Thread]:
    """This thread's game, or else this channel's, or else all in the server that the member can see."""
    server, here = server_of(interaction), interaction.channel_id
    lobbies = interaction.client.venue.lobbies_in(server)
    games: list[Lobby | Thread] = [*(table.thread for table in _tables(interaction)), *lobbies]
    return (
        [each for each in games if each.thread == here]
        or [each for each in games if each.channel == here]
        or [each for each in games if each.channel in permissions.seen_channels(interaction)]
    )


def _choice(interaction: Interaction, games: list[Lobby | Thread]) -> Screen:
    told, controls = [], []
    for number, each in enumerate(games, 1):
        title = interaction.client.arena.game(each.plan.game).title
        state = "in its lobby" if isinstance(each, Lobby) else "playing now"
        told.append(f"`{number}` **{title}**, {state}: {thread_link(each)}")
        if isinstance(each, Thread):
            controls.append(spectate_button(each.match, f"{number}. {title}"))
    return Screen("Which game?", lines(told, 4000), controls)


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(SpectateButton, CallButton, PeekLink, VotesButton)
    await bot.add_cog(Spectating())
