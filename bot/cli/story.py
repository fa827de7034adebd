"""A match as the terminal tells it: its events by chapter, and its result."""

import re
from collections.abc import Iterable, Sequence
from itertools import cycle

from rich.text import Text

from bot.arena import records
from bot.arena.records import Result
from bot.cli.screen import Screen, plain
from games.core import Ended, Event, Game, Thought, clean_text
from storage.matches import MatchRecord, SeatRecord

# Middle tones, which read on dark and light terminals alike. A seat named for a colour gets it.
_COLOURS = {
    "Cyan": 37, "Orange": 208, "Purple": 135, "Green": 34, "Pink": 205, "Blue": 33,
    "Yellow": 178, "Red": 196, "Lime": 112, "Brown": 137, "White": 248, "Black": 242,
}  # fmt: skip


class Story:
    def __init__(self, screen: Screen, record: MatchRecord, *, revealed: bool = False) -> None:
        """With `revealed`, the reader sees more than any seat did, so secrets are marked as such."""
        self._screen, self._revealed = screen, revealed
        self._styles = {
            clean_text(seat.name): f"bold not dim color({_COLOURS.get(seat.name, spare)})"
            for seat, spare in zip(record.seats, cycle(_COLOURS.values()))
        }
        self._names = re.compile(rf"\b(?:{'|'.join(map(re.escape, self._styles))})\b")
        self._margin = min(max(map(len, self._styles)), 16)
        self._chapter: str | None = None

    def paint(self, words: str, style: str = "") -> Text:
        """The words, with each seat's name in its colour."""
        text = plain(words, style)
        for name in self._names.finditer(text.plain):
            text.stylize(self._styles[name[0]], *name.span())
        return text

    def tell(self, events: Iterable[Event]) -> bool:
        """Print the events that have words, and say whether any did."""
        worded = [event for event in events if event.text or event.speech]
        for event in worded:
            self.open_chapter(event.chapter)
            if event.speaker:
                self._quote(event.speaker, event)
            else:
                self._narrate(event)
        return bool(worded)

    def open_chapter(self, chapter: str) -> None:
        if chapter != self._chapter:
            self._chapter = chapter
            self._screen.heading(chapter)

    def close(self, result: Result) -> None:
        """Who was who, what it did to their ratings, and what it cost."""
        record, screen = result.record, self._screen
        screen.heading("Result")
        rows = [self._standing(result, seat) for seat in record.seats]
        headers = [header for header in rows[0] if any(row[header] for row in rows)]
        screen.table(headers, ([row[header] for header in headers] for row in rows))
        screen.line()
        if not record.rated:
            screen.say(f"Unrated. {record.reason or ''}", "yellow")
        screen.say(f"{records.cost(record)}. Seed {record.setup.seed}.", "dim")

    def _quote(self, speaker: str, event: Event) -> None:
        name = self.paint(speaker)
        name.pad_left(self._margin - name.cell_len)
        if event.kind == Thought.kind:
            body = plain(f"(thinks) {event.speech}", "italic magenta")
        else:
            lead = event.text.removeprefix(speaker).strip().removesuffix("says")
            parts = self.paint(lead, "dim"), plain(event.speech)
            body = Text(": ", "none").join(part for part in parts if part)
        self._screen.hang(name + Text("  "), body)

    def _narrate(self, event: Event) -> None:
        if self._revealed and event.audience is not None:
            mark, body = "·", self.paint(event.text, "dim")
        else:
            mark, body = "»", self.paint(event.text, "bold" if event.kind == Ended.kind else "italic")
        self._screen.hang(Text(f"{mark:>{self._margin}}  ", "dim"), body)

    def _standing(self, result: Result, seat: SeatRecord) -> dict[str, str | Text]:
        outcome = {True: Text("won", "green"), False: Text("left" if seat.forfeit else "lost"), None: Text()}
        rating = Text()
        if change := records.rating_change(seat):
            rating = Text.assemble(f"{change[0]} ", (f"{change[1]:+4}", "red" if change[1] < 0 else "green"))
        return {
            "Seat": self.paint(seat.name),
            "Role": seat.role,
            "Played by": result.holders[seat.name].name + (", then a house player" * seat.stand_in),
            "Result": outcome[seat.won],
            ">Points": f"{seat.tallies['points']:g}" if "points" in seat.tallies else "",
            ">Missed": str(seat.defaults or ""),
            ">Rating": rating,
        }


def introduce(screen: Screen, game: Game, record: MatchRecord) -> None:
    screen.print(Text.assemble((game.title, "bold"), "  ", plain(f"game {record.id}", "dim")))


def beside_thoughts(events: Sequence[Event]) -> list[Event]:
    """Move each thought down to the line that it led to, which the game may have held back for a while."""
    placed: list[Event | None] = []
    waiting: dict[str, int] = {}
    for event in events:
        if event.speaker is None:
            # The table has moved on, unless this is only a vote in a live tally.
            if event.audience is None and not getattr(event.fact, "tallied", False):
                waiting.clear()
        elif event.kind == Thought.kind:
            waiting[event.speaker] = len(placed)
        elif (position := waiting.pop(event.speaker, None)) is not None:
            thought = placed[position]
            if thought and thought.chapter == event.chapter:
                placed[position] = None
                placed.append(thought)
        placed.append(event)
    return [event for event in placed if event]
