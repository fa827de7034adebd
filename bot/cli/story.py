"""A match as the terminal tells it: its events by chapter, and its result."""

import re
from collections.abc import Iterable
from itertools import cycle

from rich.text import Text

from bot.arena import records, replays
from bot.arena.records import Result
from bot.arena.replays import Line, Mark
from bot.cli.screen import Screen, plain
from games.core import Event, Game, clean_text
from storage.imports import IMPORTED_RULES
from storage.matches import MatchRecord, SeatRecord

# Middle tones, which read on dark and light terminals alike. A seat named for a colour gets it.
_COLOURS = {
    "Cyan": 30, "Orange": 166, "Purple": 135, "Green": 28, "Pink": 169, "Blue": 33,
    "Yellow": 136, "Red": 196, "Lime": 64, "Brown": 137, "White": 246, "Black": 243,
}  # fmt: skip
_STYLES = {Mark.ENDING: "bold", Mark.KILL: "bold red", Mark.LIE: "red"}
_LONGEST_LEAD = 24
"""Of words such as "asks Bea". Longer ones would bury the speech, so they follow it."""


class Story:
    def __init__(self, screen: Screen, seats: Iterable[str], *, revealed: bool = False) -> None:
        """With `revealed`, the reader sees more than any seat did, so secrets are marked as such."""
        self._screen, self._revealed = screen, revealed
        self._styles = {
            clean_text(seat): f"bold not dim color({_COLOURS.get(seat, spare)})"
            for seat, spare in zip(seats, cycle(_COLOURS.values()))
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
        told = replays.lines(events)
        for line in told:
            self.open_chapter(line.event.chapter)
            if line.event.speaker:
                self._quote(line.event.speaker, line)
            else:
                self._narrate(line)
        return bool(told)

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
            loss = " Leaving still counts as a loss." * any(seat.counted for seat in record.seats)
            screen.say(f"Unrated. {record.reason or ''}{loss}", "yellow")
        dealt = "Imported" if record.rules_version == IMPORTED_RULES else f"Seed {record.setup.seed}"
        screen.say(f"{records.cost(record)}. {dealt}.", "dim")

    def _quote(self, speaker: str, line: Line) -> None:
        name = self.paint(speaker)
        name.pad_left(self._margin - name.cell_len)
        name.append("  ", "none")
        if thought := line.event.speech if line.mark == Mark.THOUGHT else line.thought:
            self._screen.hang(name, plain(f"(thinks) {thought}", "italic magenta"))
        if line.mark != Mark.THOUGHT:
            lead, speech = self.paint(line.lead, "dim"), plain(line.event.speech)
            if speech and len(lead) > _LONGEST_LEAD:
                self._screen.hang(name, speech)
                self._screen.hang(Text(" " * name.cell_len), lead)
            else:
                self._screen.hang(name, Text(": ", "none").join(part for part in (lead, speech) if part))
        if line.lie:
            self._remark("!", line.lie, "red")

    def _narrate(self, line: Line) -> None:
        secret = self._revealed and line.event.audience is not None
        style = _STYLES.get(line.mark, "dim" if secret else "italic")
        self._remark("·" if secret else "»", line.event.text, style)

    def _remark(self, sign: str, words: str, style: str) -> None:
        self._screen.hang(Text(f"{sign:>{self._margin}}  ", "dim"), self.paint(words, style))

    def _standing(self, result: Result, seat: SeatRecord) -> dict[str, str | Text]:
        rating = Text()
        if change := records.rating_change(seat):
            rating = Text.assemble(f"{change[0]} ", (f"{change[1]:+4}", "red" if change[1] < 0 else "green"))
        return {
            "Seat": self.paint(seat.name),
            "Role": seat.role,
            "Played by": result.played_by(seat.name),
            "Result": Text(replays.outcome(seat), "green" if seat.won else ""),
            ">Points": f"{seat.tallies['points']:g}" if "points" in seat.tallies else "",
            ">Missed": str(seat.defaults or ""),
            ">Rating": rating,
        }


def introduce(screen: Screen, game: Game, record: MatchRecord) -> None:
    screen.print(Text.assemble((game.title, "bold"), "  ", plain(f"game {record.id}", "dim")))
