"""Streams the records out of a JSON file: one a line, indented, in an array, or in an SDG Arena object."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

MAX_MEGABYTES = 16
"""For one record. The largest real ones, late turns of a long-context agent, are under one."""
CHUNK = 1 << 16
_MARGIN = 256
"""How far a pattern may look either side of the place reached."""
# A log that has been through a data frame has 3.0 for 3.
_DECODER = json.JSONDecoder(parse_float=lambda text: int(n) if (n := float(text)).is_integer() else n)
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")
_BETWEEN_PARTS = re.compile(r"[\s,]*")
_ENVELOPE = re.compile(r'\{\s*"(?:game_id|uploaded_at|summary|agent_logs)"\s*:')
_KEY = re.compile(r'"(\w+)"\s*:\s*')
_KNOWN_START = r'\{\s*"(?:game_index|timestamp|game_id|Game \d+)"'
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True, slots=True)
class Record:
    line: int
    value: object
    envelope: int = 0
    """Which of the file's SDG Arena objects it is part of, from 1."""
    key: str = ""
    """Its key in that object."""


@dataclass(frozen=True, slots=True)
class Broken:
    line: int
    why: str


def records(path: Path) -> Iterator[Record | Broken]:
    try:
        with path.open("rb") as file:
            encoding = json.detect_encoding(file.peek(4)[:4])
            yield from _Scanner(io.TextIOWrapper(file, encoding, errors="surrogateescape")).records()
    except OSError as error:
        yield Broken(1, f"it can't be read: {error.strerror}")
    except UnicodeError:
        yield Broken(1, "it isn't Unicode text throughout. Save the file as UTF-8")


class _Scanner:
    """A window that slides over the text, and is never much wider than one record."""

    def __init__(self, file: io.TextIOBase) -> None:
        self._file, self._text, self._at, self._line = file, "", 0, 1

    def records(self) -> Iterator[Record | Broken]:
        envelopes = 0
        while self._skip(_BETWEEN_RECORDS):
            if _ENVELOPE.match(self._text, self._at):
                envelopes += 1
                yield from self._envelope(envelopes)
            else:
                yield self._value()

    def _envelope(self, number: int) -> Iterator[Record | Broken]:
        """Takes the object apart, so that its turns stream and one that is broken costs only itself."""
        self._move(self._at + 1)
        while (ahead := self._skip(_BETWEEN_PARTS)) and not _ENVELOPE.match(self._text, self._at):
            if ahead in "]}":
                self._move(self._at + 1)
                if ahead == "}":
                    return
            elif not (key := _KEY.match(self._text, self._at)):
                yield self._value(number, "agent_logs")
            elif key[1] == "agent_logs" and self._text.startswith("[", key.end()):
                self._move(key.end() + 1)
            else:
                self._move(key.end())
                yield self._value(number, key[1])
        yield Broken(self._line, "the game's object is cut short")

    def _value(self, envelope: int = 0, key: str = "") -> Record | Broken:
        line = self._line
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                why = f"it isn't valid JSON ({error.msg.removesuffix(' at').removesuffix(' starting')})"
                if error.pos > len(self._text) - _MARGIN or error.msg.startswith("Unterminated"):
                    held, most = len(self._text) - self._at, MAX_MEGABYTES * 1_000_000
                    if held >= most:
                        why = f"it is over the limit of {MAX_MEGABYTES} MB for one record"
                    elif self._read(min(max(held, CHUNK), most - held)):
                        continue
            except (RecursionError, ValueError):
                why = "it is nested too deeply, or holds an endless number"
            else:
                undecoded = not self._text.isascii() and _UNDECODED.search(self._text, self._at, end)
                self._move(end)
                if undecoded:
                    return Broken(line, "it isn't UTF-8 text. Save the file as UTF-8")
                return Record(line, value, envelope, key)
            self._recover()
            return Broken(line, why)

    def _recover(self) -> None:
        """Go on to the next brace that opens a known record, or a line indented no deeper than this one."""
        before = self._text[max(0, self._at - _MARGIN) : self._at].rpartition("\n")[2]
        indent = len(before) if before.isspace() and self._text.startswith("{", self._at) else 0
        start = re.compile(rf"\n[ \t]{{0,{indent}}}\{{|{_KNOWN_START}")
        self._move(min(self._at + 1, len(self._text)))
        while not (found := start.search(self._text, self._at)):
            self._move(max(self._at, len(self._text) - _MARGIN))
            if not self._read(CHUNK):
                self._move(len(self._text))
                return
        self._move(found.start())

    def _skip(self, filler: re.Pattern[str]) -> str:
        """Pass over the filler, and give the next character: none at the end of the file."""
        while True:
            if passed := filler.match(self._text, self._at):
                self._move(passed.end())
            if len(self._text) - self._at >= _MARGIN or not self._read(CHUNK):
                return self._text[self._at : self._at + 1]

    def _move(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _read(self, size: int) -> bool:
        if more := self._file.read(size):
            dropped = max(0, self._at - _MARGIN)
            self._text, self._at = self._text[dropped:] + more, self._at - dropped
        return bool(more)
