"""Opens each server's exhibitions when they are due, and the form that schedules them."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from datetime import time
from typing import TYPE_CHECKING, cast

import discord
from discord import ui
from discord.ext import commands
from discord.utils import format_dt, utcnow

from bot.arena import exhibitions
from bot.arena.clock import Bell
from bot.chat import browsing, permissions, play
from bot.chat.answers import Interaction
from bot.chat.controls import Form
from bot.chat.text import countdown, escape
from games.core import Refusal
from storage import exhibitions as stored
from storage import servers
from storage.exhibitions import MOST_HOURS, Exhibition, Schedule

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

log = logging.getLogger(__name__)

LONGEST_NAP_SECONDS = 600
"""The wall clock can jump, as when the machine sleeps, so it is read again well within a game's lateness."""
USUAL_HOURS = 24


class Exhibitions(commands.Cog):
    def __init__(self, bot: "Bluffhouse") -> None:
        self._bot = bot
        self.bell = Bell()

    async def run(self) -> None:
        await self._bot.wait_until_ready()
        while not self._bot.venue.ready:  # noqa: ASYNC110
            await asyncio.sleep(1)
        while True:
            try:
                nap = await self._open_those_due()
            except Exception:
                log.exception("The schedule of exhibitions could not be read.")
                nap = LONGEST_NAP_SECONDS
            await self.bell.wait(nap)

    async def _open_those_due(self) -> float:
        """Gives the seconds until it is worth looking again."""
        arena = self._bot.arena
        while soonest := await arena.db.read(stored.soonest):
            if (left := (soonest.due - utcnow()).total_seconds()) > 0:
                return min(left + 0.1, LONGEST_NAP_SECONDS)
            for each in await exhibitions.claim(arena, utcnow()):
                self._bot.spawn(self._open(each))
        return MOST_HOURS * 3600

    async def _open(self, exhibition: Exhibition) -> None:
        bot, server = self._bot, exhibition.server
        try:
            channel = _channel(bot.get_guild(int(server)), exhibition.schedule.channel)
            rules = await bot.arena.db.read(lambda tx: servers.load(tx, server))
            await play.post_lobby(bot, exhibition.plan, {channel.id: channel}, None, rules)
        except Refusal as refusal:
            why = str(refusal)
            log.info("An exhibition in server %s was skipped: %s", server, why)
            await bot.arena.db.write(lambda tx: stored.note_trouble(tx, server, why))


class ScheduleForm(Form, title="Exhibitions"):
    def __init__(
        self, opener: Interaction, booked: Exhibition | None, then: Callable[[Interaction], Awaitable[None]]
    ) -> None:
        super().__init__(timeout=15 * 60)
        self._then, old = then, booked and booked.schedule
        here = opener.guild and opener.guild.get_channel(old.channel if old else opener.channel_id or 0)
        self._games: ui.Select[ScheduleForm] = ui.Select(
            custom_id="games",
            options=[
                discord.SelectOption(label=game.title, value=key, default=bool(old and key in old.games))
                for key, game in opener.client.arena.games.items()
            ],
            max_values=len(opener.client.arena.games),
        )
        self._channel: ui.ChannelSelect[ScheduleForm] = ui.ChannelSelect(
            custom_id="channel",
            channel_types=[discord.ChannelType.text],
            default_values=[here] if isinstance(here, discord.TextChannel) else [],
            required=True,
        )
        self._hours = _box("hours", str(old.every_hours if old else USUAL_HOURS), 3)
        self._at = _box("at", f"{booked.due:%H:%M}" if booked else "", 5)
        self._models = _box("models", ", ".join(old.models) if old else "", 2000)
        for label, hint, component in (
            ("Games", "They take turns. Their cost counts toward this server's daily cap.", self._games),
            ("Channel", None, self._channel),
            ("Hours between games", f"1 to {MOST_HOURS}", self._hours),
            (
                "Next game at, in UTC",
                f"It is {utcnow():%H:%M} in UTC now. Empty starts one at once.",
                self._at,
            ),
            ("Models", "With commas between. Empty draws from them all.", self._models),
        ):
            self.add_item(ui.Label(text=label, description=hint, component=component))

    async def on_submit(self, interaction: Interaction) -> None:  # type: ignore[override]
        server, bot = permissions.managed_server(interaction), interaction.client
        await browsing.hold(interaction)
        try:
            schedule = Schedule(
                games=tuple(self._games.values),
                channel=_channel(interaction.guild, self._channel.values[0].id).id,
                every_hours=_hours(self._hours.value.strip()),
                models=play.models_named(self._models.value),
            )
            await exhibitions.book(bot.arena, server, schedule, _time(self._at.value.strip()), utcnow())
        except Refusal as refusal:
            raise Refusal(f"{refusal} Nothing was changed.") from None
        cast(Exhibitions, bot.get_cog(Exhibitions.__cog_name__)).bell.ring()
        await self._then(interaction)


def describe(bot: "Bluffhouse", booked: Exhibition | None) -> list[str]:
    """The lines of the settings screen."""
    if booked is None:
        return ["**Exhibitions:** off"]
    schedule = booked.schedule
    games = ", then ".join(bot.arena.game(key).title for key in schedule.games)
    often = "every hour" if schedule.every_hours == 1 else f"every {schedule.every_hours} hours"
    cast_list = f", played by {escape(', '.join(schedule.models), 400)}" if schedule.models else ""
    return [
        f"**Exhibitions:** {games}, {often} in <#{schedule.channel}>{cast_list}",
        f"The next is {countdown(booked.due)}, at {format_dt(booked.due, 't')} your time.",
        *([f"⚠️ The last was skipped. {escape(booked.trouble, 500)}"] if booked.trouble else []),
    ]


def _box(key: str, default: str, most: int) -> ui.TextInput[ScheduleForm]:
    return ui.TextInput(custom_id=key, default=default or None, required=False, max_length=most)


def _channel(guild: discord.Guild | None, wanted: int) -> discord.TextChannel:
    channel = guild and guild.get_channel(wanted)
    if not isinstance(channel, discord.TextChannel):
        raise Refusal("Exhibitions need an ordinary text channel that still exists. Choose another.")
    return permissions.usable([channel])[channel.id]


def _hours(typed: str) -> int:
    if not typed:
        return USUAL_HOURS
    if not (typed.isdecimal() and 1 <= int(typed) <= MOST_HOURS):
        raise Refusal(f"The hours between games are a whole number, 1 to {MOST_HOURS}.")
    return int(typed)


def _time(typed: str) -> time | None:
    if not typed:
        return None
    if not (found := re.fullmatch(r"([01]?\d|2[0-3])(?:[:.]([0-5]\d))?", typed)):
        raise Refusal("The next game's time is on a 24-hour clock in UTC, such as 19:30.")
    return time(int(found[1]), int(found[2] or 0))


async def setup(bot: "Bluffhouse") -> None:
    await bot.add_cog(cog := Exhibitions(bot))
    bot.spawn(cog.run())
