"""Everything posted in the threads of one channel: paced, retried, and sent through its one webhook."""

import asyncio
import logging
import secrets
from collections import deque
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import discord

from bot.arena.lobbies import CHANNEL_POSTS_A_MINUTE
from bot.chat.controls import attachment, view
from bot.chat.personas import Persona
from bot.chat.text import escape, lines
from bot.chat.wire import TROUBLE, is_passing, persist
from bot.pictures.picture import Picture

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

log = logging.getLogger(__name__)

BURST = 4
GAP = 60 / (CHANNEL_POSTS_A_MINUTE - BURST)
"""With this between posts once a burst is spent, no minute holds more than the channel's limit."""
RETRY_SECONDS = (1, 3, 5, 10, 20, 30, *[60] * 9)
EDIT_RETRY_SECONDS = (1, 3, 10, 30)
CALL_SECONDS = 75
"""Longer than the waits that Discord imposes on a busy channel."""
WEBHOOK_RETRY_SECONDS = 60

GONE = "The game's thread or channel was deleted."
_UNKNOWN_CHANNEL = 10003
_BLOCKED_BY_AUTOMOD = (200000, 240000)


class Undeliverable(Exception):
    """Nothing can be posted in the thread. Its message says why, for members."""


class Unreachable(Undeliverable):
    """Discord itself is failing, so a later try may work."""


@dataclass(frozen=True, slots=True)
class Letter:
    text: str = ""
    controls: tuple[discord.ui.Item[Any], ...] = ()
    persona: Persona | None = None
    """Who speaks. With none it is the bot, which alone can send embeds and pictures, and edit."""
    embed: discord.Embed | None = None
    picture: Picture | None = None
    key: str | None = None
    """For a few minutes, Discord drops a second message of the bot's with this key, even after a restart."""

    def fields(self) -> dict[str, Any]:
        embeds = [self.embed] if self.embed else []
        return {"content": self.text or None, "embeds": embeds, "view": view(self.controls)}


class Outbox:
    def __init__(self, bot: "Bluffhouse", channel: int) -> None:
        self._bot, self._channel = bot, channel
        self._loop = asyncio.get_running_loop()
        self._first: deque[asyncio.Future[None]] = deque()
        self._others: deque[asyncio.Future[None]] = deque()
        self._dealing: asyncio.Task[None] | None = None
        self._spent_until = 0.0
        self._webhook: discord.Webhook | None = None
        self._webhook_retry_at = 0.0
        self._finding_webhook = asyncio.Lock()
        self._unsent_edits: dict[int, Letter] = {}
        self._editors: dict[int, asyncio.Task[None]] = {}

    async def turn(self, *, people: bool) -> None:
        """Wait for leave to send one letter. Games with people go first; otherwise it is first come."""
        granted = self._loop.create_future()
        (self._first if people else self._others).append(granted)
        if self._dealing is None or self._dealing.done():
            self._dealing = self._bot.spawn(self._deal_turns())
        await granted

    def count_post(self) -> None:
        """Count a post toward the channel's limit. A `turn` does so by itself."""
        self._spent_until = max(self._spent_until, self._loop.time()) + GAP

    async def send(self, thread: int, letter: Letter) -> int:
        """Post after a `turn`, and give the message's id. It ends in bounded time, however Discord fails."""
        letter = replace(letter, key=letter.key or secrets.token_hex(8))
        for pause in (*RETRY_SECONDS, 0):
            try:
                async with asyncio.timeout(CALL_SECONDS):
                    return await self._attempt(thread, letter)
            except TROUBLE as trouble:
                log.warning("A post to thread %s failed: %r", thread, trouble)
                # With 401 the token has been reset, and the game should wait for a start with the new one.
                if (
                    isinstance(trouble, discord.HTTPException)
                    and not is_passing(trouble)
                    and trouble.status != 401
                ):
                    letter = _after_rejection(letter, trouble)
                else:
                    await asyncio.sleep(pause)
        raise Unreachable("Discord kept failing to take the game's posts.")

    def edit(self, channel: int, message: int, letter: Letter) -> asyncio.Task[None]:
        """Change a message of the bot's, in the background. The newest edit wins, and a failure is logged."""
        self._unsent_edits[message] = letter
        if message not in self._editors:
            self._editors[message] = self._bot.spawn(self._keep_editing(channel, message))
        return self._editors[message]

    async def _keep_editing(self, channel: int, message: int) -> None:
        target = self._bot.get_partial_messageable(channel).get_partial_message(message)

        async def attempt() -> None:
            letter = self._unsent_edits[message]
            async with asyncio.timeout(CALL_SECONDS):
                await target.edit(**letter.fields())
            if self._unsent_edits[message] is letter:
                del self._unsent_edits[message]

        try:
            while message in self._unsent_edits:
                await persist(attempt, EDIT_RETRY_SECONDS)
        except TROUBLE as trouble:
            log.warning("Message %s could not be edited: %r", message, trouble)
        finally:
            del self._editors[message]
            self._unsent_edits.pop(message, None)

    async def _deal_turns(self) -> None:
        while self._first or self._others:
            now = self._loop.time()
            if (wait := self._spent_until - (BURST - 1) * GAP - now) > 0.001:
                await asyncio.sleep(wait)
            elif not (granted := (self._first or self._others).popleft()).done():
                self.count_post()
                granted.set_result(None)

    async def _attempt(self, thread: int, letter: Letter) -> int:
        if persona := letter.persona:
            if message := await self._speak(thread, letter, persona):
                return message
            letter = replace(letter, text=lines([f"**{escape(persona.name)}**", letter.text]))
        files = [attachment(letter.picture)] if letter.picture else []
        place = self._bot.get_partial_messageable(thread)
        return (await place.send(**letter.fields(), files=files, nonce=letter.key or "")).id

    async def _speak(self, thread: int, letter: Letter, persona: Persona) -> int | None:
        """None if there is no webhook to be had. One that was deleted is replaced."""
        for _ in range(2):
            if (webhook := await self._find_webhook()) is None:
                break
            try:
                sent: discord.WebhookMessage = await webhook.send(
                    **letter.fields(),
                    username=persona.name,
                    avatar_url=persona.avatar_url,
                    thread=discord.Object(thread),
                    wait=True,
                )
            except discord.HTTPException as error:
                if is_passing(error) or error.code in (_UNKNOWN_CHANNEL, *_BLOCKED_BY_AUTOMOD):
                    raise
                log.warning("The webhook of channel %s refused a post: %r", self._channel, error)
                self._webhook = None
            else:
                return sent.id
        return None

    async def _find_webhook(self) -> discord.Webhook | None:
        async with self._finding_webhook:
            if self._webhook or self._loop.time() < self._webhook_retry_at:
                return self._webhook
            try:
                channel = self._bot.get_channel(self._channel) or await self._bot.fetch_channel(self._channel)
                if isinstance(channel, discord.TextChannel):
                    ours = [
                        hook
                        for hook in await channel.webhooks()
                        if hook.token and hook.user == self._bot.user
                    ]
                    self._webhook = ours[0] if ours else await channel.create_webhook(name="Bluffhouse")
            except discord.HTTPException as error:
                if is_passing(error):
                    raise
                log.warning(
                    "Channel %s has no webhook, so the bot speaks for seats: %r", self._channel, error
                )
                self._webhook_retry_at = self._loop.time() + WEBHOOK_RETRY_SECONDS
            return self._webhook


def _after_rejection(letter: Letter, error: discord.HTTPException) -> Letter:
    """What to try in place of a letter that Discord will never take."""
    if error.code == _UNKNOWN_CHANNEL:
        raise Undeliverable(GONE)
    if error.code in _BLOCKED_BY_AUTOMOD:
        return replace(letter, text="*This server's filters blocked a post here.*", embed=None, picture=None)
    if letter.picture:
        return replace(letter, picture=None, embed=letter.embed and letter.embed.copy().set_image(url=None))
    raise Undeliverable("The bot may no longer post in the game's thread. Check its permissions and locks.")
