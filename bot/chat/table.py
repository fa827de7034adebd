"""A live match in its thread: the stage that the runner plays on."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

import discord
from discord.utils import utcnow

from bot.arena.clock import Bell
from bot.arena.gallery import Gallery, names_holders
from bot.arena.lobbies import Playing
from bot.arena.stage import Snapshot
from bot.chat import moves, posts
from bot.chat.outbox import Letter, Undeliverable
from bot.chat.panels import Panels, remind_button, role_button
from bot.chat.peeking import peek_button
from bot.chat.posts import Post
from bot.chat.reminders import Reminders
from bot.chat.spectators import spectate_button
from bot.chat.text import lines, small
from games.core import Refusal
from storage import threads
from storage.database import Unwritable
from storage.matches import MatchRecord

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

log = logging.getLogger(__name__)

TALLY_GAP_SECONDS = 2
CLOCK_GAP_SECONDS = 30
"""In free chat the deadline is repeated this often, so that it never scrolls far away."""
GLANCE_CHARACTERS, CHARACTERS_A_SECOND, LONGEST_READ_SECONDS = 80, 40, 6
SLOW_POST_SECONDS = 2
IDLE_SECONDS = 3600
RESUMED = "The bot restarted. Nothing was lost, and the clock starts again."
FRESH_PANEL = "Press **My role** for a fresh panel."


@dataclass(slots=True)
class _Tally:
    """The one message that shows a phase's tally."""

    phase: str
    message: int
    above: str
    letter: Letter
    edited_at: float
    last_words: str
    """What it should say once the phase is over."""


class Table:
    def __init__(self, bot: "Bluffhouse", playing: Playing, resumed: str = RESUMED) -> None:
        self.live, self.thread = playing.live, playing.thread
        self.panels = Panels(bot, self)
        self._bot, self._faces, self._outbox = bot, bot.venue.faces, bot.venue.outbox(self.thread.channel)
        self._reminders = Reminders(bot, playing)
        self._people = self.live.record.private
        self._now = asyncio.get_running_loop().time
        self._cursor = self.thread.cursor or 0
        self.gallery = Gallery(bot.arena, self.live, lambda: self._cursor)
        resumed += f" {FRESH_PANEL}" * self._people
        self._notice = "" if self.thread.cursor is None else small(resumed)
        self._announced: Snapshot | None = None
        self._deadline: tuple[tuple[str, float | None], datetime] | None = None
        self._clock_shown: tuple[datetime | None, float] = None, 0
        self._tally: _Tally | None = None
        self._reading_until = 0.0
        self._bell = Bell()
        self._progress = asyncio.Event()
        self._silenced = False

    async def run(self) -> MatchRecord:
        posting = self._bot.spawn(self._keep_posting())
        try:
            return await self.live.run(self)
        finally:
            posting.cancel()

    def abort(self, reason: str) -> None:
        with suppress(Refusal):  # It may have just ended by itself.
            self.live.stop(reason)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Stop the clock while Discord keeps members from the game."""
        with self.live.held():
            yield
        self._deadline = None
        self.refresh()

    def is_free_chat(self) -> bool:
        shown = self.live.shown
        return not shown.phase.quiet and any(decision.standing for decision in shown.decisions.values())

    def deadline(self) -> datetime | None:
        """When the phase ends. None while its clock stands still, waiting for the prompt to be posted."""
        return self._fix_deadline() if self._is_announced() else None

    # The runner's side.

    def refresh(self) -> None:
        self._bell.ring()
        self.panels.refresh()

    async def caught_up(self) -> None:
        while not (self._silenced or self._is_announced()):
            self._progress.clear()
            await self._progress.wait()

    # Posting.

    async def _keep_posting(self) -> None:
        try:
            await self._faces.prepare(seat.name for seat in self.live.record.seats)
            if self.thread.cursor is None:
                await self._post_opening()
            while True:
                rest = self._edit_tally()
                if posts.next_post(self.live, self._cursor) or self._needs_prompt() or self._needs_tally():
                    await self._post_next()
                else:
                    self._note_announced(self.live.shown)
                    await self._bell.wait(rest)
        except Undeliverable as cause:
            self.abort(str(cause))
        except Exception:
            log.exception("The thread of match %s failed.", self.thread.match)
            self.abort("Something went wrong inside Bluffhouse. The log has the details.")
        finally:
            self._silenced = True
            self._progress.set()

    async def _post_opening(self) -> None:
        match_id = self.thread.match
        controls: tuple[discord.ui.Item[Any], ...] = (spectate_button(match_id), peek_button(match_id))
        if self._people:
            controls = role_button(match_id), remind_button(), spectate_button(match_id)
        await self._outbox.turn(people=self._people)
        opening = posts.opening(self.live, self._faces)
        await self._send(Letter(controls=controls, embed=opening, key=f"{match_id}:opening"))
        await self._advance(0)

    async def _post_next(self) -> None:
        if (unread := self._reading_until - self._now()) > 0:
            await asyncio.sleep(unread)
        await self._outbox.turn(people=self._people)
        # Composed only now, so that it takes in whatever happened during the wait.
        shown, chatting = self.live.shown, self.is_free_chat()
        post = posts.next_post(self.live, self._cursor)
        if post is None or (self._needs_tally() and self._is_announced()):
            post = Post("", 0)
        is_last = not post.events or posts.next_post(self.live, self._cursor + post.events) is None
        # Only the bot's own message can hold the tally, so a persona leaves the prompt to that message.
        holds_tally = is_last and self._needs_tally() and not post.speaker
        prompts = is_last and (holds_tally or not self._needs_tally()) and shown.deadline is not None
        above = lines([post.text, self._notice * prompts] if post.speaker else [self._notice, post.text])
        letter = self._letter(above, post.speaker, prompts=prompts, tally=holds_tally)
        if not letter.text:
            return
        message = await self._send(letter)
        if prompts or not post.speaker:
            self._notice = ""
        if holds_tally:
            self._close_tally()
            self._tally = _Tally(
                shown.phase.id, message, above, letter, self._now(), _closed(letter.text, chatting)
            )
        if prompts:
            self._note_announced(shown)
        if not chatting:
            reading = (len(post.text) - GLANCE_CHARACTERS) / CHARACTERS_A_SECOND
            self._reading_until = self._now() + min(reading, LONGEST_READ_SECONDS)
        await self._advance(post.events)

    async def _send(self, letter: Letter) -> int:
        with ExitStack() as if_slow:
            loop = asyncio.get_running_loop()
            if_slow.callback(loop.call_later(SLOW_POST_SECONDS, if_slow.enter_context, self.held()).cancel)
            return await self._outbox.send(self.thread.thread, letter)

    def _letter(self, text: str, speaker: str | None, *, prompts: bool, tally: bool) -> Letter:
        phase, chatting = self.live.shown.phase, self.is_free_chat()
        # Free chat has its whole ballot on the opening prompt and the tally, and one short row elsewhere.
        compact = chatting and not tally and not (prompts and not self._is_announced())
        parts = [text]
        controls: list[discord.ui.Item[Any]] = []
        if self._people and (prompts or chatting):
            controls = moves.controls(self.thread.match, phase.id, phase.offers, compact=compact)
            controls.append(role_button(self.thread.match))
        if not self._people and not speaker and self.live.shown.deadline is not None:
            controls = [spectate_button(self.thread.match, "Make your call")]
        if self._people and prompts:
            deadline = None if phase.quiet else self._fix_deadline()
            last_shown, at = self._clock_shown
            if not compact or deadline != last_shown or self._now() - at >= CLOCK_GAP_SECONDS:
                parts.append(posts.prompt(phase, deadline, aside=bool(speaker) or compact))
                self._clock_shown = deadline, self._now()
        if tally:
            parts.append(posts.tally(phase))
        holder = self.live.holders[speaker].name if speaker and names_holders(self.live) else None
        return Letter(
            lines(parts), tuple(controls), self._faces.persona(speaker, holder) if speaker else None
        )

    def _edit_tally(self) -> float:
        """Bring the tally up to date, or say how soon it may be."""
        if self._tally and self._tally.phase != _moment(self.live.shown):
            self._close_tally()
        if (tally := self._tally) is None:
            return IDLE_SECONDS
        clock_shown = self._clock_shown
        text = self._letter(tally.above, None, prompts=True, tally=True).text
        self._clock_shown = clock_shown
        tally.last_words = _closed(text, self.is_free_chat())
        if text == tally.letter.text:
            return IDLE_SECONDS
        if (wait := tally.edited_at + TALLY_GAP_SECONDS - self._now()) > 0.001:
            return wait
        tally.letter, tally.edited_at = replace(tally.letter, text=text), self._now()
        self._outbox.edit(self.thread.thread, tally.message, tally.letter)
        return IDLE_SECONDS

    def _close_tally(self) -> None:
        tally, self._tally = self._tally, None
        if tally and tally.last_words != tally.letter.text:
            self._outbox.edit(self.thread.thread, tally.message, replace(tally.letter, text=tally.last_words))

    async def _advance(self, events: int) -> None:
        self._cursor = cursor = self._cursor + events
        self.thread = self.thread.model_copy(update={"cursor": cursor})
        with suppress(Unwritable):  # The match pauses at its next step.
            await self._bot.arena.db.write(lambda tx: threads.advance(tx, self.thread.match, cursor))

    # What is still to be shown.

    def _is_announced(self) -> bool:
        return self._announced is not None and _moment(self._announced) == _moment(self.live.shown)

    def _needs_prompt(self) -> bool:
        shown = self.live.shown
        still_quiet = shown.phase.quiet and self._announced is not None and self._announced.phase.quiet
        return self._people and shown.deadline is not None and not (self._is_announced() or still_quiet)

    def _needs_tally(self) -> bool:
        shown = self.live.shown
        is_posted = self._tally is not None and self._tally.phase == shown.phase.id
        return bool(shown.phase.tally) and shown.deadline is not None and not is_posted

    def _note_announced(self, shown: Snapshot) -> None:
        if self._announced is None or _moment(self._announced) != _moment(shown):
            self._announced = shown
            self._progress.set()
            self.panels.refresh()
            self._reminders.send()

    def _fix_deadline(self) -> datetime:
        """The same instant each time that it is asked for, until the match moves its deadline."""
        key = self.live.shown.phase.id, self.live.shown.deadline
        if self._deadline is None or self._deadline[0] != key:
            self._deadline = key, utcnow() + timedelta(seconds=self.live.seconds_left())
        return self._deadline[1]


def _closed(tally: str, chatting: bool) -> str:
    """Free chat's votes are told nowhere else, so they stay. A count of ballots would stay one short."""
    return tally if chatting else posts.without_tally(tally)


def _moment(shown: Snapshot) -> str | None:
    return None if shown.deadline is None else shown.phase.id
