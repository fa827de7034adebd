"""/settings: what a server's managers may choose. Each change is saved as it is made."""

import math
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

import discord
from discord import app_commands, ui
from discord.ext import commands

from bot.chat import browsing, exhibitions, permissions, pings
from bot.chat.answers import Interaction, open_form, server_of
from bot.chat.browsing import Screen
from bot.chat.controls import MOST_OPTIONS, Control, Form
from bot.providers.spending import dollars
from games.core import Refusal
from storage import exhibitions as bookings
from storage import servers
from storage.database import Tx
from storage.exhibitions import Exhibition
from storage.servers import ServerSettings

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

TIMERS = {"lobby_seconds": "Lobby wait", "type_seconds": "Time to type", "tap_seconds": "Time to tap"}
CAP = "daily_cap_usd"


class SettingControl(
    Control, template=r"settings:(?P<what>channels|starters|ping|numbers|exhibitions|no-exhibitions)"
):
    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        server, db, what = permissions.managed_server(interaction), interaction.client.arena.db, found["what"]
        if what == "numbers":
            chosen = await db.read(lambda tx: servers.load(tx, server))
            await open_form(interaction, NumbersForm(chosen, _ceiling(interaction)))
        elif what == "exhibitions":
            booked = await db.read(lambda tx: bookings.find(tx, server))
            await open_form(interaction, exhibitions.ScheduleForm(interaction, booked, _show))
        elif what == "no-exhibitions":
            await browsing.hold(interaction)
            await db.write(lambda tx: bookings.delete(tx, server))
            await _show(interaction)
        elif isinstance(self.item, ui.ChannelSelect):
            await _change(interaction, {"channels": tuple(str(each.id) for each in self.item.values)})
        elif isinstance(self.item, ui.RoleSelect):
            role = next((str(each.id) for each in self.item.values), None)
            if what == "ping" and role == server:  # The id of @everyone is the server's.
                raise Refusal("I never ping everyone. Choose a role that members can opt into.")
            await _change(interaction, {"ping_role" if what == "ping" else "starter_role": role})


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
        permissions.managed_server(interaction)
        typed = {key: box.value.strip() for key, box in self._boxes.items()}
        timers = {key: _seconds(key, typed[key]) for key in TIMERS}
        await _change(interaction, {**timers, CAP: _cap(typed[CAP], _ceiling(interaction))})


class ServerChoices(commands.Cog):
    @app_commands.command(
        description="Choose this server's channels, hosts, pings, exhibitions, timers and cap."
    )
    @app_commands.default_permissions(manage_guild=True)
    async def settings(self, interaction: Interaction) -> None:
        permissions.managed_server(interaction)
        await browsing.hold(interaction)
        await _show(interaction)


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

    def write(tx: Tx) -> None:
        chosen = ServerSettings.model_validate({**servers.load(tx, server).model_dump(), **changes})
        servers.save(tx, server, chosen)

    await browsing.hold(interaction)
    await interaction.client.arena.db.write(write)
    await _show(interaction)


async def _show(interaction: Interaction) -> None:
    server, db = server_of(interaction), interaction.client.arena.db
    chosen, booked = await db.read(lambda tx: (servers.load(tx, server), bookings.find(tx, server)))
    await browsing.show(interaction, _screen(interaction, chosen, booked))


def _describe_ping(role: discord.Role | None) -> list[str]:
    if role is None:
        return ["**Ping when a lobby opens:** nobody"]
    told = [f"**Ping when a lobby opens:** {role.mention}, at most once in {pings.QUIET_MINUTES} minutes"]
    if not (role.mentionable or role.guild.me.guild_permissions.mention_everyone):
        told.append("⚠️ Nobody is notified until you switch on **Allow anyone to @mention this role** for it.")
    return told


def _role_menu(what: str, placeholder: str, role: discord.Role | None) -> SettingControl:
    chosen = [role] if role else []
    return SettingControl(
        ui.RoleSelect(
            custom_id=f"settings:{what}", placeholder=placeholder, min_values=0, default_values=chosen
        )
    )


def _screen(interaction: Interaction, chosen: ServerSettings, booked: Exhibition | None) -> Screen:
    guild, role, own = interaction.guild, chosen.starter_role, chosen.daily_cap_usd
    # Discord rejects a select whose default no longer exists.
    channels = [found for each in chosen.channels if guild and (found := guild.get_channel(int(each)))]
    starters = guild.get_role(int(role)) if guild and role else None
    pinged = guild.get_role(int(chosen.ping_role or 0)) if guild else None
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
        *_describe_ping(pinged),
        *(f"**{label}:** {getattr(chosen, key)} seconds" for key, label in TIMERS.items()),
        f"**Daily cap on model spending:** {cap}",
        *exhibitions.describe(interaction.client, booked),
    ]
    where: ui.ChannelSelect[ui.View] = ui.ChannelSelect(
        custom_id="settings:channels",
        placeholder="Game channels: any",
        channel_types=[discord.ChannelType.text],
        min_values=0,
        max_values=MOST_OPTIONS,
        default_values=channels,
    )
    controls = [
        SettingControl(where),
        _role_menu("starters", "Who may start games: everyone", starters),
        _role_menu("ping", "Ping when a lobby opens: nobody", pinged),
        SettingControl.button("settings:numbers", "Timers and spending"),
        SettingControl.button("settings:exhibitions", "Schedule exhibitions"),
        *([SettingControl.button("settings:no-exhibitions", "Stop exhibitions")] if booked else []),
    ]
    footer = "Changes are saved at once, and hold for new games."
    return Screen("Server settings", "\n".join(told), controls, footer=footer)


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(SettingControl)
    await bot.add_cog(ServerChoices())
