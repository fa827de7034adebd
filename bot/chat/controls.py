"""Buttons, selects and forms. All that a click needs is in its custom id, so it outlives a restart."""

import io
import re
from collections.abc import Iterable
from typing import Any, Self

import discord
from discord import app_commands, ui

from bot.chat.answers import Interaction, explain
from bot.chat.text import cut
from bot.pictures.picture import Picture
from bot.pictures.style import GOLD

COLOUR = discord.Colour.from_str(GOLD)
MOST_OPTIONS = 25


class Control(ui.DynamicItem[ui.Item[Any]], template=""):
    """Subclass it with a template, write `act`, and give the class to `bot.add_dynamic_items`."""

    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        """Handle a click. `found` is the template's match on the custom id."""
        raise NotImplementedError

    @classmethod
    def button(
        cls, custom_id: str, label: str, style: discord.ButtonStyle = discord.ButtonStyle.secondary
    ) -> Self:
        return cls(ui.Button(custom_id=custom_id, label=cut(label, 80), style=style))

    @property
    def picked(self) -> list[str]:
        """The values chosen, if this is a select."""
        return self.item.values if isinstance(self.item, ui.Select) else []

    @classmethod
    async def from_custom_id(cls, _: discord.Interaction[Any], item: ui.Item[Any], __: re.Match[str]) -> Self:
        return cls(item)

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        try:
            if found := self.template.fullmatch(self.custom_id):
                await self.act(interaction, found)
        except Exception as error:
            await explain(interaction, error)


class Form(ui.Modal):
    async def on_error(self, interaction: discord.Interaction[Any], error: Exception, /) -> None:  # type: ignore[override]
        await explain(interaction, error)


def view(items: Iterable[ui.Item[Any]]) -> ui.View:
    """Controls and link buttons for one send or edit."""
    made = ui.View(timeout=None)
    for item in items:
        made.add_item(item)
    # discord.py would keep a live view for 15 minutes, and unregister its controls when it expires.
    made.stop()
    return made


def attachment(picture: Picture) -> discord.File:
    """An embed shows it with `set_image(url=file.uri)`."""
    return discord.File(io.BytesIO(picture.data), picture.name, description=picture.alt)


def suggestions(values: Iterable[str], typed: str) -> list[app_commands.Choice[str]]:
    """For autocomplete: the values that hold what has been typed."""
    wanted = typed.strip().casefold()
    fitting = [value for value in values if wanted in value.casefold() and len(value) <= 100]
    return [app_commands.Choice(name=value, value=value) for value in fitting[:MOST_OPTIONS]]
