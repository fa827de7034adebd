"""Screens that each member leafs through alone. A control holds the address of the screen that it opens."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeVar

import discord
from discord import app_commands, ui

from bot.chat.answers import Interaction, acknowledge, is_on_own_screen, think
from bot.chat.controls import COLOUR, MOST_OPTIONS, Control, attachment, suggestions, view
from bot.chat.text import cut
from bot.pictures.picture import Picture
from games.core import Refusal, clean_text
from games.registry import GAMES
from storage import seasons

T = TypeVar("T")

DESCRIPTION_LIMIT = 4096
GAME_CHOICES = [app_commands.Choice(name=game.title, value=game.key) for game in GAMES]
OUT_OF_DATE = "That button is out of date. Use its command again."
_SHARE = "share"


@dataclass(frozen=True, slots=True)
class Screen:
    title: str
    text: str
    """The title and the text show markup, so escape what goes into them."""
    controls: Sequence[ui.Item[Any]] = ()
    picture: Picture | None = None
    footer: str = ""

    def compose(self) -> tuple[discord.Embed, list[discord.File], ui.View]:
        text = cut(self.text, DESCRIPTION_LIMIT)
        embed = discord.Embed(title=cut(self.title, 256), description=text, colour=COLOUR)
        files = [attachment(self.picture)] if self.picture else []
        embed.set_image(url=files[0].uri if files else None).set_footer(text=cut(self.footer, 500) or None)
        return embed, files, view(self.controls)


class Link(Control, template=""):
    """Subclass it with a prefix, the template `PREFIX:.+`, and `screen`."""

    prefix: ClassVar[str]
    addresses: ClassVar[str] = ".*"
    """The pattern of those that `screen` can read. A message may come from a version that had others."""

    @classmethod
    async def screen(cls, interaction: Interaction, address: str) -> Screen:
        raise NotImplementedError

    @classmethod
    async def open(cls, interaction: Interaction, address: str) -> None:
        await hold(interaction)
        await show(interaction, await cls.screen(interaction, address))

    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        tag, _, address = self.custom_id.removeprefix(f"{self.prefix}:").partition(":")
        address = self.picked[0] if self.picked else address
        if not re.fullmatch(self.addresses, address):
            raise Refusal(OUT_OF_DATE)
        if tag != _SHARE:
            await self.open(interaction, address)
            return
        await acknowledge(interaction)
        if not (interaction.permissions.send_messages or interaction.permissions.send_messages_in_threads):
            raise Refusal("You can share this only where you may post.")
        embed, files, _ = (await self.screen(interaction, address)).compose()
        embed.set_author(name=f"Shared by {clean_text(interaction.user.display_name)}")
        await interaction.followup.send(embed=embed, files=files, view=view([self.to(address, "Browse")]))

    @classmethod
    def to(cls, address: object, label: str, *, tag: str = "go", enabled: bool = True) -> Self:
        """The tag tells apart two buttons of one message that lead to the same screen."""
        link = cls.button(f"{cls.prefix}:{tag}:{address}", label)
        link.item.disabled = not enabled  # type: ignore[attr-defined]
        return link

    @classmethod
    def share(cls, address: object) -> Self:
        return cls.to(address, "Share", tag=_SHARE)

    @classmethod
    def steps(cls, page: int, pages: int, address_of: Callable[[int], object]) -> list[Self]:
        """Previous and Next, each greyed where there is no such page."""
        if pages <= 1:
            return []
        return [
            cls.to(address_of(to if 0 <= to < pages else page), label, tag=tag, enabled=0 <= to < pages)
            for to, label, tag in ((page - 1, "Previous", "back"), (page + 1, "Next", "next"))
        ]

    @classmethod
    def menu(cls, tag: str, placeholder: str, labels: Mapping[T, str], current: T | None = None) -> Self:
        options = [
            discord.SelectOption(
                label=cut(clean_text(label), 100) or "?", value=str(address), default=address == current
            )
            for address, label in list(labels.items())[:MOST_OPTIONS]
        ]
        return cls(ui.Select(custom_id=f"{cls.prefix}:{tag}:", placeholder=placeholder, options=options))


async def hold(interaction: Interaction) -> None:
    """Answer at once. A click on a member's own screen changes that one; all else opens a private one."""
    await (acknowledge if is_on_own_screen(interaction) else think)(interaction)


async def show(interaction: Interaction, screen: Screen) -> None:
    """Call `hold` first."""
    embed, files, controls = screen.compose()
    await interaction.edit_original_response(embed=embed, attachments=files, view=controls)


def page_of(things: Sequence[T], page: int, size: int) -> tuple[Sequence[T], int, int]:
    """The things on that page, its number from 0 and the count of pages. Past the end is the last page."""
    pages = max(1, -(-len(things) // size))
    page = min(page, pages - 1)
    return things[page * size : (page + 1) * size], page, pages


def handle(name: str) -> str:
    """Stands in an address for a name that may be too long for a custom id."""
    return hashlib.blake2s(name.encode(), digest_size=8).hexdigest()


def named(wanted: str, names: Iterable[str]) -> str | None:
    """The name behind a handle."""
    return next((name for name in names if handle(name) == wanted), None)


async def season_behind(interaction: Interaction, wanted: str) -> str | None:
    return named(wanted, await interaction.client.arena.db.read(seasons.names))


async def suggest_seasons(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return suggestions(reversed(await interaction.client.arena.db.read(seasons.names)), typed)
