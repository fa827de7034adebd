"""Each person's private screen, kept current for as long as Discord lets the bot edit it."""

import asyncio
import logging
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

import discord
from discord.utils import utcnow

from bot.arena.clock import Bell
from bot.chat import moves, spectators
from bot.chat.answers import Interaction, acknowledge, answer_first, is_on_own_screen, tell
from bot.chat.controls import COLOUR, Control, attachment, view
from bot.chat.text import countdown, cut, escape, lines
from bot.chat.wire import TROUBLE, is_passing
from bot.pictures import ship
from games.core import Panel, Scene
from storage import threads

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse
    from bot.chat.table import Table

log = logging.getLogger(__name__)

LIFE = timedelta(minutes=14)
"""An interaction's token lasts 15."""
EDIT_GAP_SECONDS = 1
"""Between edits with one token. A click brings another, so it is shown at once."""
EDIT_SECONDS = 20
RETRY_SECONDS = 3
LAPSED = "This panel has stopped updating. Press Refresh."
CLOSED = "Your game is over."


class PanelButton(Control, template=r"panel:(?P<match>[^:]+)"):
    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        if await spectators.divert(interaction, found["match"]):
            return
        table, seat = interaction.client.venue.seat(interaction, found["match"])
        table.live.attend(seat)
        await table.panels.open(seat, interaction)


class RemindButton(Control, template="remind"):
    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        await acknowledge(interaction)
        member, db = str(interaction.user.id), interaction.client.arena.db
        wanted = not await db.read(lambda tx: threads.wants_reminders(tx, member))
        await db.write(lambda tx: threads.set_reminders(tx, member, wanted))
        on = "🔔 I'll DM you when it is your turn, if your DMs are open. Press again to stop."
        await tell(interaction, on if wanted else "🔕 I won't send you any more direct messages.")


def role_button(match_id: str) -> PanelButton:
    return PanelButton.button(f"panel:{match_id}", "My role", discord.ButtonStyle.success)


def remind_button() -> RemindButton:
    return RemindButton.button("remind", "DM me on my turn")


@dataclass(slots=True)
class _Screen:
    interaction: Interaction
    """The member's latest, whose token can edit the panel."""
    message: int | None
    bell: Bell = field(default_factory=Bell)
    clicked: Bell = field(default_factory=Bell)
    drawn: object = None
    pictured: Scene | None = None
    picture_url: str | None = None


class Panels:
    def __init__(self, bot: "Bluffhouse", table: "Table") -> None:
        self._bot, self._table = bot, table
        self._screens: dict[str, _Screen] = {}
        self._last_words: str | None = None

    def refresh(self) -> None:
        for screen in self._screens.values():
            screen.bell.ring()

    def close(self, notice: str = CLOSED) -> None:
        self._last_words = notice
        self.refresh()

    async def open(self, seat: str, interaction: Interaction) -> None:
        """Answer with the panel at once. Its map follows, when it has been drawn."""
        if is_on_own_screen(interaction):
            await acknowledge(interaction)
            self.adopt(seat, interaction)
            return
        panel = self._table.live.panel(seat)
        embed, controls = self._draw(seat, panel)
        answer = partial(interaction.response.send_message, embed=embed, view=view(controls), ephemeral=True)
        sent, older = await answer_first(interaction, answer), self._screens.get(seat)
        message = sent.message_id if sent else None
        _lighten(interaction)
        self._show(seat, _Screen(interaction, message, drawn=_face(embed, controls, None)))
        if older:
            with suppress(*TROUBLE):
                await older.interaction.delete_original_response()

    def adopt(self, seat: str, interaction: Interaction) -> None:
        """A click on a panel brings a fresh token for it. It is redrawn, which also clears its selects."""
        screen, message = self._screens.get(seat), interaction.message.id if interaction.message else None
        _lighten(interaction)
        if screen and screen.message == message:
            screen.interaction, screen.drawn = interaction, None
            screen.bell.ring()
            screen.clicked.ring()
        else:
            self._show(seat, _Screen(interaction, message))

    def _show(self, seat: str, screen: _Screen) -> None:
        if older := self._screens.get(seat):
            older.bell.ring()
        self._screens[seat] = screen
        self._bot.spawn(self._keep_current(seat, screen))

    async def _keep_current(self, seat: str, screen: _Screen) -> None:
        while self._screens.get(seat) is screen:
            left = (screen.interaction.created_at + LIFE - utcnow()).total_seconds()
            gone = self._table.live.record.seat(seat).stand_in
            notice = CLOSED if gone else self._last_words or (LAPSED if left < 1 else None)
            screen.clicked = Bell()
            try:
                async with asyncio.timeout(EDIT_SECONDS):
                    edited = await self._redraw(seat, screen, notice)
            except TROUBLE as trouble:
                log.info("A panel could not be refreshed: %r", trouble)
                if notice or not is_passing(trouble):
                    break
                await asyncio.sleep(RETRY_SECONDS)
                continue
            if notice:
                break
            if edited:
                await screen.clicked.wait(EDIT_GAP_SECONDS)
            await screen.bell.wait(left - EDIT_GAP_SECONDS * edited)
        if self._screens.get(seat) is screen:
            del self._screens[seat]

    async def _redraw(self, seat: str, screen: _Screen, notice: str | None) -> bool:
        panel = self._table.live.panel(seat)
        embed, controls = self._draw(seat, panel, notice)
        face, token = _face(embed, controls, panel.scene), screen.interaction
        if face == screen.drawn:
            return False
        changes: dict[str, Any] = {}
        url = screen.picture_url
        if panel.scene is None:
            changes["attachments"], url = [], None
        elif panel.scene != screen.pictured:
            file = attachment(await asyncio.to_thread(ship.scene, panel.scene))
            changes["attachments"], url = [file], file.uri
        await token.edit_original_response(embed=embed.set_image(url=url), view=view(controls), **changes)
        screen.drawn = face if screen.interaction is token else None
        screen.pictured, screen.picture_url = panel.scene, url
        return True

    def _draw(
        self, seat: str, panel: Panel, notice: str | None = None
    ) -> tuple[discord.Embed, list[discord.ui.Item[Any]]]:
        live, match_id = self._table.live, self._table.live.record.id
        embed = discord.Embed(description=escape(panel.summary, 550), colour=COLOUR)
        embed.set_author(name=cut(panel.title, 200), icon_url=self._bot.venue.faces.persona(seat).avatar_url)
        for section in panel.sections[:5]:
            text = lines((_item(line) for line in section.lines), 900)
            embed.add_field(name=cut(section.title, 60), value=text, inline=False)
        if notice:
            refresh = PanelButton.button(f"panel:{match_id}", "Refresh")
            return embed.set_footer(text=notice), [refresh] if notice == LAPSED else []
        if (decision := live.shown.decisions.get(seat)) is None:
            return embed, [spectators.spectate_button(match_id)] if live.is_out(seat) else []
        ends = self._table.deadline()
        clock = f"⏳ Ends {countdown(ends)}" if ends else "⏳ The clock starts when the thread has caught up."
        if live.shown.phase.quiet and not decision.due:
            clock = "✅ The table isn't waiting for you. You can still change your move."
        embed.add_field(name=escape(decision.prompt, 250), value=clock, inline=False)
        return embed, moves.controls(match_id, decision.id, decision.offers, spare=0)


def _lighten(interaction: Interaction) -> None:
    """One that is kept for its token is freed only by a full collection, so it lets go of its bulk now."""
    interaction.message = None


def _item(line: str) -> str:
    """A numbered line keeps its number, which the map repeats."""
    number, dot, rest = line.partition(". ")
    return f"`{number}` {escape(rest)}" if dot and number.isdecimal() else escape(line)


def _face(embed: discord.Embed, controls: list[discord.ui.Item[Any]], scene: Scene | None) -> object:
    """All that a member would see, for telling whether it has changed."""
    return embed.to_dict(), [control.to_component_dict() for control in controls], scene


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(PanelButton, RemindButton)
