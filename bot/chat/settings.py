"""/settings: what a server's managers may choose. Each change is saved as it is made."""

import math
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

import discord
from discord import app_commands, ui
from discord.ext import commands

from bot.chat import browsing, permissions
from bot.chat.answers import Interaction, manages_server, server_of
from bot.chat.browsing import Screen
from bot.chat.controls import MOST_OPTIONS, Control, Form
from bot.providers.spending import dollars
from games.core import Refusal
from storage import servers
from storage.database import Tx
from storage.servers import ServerSettings

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

TIMERS = {"lobby_seconds": "Lobby wait", "type_seconds": "Time to type", "tap_seconds": "Time to tap"}
CAP = "daily_cap_usd"


class SettingControl(Control, template=r"settings:(?P<what>channels|starters|numbers)"):
    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        server = _managed_server(interaction)
        if found["what"] == "numbers":
            chosen = await interaction.client.arena.db.read(lambda tx: servers.load(tx, server))
            await interaction.response.send_modal(NumbersForm(chosen, _ceiling(interaction)))
        elif isinstance(self.item, ui.ChannelSelect):
            await _change(interaction, {"channels": tuple(str(each.id) for each in self.item.values)})
        elif isinstance(self.item, ui.RoleSelect):
            await _change(interaction, {"starter_role": next((str(r.id) for r in self.item.values), None)})


class NumbersForm(Form, title="Timers and spending"):
    def __init__(self, chosen: ServerSettings, ceiling: float) -> None:
        super().__init__(timeout=15 * 60)
        labels = {key: "{}: {} to {} seconds".format(label, *_limits(key)) for key, label in TIMERS.items()}
        labels[CAP] = f"Daily cap: up to {dollars(ceiling)}"
        self._boxes: dict[str, ui.TextInput[NumbersForm]] = {}
        for key, label in labels.items():
            value = getattr(chosen, key)
            self._boxes[key] = ui.TextInput(
                custom_id=key,
                default=None if value is None else f"{min(value, ceiling) if key == CAP else value:g}",
                placeholder="Empty for the default",
                required=False,
                max_length=12,
            )
            self.add_item(ui.Label(text=label, component=self._boxes[key]))

    async def on_submit(self, interaction: Interaction) -> None:  # type: ignore[override]
        _managed_server(interaction)
        typed = {key: box.value.strip() for key, box in self._boxes.items()}
        timers = {key: _seconds(key, typed[key]) for key in TIMERS}
        await _change(interaction, {**timers, CAP: _cap(typed[CAP], _ceiling(interaction))})


class ServerChoices(commands.Cog):
    @app_commands.command(description="Choose this server's game channels, hosts, timers and spending cap.")
    @app_commands.default_permissions(manage_guild=True)
    async def settings(self, interaction: Interaction) -> None:
        server = _managed_server(interaction)
        await browsing.hold(interaction)
        chosen = await interaction.client.arena.db.read(lambda tx: servers.load(tx, server))
        await browsing.show(interaction, _screen(interaction, chosen))


def _managed_server(interaction: Interaction) -> str:
    """Checked on every use: a server can open the command to anyone, and a screen outlives a role."""
    if not manages_server(interaction):
        raise Refusal("Only members with Manage Server can see or change these settings.")
    return server_of(interaction)


def _ceiling(interaction: Interaction) -> float:
    return interaction.client.arena.settings.server_cap_usd


def _limits(key: str) -> tuple[int, int]:
    field = ServerSettings.model_json_schema()["properties"][key]
    return field["minimum"], field["maximum"]


def _seconds(key: str, typed: str) -> int:
    if not typed:
        return int(ServerSettings.model_fields[key].default)
    low, high = _limits(key)
    if not (typed.isdecimal() and low <= int(typed) <= high):
        raise Refusal(f"{TIMERS[key]} takes a whole number of seconds, {low} to {high}. Nothing was changed.")
    return int(typed)


def _cap(typed: str, ceiling: float) -> float | None:
    if not typed:
        return None
    try:
        usd = float(typed.removeprefix("$"))
    except ValueError:
        usd = math.nan
    if not 0 <= usd <= ceiling:
        raise Refusal(
            f"The daily cap takes dollars, such as 0.50, from 0 to the operator's cap of {dollars(ceiling)}. "
            "Nothing was changed."
        )
    return usd


async def _change(interaction: Interaction, changes: Mapping[str, object]) -> None:
    server = server_of(interaction)

    def write(tx: Tx) -> ServerSettings:
        chosen = ServerSettings.model_validate({**servers.load(tx, server).model_dump(), **changes})
        servers.save(tx, server, chosen)
        return chosen

    await browsing.hold(interaction)
    await browsing.show(interaction, _screen(interaction, await interaction.client.arena.db.write(write)))


def _screen(interaction: Interaction, chosen: ServerSettings) -> Screen:
    guild, role, own = interaction.guild, chosen.starter_role, chosen.daily_cap_usd
    # Discord rejects a select whose default no longer exists.
    channels = [found for each in chosen.channels if guild and (found := guild.get_channel(int(each)))]
    starters = guild.get_role(int(role)) if guild and role else None
    ceiling = _ceiling(interaction)
    cap = f"{dollars(ceiling)}, set by the operator"
    if own is not None and own < ceiling:
        cap = f"{dollars(own)}, under the operator's {dollars(ceiling)}"
    told = [
        f"**Game channels:** {' '.join(f'<#{each}>' for each in chosen.channels) or 'any'}",
        *(
            f"⚠️ In {each.mention} I still need: {', '.join(lacking)}."
            for each in channels
            if (lacking := permissions.missing(each.permissions_for(each.guild.me)))
        ),
        f"**Who may start games:** {f'<@&{role}>' if role else 'everyone'}",
        *(f"**{label}:** {getattr(chosen, key)} seconds" for key, label in TIMERS.items()),
        f"**Daily cap on model spending:** {cap}",
    ]
    where: ui.ChannelSelect[ui.View] = ui.ChannelSelect(
        custom_id="settings:channels",
        placeholder="Game channels: any",
        channel_types=[discord.ChannelType.text],
        min_values=0,
        max_values=MOST_OPTIONS,
        default_values=channels,
    )
    who: ui.RoleSelect[ui.View] = ui.RoleSelect(
        custom_id="settings:starters",
        placeholder="Who may start games: everyone",
        min_values=0,
        default_values=[starters] if starters else [],
    )
    numbers = SettingControl.button("settings:numbers", "Timers and spending")
    footer = "Changes are saved at once, and hold for new games."
    controls = [SettingControl(where), SettingControl(who), numbers]
    return Screen("Server settings", "\n".join(told), controls, footer=footer)


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(SettingControl)
    await bot.add_cog(ServerChoices())
