"""What a replay shows, for every front end. It comes from stored events alone."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby

from bot.arena.arena import Arena
from games.core import Ballots, Ended, Event, Refusal, Thought, visible
from storage import history
from storage.matches import MatchRecord, SeatRecord

KEPT_OUTLINES = 128


class Mark(StrEnum):
    SPEECH = "speech"
    THOUGHT = "thought"
    """One that led to no words."""
    NARRATION = "narration"
    SECRET = "secret"
    """Narration that not everyone saw."""
    BALLOTS = "ballots"
    KILL = "kill"
    EXIT = "exit"
    LIE = "lie"
    ENDING = "ending"


_MARKS = {
    Thought.kind: Mark.THOUGHT,
    Ballots.kind: Mark.BALLOTS,
    Ended.kind: Mark.ENDING,
    "killed": Mark.KILL,
    "ejected": Mark.EXIT,
    "eliminated": Mark.EXIT,
    "false_claim": Mark.LIE,
}


@dataclass(slots=True)
class Line:
    mark: Mark
    event: Event
    sources: list[int]
    """Where its events are among those that it was made from."""
    thought: str = ""
    """What the speaker was thinking."""
    lie: str = ""
    """What was false in the speech."""

    @property
    def lead(self) -> str:
        """What comes between a speaker's name and their words, such as "asks Blue"."""
        return self.event.text.removeprefix(self.event.speaker or "").strip().removesuffix("says")

    @property
    def voters(self) -> dict[str | None, list[str]]:
        """Of ballots: who voted for each target, most votes first, and last those who chose no one."""
        voters: dict[str | None, list[str]] = {}
        for voter, target in ballots.votes.items() if (ballots := self.event.read(Ballots)) else ():
            voters.setdefault(target, []).append(voter)
        return dict(sorted(voters.items(), key=lambda group: (group[0] is None, -len(group[1]))))


def lines(events: Iterable[Event], seat: str | None = None) -> list[Line]:
    """The events that have words, each speech with its thought and its lie. With a seat, as it saw them."""
    told: dict[int, Line] = {}
    thinking: dict[str | None, int] = {}
    spoken: dict[str | None, Line] = {}
    opener: tuple[str, int] | None = None
    for position, event in enumerate(events):
        if not (event.text or event.speech) or (seat is not None and not visible([event], seat)):
            continue
        line = Line(_mark(event), event, [position])
        if line.mark == Mark.LIE and (claim := spoken.pop(getattr(event.fact, "seat", None), None)):
            claim.lie = event.text
            claim.sources.append(position)
            continue
        if line.mark == Mark.THOUGHT:
            thinking[event.speaker] = position
        elif line.mark == Mark.SPEECH:
            spoken[event.speaker] = line
            # A game may hold a speech back for a while, and its thought moves down to it.
            source = thinking.pop(event.speaker, None)
            if opener and opener[0] == event.speaker:
                source = opener[1]
            elif source is not None and told[source].event.chapter != event.chapter:
                source = None
            if source is not None:
                line.thought = told.pop(source).event.speech
                line.sources.append(source)
        # Whoever calls a meeting opens it at once, with words that came with their thought before it.
        caller = getattr(event.fact, "caller", "")
        opener = (caller, thinking[caller]) if caller in thinking else None
        if line.mark != Mark.SPEECH and _moves_on(event):
            thinking.clear()
        told[position] = line
    return list(told.values())


def chapters(told: Iterable[Line]) -> list[tuple[str, list[Line]]]:
    return [(title, list(group)) for title, group in groupby(told, lambda line: line.event.chapter)]


def seat_named(record: MatchRecord, wanted: str) -> str:
    names = {seat.name.casefold(): seat.name for seat in record.seats}
    if name := names.get(wanted.strip().casefold()):
        return name
    raise Refusal(f"This game has no seat called {wanted[:40]!r}. Choose from {', '.join(names.values())}.")


def outcome(seat: SeatRecord) -> str:
    return "" if seat.won is None else "won" if seat.won else "left" if seat.forfeit else "lost"


def _moves_on(event: Event) -> bool:
    """Whether the table has left behind what was being typed. A live vote or its countdown stops nobody."""
    return event.audience is None and event.kind != "countdown" and not getattr(event.fact, "tallied", False)


def _mark(event: Event) -> Mark:
    if mark := _MARKS.get(event.kind):
        return mark
    if event.speaker:
        return Mark.SPEECH
    return Mark.NARRATION if event.audience is None else Mark.SECRET


@dataclass(slots=True)
class Page:
    chapter: str
    part: int
    parts: int = 1
    positions: list[int] = field(default_factory=list)
    start: int = 0
    """The position of its first line, by which a reader keeps their place in another point of view."""


@dataclass(frozen=True, slots=True)
class Outline:
    """Which stored events each page needs. It holds no words, so none outlives an erasure."""

    pages: Sequence[Page]
    ballots: Sequence[int]
    mapped: bool


class Pager:
    """Cuts a finished match into pages once. After that, a page reads only its own rows."""

    def __init__(self, arena: Arena, size: Callable[[Line], int], room: int) -> None:
        """A page holds lines whose sizes add up to the room at most, or one line of any size."""
        self._arena, self._size, self._room = arena, size, room
        self._outlines: OrderedDict[tuple[str, int, str | None], Outline] = OrderedDict()

    async def outline(self, record: MatchRecord, seat: str | None = None) -> Outline:
        key = record.id, record.number, seat
        outline = self._outlines.pop(key, None) or await self._arena.db.scan(
            lambda tx: self._lay_out(record, history.events(tx, record.number), seat)
        )
        self._outlines[key] = outline
        if len(self._outlines) > KEPT_OUTLINES:
            self._outlines.popitem(last=False)
        return outline

    async def events(self, record: MatchRecord, positions: Sequence[int]) -> list[Event]:
        return await self._arena.db.read(lambda tx: history.events_at(tx, record.number, positions))

    def _lay_out(self, record: MatchRecord, events: Sequence[Event], seat: str | None) -> Outline:
        pages = [page for title, told in chapters(lines(events, seat)) for page in self._split(title, told)]
        ballots = [position for position, event in enumerate(events) if event.kind == Ballots.kind]
        return Outline(pages, ballots, bool(self._arena.game(record.game).scenes(events)))

    def _split(self, title: str, told: Iterable[Line]) -> list[Page]:
        pages: list[Page] = []
        left = 0
        for line in told:
            size = self._size(line)
            if not pages or size > left:
                pages.append(Page(title, len(pages) + 1, start=line.sources[0]))
                left = self._room
            pages[-1].positions += line.sources
            left -= size
        for page in pages:
            page.parts = len(pages)
        return pages
