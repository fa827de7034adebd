"""What a line's wording shows: whom it names and accuses, and which kinds of word it uses."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from assets import read_text
from bot.forensics.transcript import Line, fold

_WORD = re.compile(r"[\w']+")


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    cues = tomllib.loads(read_text("forensics/words.toml"))[kind]
    return re.compile(rf"\b(?:{'|'.join(cues)})\b")


@dataclass(frozen=True, slots=True)
class Reading:
    line: Line
    plain: str
    """In lower case, with every seat's name as "_", so that only the sentence's shape is left."""
    words: tuple[str, ...]
    named: frozenset[str]
    """The other seats that it names."""

    def count(self, kind: str) -> int:
        """How many cues it has from that list in words.toml."""
        return len(_pattern(kind).findall(self.plain))

    def has(self, kind: str) -> bool:
        return _pattern(kind).search(self.plain) is not None

    @property
    def accused(self) -> frozenset[str]:
        return self.named if self.named and self.has("accusing") and not self.has("vouching") else frozenset()


def read_lines(lines: Iterable[Line], seats: Iterable[str]) -> list[Reading]:
    names = {fold(seat): seat for seat in seats}
    longest_first = sorted(names, key=len, reverse=True)
    any_name = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")
    readings = []
    for line in lines:
        folded = fold(line.text)
        named = frozenset(names[name] for name in any_name.findall(folded)) - {line.speaker}
        plain = any_name.sub("_", folded)
        readings.append(Reading(line, plain, tuple(_WORD.findall(plain)), named))
    return readings
