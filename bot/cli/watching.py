"""Shows a running match as it happens."""

import asyncio
from collections.abc import Sequence

from bot.arena.runner import LiveMatch
from bot.cli.screen import Screen, plain
from bot.cli.story import Story
from games.core import Event, visible
from storage.matches import MatchRecord


class Watcher:
    """The stage of a match in the terminal: for a bystander, or for one seat."""

    def __init__(
        self, screen: Screen, live: LiveMatch, *, seat: str | None = None, revealed: bool = False
    ) -> None:
        self.screen, self.live = screen, live
        self.story = Story(screen, (each.name for each in live.record.seats), revealed=revealed)
        self._seat, self._revealed = seat, revealed
        self._told = 0
        self._news = asyncio.Event()

    def refresh(self) -> None:
        self._news.set()

    async def caught_up(self) -> None:
        """A terminal prints at once, so the clock never waits for it."""

    async def wait_for_news(self) -> None:
        await self._news.wait()
        self._news.clear()

    def tell_news(self) -> bool:
        """Print what has happened since the last time, and say whether there was anything."""
        events = self.live.events(self._told)
        self._told += len(events)
        return self.story.tell(self.worth_telling(events))

    def worth_telling(self, events: Sequence[Event]) -> Sequence[Event]:
        return events if self._revealed else visible(events, self._seat)

    async def follow(self, playing: asyncio.Task[MatchRecord]) -> None:
        with self.screen.status("") as status:
            self.tell_news()
            while not playing.done():
                # A quiet phase's prompt is for its players, and its id shows that time is passing.
                phase = self.live.shown.phase
                status.update(plain(phase.id.replace("-", " ") if phase.quiet else phase.prompt, "dim"))
                await self.wait_for_news()
                self.tell_news()
