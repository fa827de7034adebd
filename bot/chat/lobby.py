"""A lobby's message, its buttons and its countdown."""

import logging
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import discord
from discord import ButtonStyle
from discord.utils import utcnow

from bot.arena.clock import Bell
from bot.chat import posts, spectators
from bot.chat.answers import Interaction, acknowledge, manages_server, tell
from bot.chat.controls import COLOUR, Control, view
from bot.chat.members import person
from bot.chat.outbox import Letter
from bot.chat.panels import remind_button
from bot.chat.text import countdown, cut, escape, lines, small, thread_link
from bot.chat.wire import TROUBLE
from games.core import Game, Refusal
from storage.database import Unwritable
from storage.lobbies import Lobby

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

log = logging.getLogger(__name__)

PRIVACY = "What you say in the game is stored for its replay, and is sent to the providers of its models."
QUEUED = "This channel is as busy as Discord allows, so this game is waiting. It starts when another ends."
RECHECK_SECONDS = 60


class LobbyButton(Control, template=r"lobby:(?P<lobby>\w+):(?P<action>join|leave|spectate|start)"):
    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        await acknowledge(interaction)
        venue = interaction.client.venue
        # A crash can leave these buttons on the message of a game that has started.
        if match_id := venue.match_in(interaction.message.id if interaction.message else None):
            await tell(interaction, f"That game has started: {thread_link(venue.tables[match_id].thread)}")
            return
        doorman = venue.doorman(found["lobby"])
        actions = {"join": doorman.join, "leave": doorman.leave, "spectate": doorman.spectate}
        await actions.get(found["action"], doorman.hurry)(interaction)


def notice(game: Game, lobby: Lobby, *, waiting: str = "") -> Letter:
    """The lobby's message. A blind game's reads the same whoever has joined, so no edit shows a join."""
    if waiting:
        status = waiting
    elif lobby.plan.watch:
        status = "Starting now."
    else:
        status = f"Starts {countdown(lobby.closes_at)}, or when the host presses **Start**."
    embed = _embed(game, lobby, status)
    actions = {"Spectate": ButtonStyle.secondary}
    if not lobby.plan.watch:
        embed.set_footer(text=PRIVACY)
        actions = {"Join": ButtonStyle.success, "Leave": ButtonStyle.secondary, **actions}
        actions["Start"] = ButtonStyle.primary
    buttons = (LobbyButton.button(f"lobby:{lobby.id}:{a.lower()}", a, style) for a, style in actions.items())
    return Letter(controls=tuple(buttons), embed=embed)


def _embed(game: Game, lobby: Lobby, status: str) -> discord.Embed:
    plan = lobby.plan
    embed = discord.Embed(title=game.title, description=f"{posts.rules(game)}\n\n{status}", colour=COLOUR)
    if game.blind and not plan.watch:
        embed.add_field(name="Players", value="Secret: no names, and no count.")
    elif not plan.watch:
        names = (
            escape(name, 60) + " (host)" * (member == lobby.host) for member, name in lobby.people.items()
        )
        room = game.room_for_people(plan.size)
        embed.add_field(name=f"Players ({len(lobby.people)} of up to {room})", value=lines(names, 1024))
    table = [f"Seats: {plan.size}"] if plan.size else []
    table += [
        f"{name.replace('_', ' ').capitalize()}: {_plain(value)}" for name, value in plan.options.items()
    ]
    if plan.models:
        table.append(f"Playing: {', '.join(dict.fromkeys(plan.models))}")
    if game.blind and not plan.watch:
        table = []  # The numbers of seats and models would give the count away.
    elif not plan.models:
        table.append("Bots take every seat." if plan.watch else "Bots take the empty seats.")
    if table:
        embed.add_field(name="Table", value=lines(map(escape, table), 1024))
    return embed


def _plain(value: object) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)


class Doorman:
    """Keeps one lobby's message current, and starts its game when the time comes and there is room."""

    def __init__(self, bot: "Bluffhouse", lobby: Lobby, *, drawn: bool) -> None:
        """`drawn` says that the lobby's message is up to date."""
        self.lobby = lobby
        self._venue, self._lobbies, self._game = bot.venue, bot.venue.lobbies, bot.arena.game(lobby.plan.game)
        self._db, self._bell = bot.arena.db, Bell()
        self._drawn = _face(notice(self._game, lobby)) if drawn else None
        self._why_closed = "Everyone left."
        self._guests: dict[str, Interaction] = {}
        self._audience: dict[str, Interaction] = {}

    def wake(self) -> None:
        self._bell.ring()

    async def join(self, interaction: Interaction) -> None:
        await self._lobbies.join(self.lobby.id, person(interaction))
        self.wake()
        await self.welcome(interaction)

    async def welcome(self, interaction: Interaction) -> None:
        member, link = str(interaction.user.id), thread_link(self.lobby)
        self._guests[member] = interaction
        hint = "Press **Start** on the lobby when you are ready, even alone." * (member == self.lobby.host)
        text = lines([f"You're in! {self._game.title} will be played in {link}", hint, small(PRIVACY)])
        await tell(interaction, text, view([remind_button()]))

    async def leave(self, interaction: Interaction) -> None:
        await self._lobbies.leave(self.lobby.id, str(interaction.user.id))
        self.wake()
        await tell(interaction, "You have left the lobby.")

    async def spectate(self, interaction: Interaction) -> None:
        if str(interaction.user.id) in self.lobby.people:
            raise Refusal("You have a seat in this game. To watch instead, press Leave first.")
        self._audience[str(interaction.user.id)] = interaction
        later = "When it starts, you get a private panel here to make your call from."
        await tell(interaction, f"Watch {self._game.title} in {thread_link(self.lobby)}\n{later}")

    async def hurry(self, interaction: Interaction) -> None:
        if str(interaction.user.id) != self.lobby.host and not manages_server(interaction):
            raise Refusal("Only the host, or someone with Manage Server, can start the game early.")
        await self._lobbies.hurry(self.lobby.id, utcnow())
        self.wake()

    async def close(self, reason: str) -> None:
        self._why_closed = reason
        await self._lobbies.close(self.lobby)
        self.wake()

    async def run(self) -> None:
        try:
            while await self._wait():
                try:
                    await self._start()
                    return
                except Unwritable as cause:
                    self._draw(notice(self._game, self.lobby, waiting=escape(f"Waiting. {cause}")))
                    await self._db.wait_for_room()
        except Refusal as refusal:
            await self.close(f"The game could not start. {refusal}")
        except Exception:
            log.exception("Lobby %s failed.", self.lobby.id)
            await self.close("Something went wrong inside Bluffhouse. The log has the details.")
        finally:
            del self._venue.doormen[self.lobby.id]
        title, reason = f"{self._game.title}: lobby closed", escape(self._why_closed)
        self._draw(Letter(embed=discord.Embed(title=cut(title, 256), description=reason)))
        await self._venue.archive(self.lobby.thread)

    async def _wait(self) -> bool:
        """Until the game may start, which gives True, or the lobby is closed."""
        lobby = self.lobby
        while lobby.id in self._lobbies.open:
            left = 0 if self._lobbies.is_full(lobby) else (lobby.closes_at - utcnow()).total_seconds()
            due = left < 0.001
            if due and self._lobbies.is_admitted(lobby):
                return True
            self._draw(notice(self._game, lobby, waiting=QUEUED * due))
            await self._bell.wait(RECHECK_SECONDS if due else left)
        return False

    async def _start(self) -> None:
        playing = await self._lobbies.start(self.lobby)
        self._venue.host(playing)
        link = thread_link(self.lobby)
        embed = _embed(self._game, self.lobby, f"**Playing now** in {link}")
        match_id = playing.thread.match
        buttons = (
            discord.ui.Button[Any](label="Open the game", url=link),
            spectators.spectate_button(match_id),
        )
        self._draw(Letter(controls=buttons, embed=embed))
        for member, interaction in self._guests.items():
            if member in self.lobby.people and not interaction.is_expired():
                await tell(interaction, f"Your game has started. Go to {link} and press **My role**.")
        for member, interaction in self._audience.items():
            if member not in self.lobby.people and not interaction.is_expired():
                with suppress(Refusal, *TROUBLE):
                    embed, _, controls = (await spectators.screen(interaction, match_id)).compose()
                    await interaction.followup.send(embed=embed, view=controls, ephemeral=True)

    def _draw(self, letter: Letter) -> None:
        if _face(letter) != self._drawn:
            self._drawn = _face(letter)
            self._venue.outbox(self.lobby.channel).edit(self.lobby.channel, self.lobby.thread, letter)


def _face(letter: Letter) -> object:
    return letter.embed and letter.embed.to_dict()


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(LobbyButton)
