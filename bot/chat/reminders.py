"""A direct message on their turn, for members who asked for one. No game depends on it."""

import asyncio
import logging
from typing import TYPE_CHECKING

import discord

from bot.arena.lobbies import Playing
from bot.chat.text import thread_link
from bot.chat.wire import TROUBLE
from storage import threads

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

log = logging.getLogger(__name__)

GAP_SECONDS = 45


class Reminders:
    def __init__(self, bot: "Bluffhouse", playing: Playing) -> None:
        self._bot, self._playing = bot, playing
        self._latest: dict[str, tuple[str, float]] = {}

    def send(self) -> None:
        """Remind each person who has a new decision, unless they have only just been reminded."""
        live, now = self._playing.live, asyncio.get_running_loop().time()
        for seat, decision in live.shown.decisions.items():
            member = live.holders[seat].member
            decision_id, at = self._latest.get(seat, ("", now - GAP_SECONDS))
            if member and live.seat_of(member) and decision.id != decision_id and now - at >= GAP_SECONDS:
                self._latest[seat] = decision.id, now
                self._bot.spawn(self._remind(member))

    async def _remind(self, member: str) -> None:
        if not await self._bot.arena.db.read(lambda tx: threads.wants_reminders(tx, member)):
            return
        try:
            channel = await self._bot.create_dm(discord.Object(int(member)))
            await channel.send(
                f"It's your turn in {self._playing.live.game.title}: {thread_link(self._playing.thread)}"
            )
        except discord.Forbidden:
            # Repeated refusals count toward a ban of the bot's address.
            await self._bot.arena.db.write(lambda tx: threads.set_reminders(tx, member, False))
        except TROUBLE as trouble:
            log.info("A reminder was not delivered: %r", trouble)
