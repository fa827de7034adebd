"""Each seat's face. A webhook's avatar must be an address, so faces are kept as the application's emoji."""

import asyncio
import logging
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

import discord

from bot.chat.text import cut
from bot.chat.wire import TROUBLE
from bot.pictures.avatars import avatar

log = logging.getLogger(__name__)

UPLOAD_SECONDS = 15
_DEFAULT_FACES = 6
_BANNED = re.compile("discord|clyde", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Persona:
    name: str
    avatar_url: str


class Faces:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._emoji: dict[str, discord.Emoji] = {}
        self._listed = False
        self._uploading = asyncio.Lock()

    async def prepare(self, seats: Iterable[str]) -> None:
        """Upload the faces that are missing, for a whole table at once. A game goes on without them."""
        try:
            async with asyncio.timeout(UPLOAD_SECONDS), self._uploading:
                if not self._listed:
                    self._emoji = {each.name: each for each in await self._client.fetch_application_emojis()}
                    self._listed = True
                for seat in seats:
                    if (name := _emoji_name(seat)) not in self._emoji:
                        image = (await asyncio.to_thread(avatar, seat)).data
                        self._emoji[name] = await self._client.create_application_emoji(
                            name=name, image=image
                        )
        except TROUBLE as trouble:
            self._listed = False
            log.warning("Some seats have Discord's default avatars for now: %r", trouble)

    def persona(self, seat: str, holder: str | None = None) -> Persona:
        name = cut(f"{seat} · {holder}", 80) if holder and not _BANNED.search(holder) else seat
        if emoji := self._emoji.get(_emoji_name(seat)):
            return Persona(name, emoji.url)
        return Persona(
            name, f"{discord.Asset.BASE}/embed/avatars/{zlib.crc32(seat.encode()) % _DEFAULT_FACES}.png"
        )

    def badge(self, seat: str) -> str:
        """The seat's name in bold, after its face."""
        return f"{self._emoji.get(_emoji_name(seat), '')} **{seat}**".lstrip()


def _emoji_name(seat: str) -> str:
    return "seat_" + re.sub(r"[^a-z0-9]", "_", seat.lower())[:27]
