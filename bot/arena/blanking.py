"""Takes one person's words out of a match's events: their own, and wherever another seat repeats them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from games.core import Event, Thought

BLANK = "[erased]"
QUOTE_BYTES = 12
"""Shared words count as a quote from this length, in UTF-8. Shorter runs, like "I think so", are anyone's."""

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han: each character is a word.
_WORD = re.compile(rf"{re.escape(BLANK)}|[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_OPENING, _CLOSING = "\"'“‘«„「", "\"'”’»“」"
_SHORTEST_NAME_PART = 4


def blank(events: Iterable[Event], seats: Collection[str], names: Collection[str] = ()) -> list[Event]:
    """The events without those seats' speech, later quotes of it, any of the names, or anyone's thoughts."""
    said: set[tuple[str, ...]] = set()
    blanked = []
    for event in events:
        if event.speech and (event.speaker in seats or event.kind == Thought.kind):
            if event.speaker in seats and event.speech != BLANK:
                said.add(_words(event.speech))
            speech = BLANK
        else:
            speech = without_names(_without_quotes(event.speech, said), names)
        blanked.append(event.model_copy(update={"speech": speech}))
    return blanked


def spellings(name: str, aliases: Iterable[str]) -> set[str]:
    """What others may call a person: the name and its longer words, but for those that name a seat."""
    parts = {word for word in _WORD.findall(name) if len(word) >= _SHORTEST_NAME_PART}
    taken = {alias.casefold() for alias in aliases}
    return {each for each in {name, *parts} if len(each) > 1 and each.casefold() not in taken}


def without_names(text: str, names: Collection[str]) -> str:
    letter = rf"[^\W_{_UNSPACED}]"
    for name in sorted(names, key=len, reverse=True):
        text = re.sub(rf"(?<!{letter})(?<!\[){re.escape(name)}(?!{letter})", BLANK, text, flags=re.I)
    return text


def _words(text: str) -> tuple[str, ...]:
    return tuple(word.casefold() for word in _WORD.findall(text))


def _without_quotes(text: str, said: Iterable[Sequence[str]]) -> str:
    found, words, hidden = list(_WORD.finditer(text)), _words(text), set[int]()
    for line in said:
        for first, count in _shared_runs(words, line):
            start, end = found[first].start(), found[first + count - 1].end()
            long = len("".join(words[first : first + count]).encode()) >= QUOTE_BYTES
            if long or count == len(line) > 1 or _is_in_marks(text, start, end):
                hidden.update(range(start, end))
    return "".join(
        letter if at not in hidden else BLANK * (at - 1 not in hidden) for at, letter in enumerate(text)
    )


def _shared_runs(words: Sequence[str], line: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Where each run of words that the line also has starts, and its length."""
    for first in range(len(words)):
        for other in (at for at, word in enumerate(line) if word == words[first]):
            pairs = list(zip(words[first:], line[other:], strict=False))
            yield first, next((at for at, (own, theirs) in enumerate(pairs) if own != theirs), len(pairs))


def _is_in_marks(text: str, start: int, end: int) -> bool:
    after = text[end:].lstrip(".,!?…")
    return text[:start].endswith(tuple(_OPENING)) and after.startswith(tuple(_CLOSING))
