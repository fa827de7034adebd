"""A chat as labellers see it. Nothing in it says which seats are models."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, ValidationError, field_validator

from bot.textfile import read_text_file
from games.bot_among_us.facts import Said, Voted
from games.core import Event, Refusal, clean_text

MAX_MEGABYTES = 5
MAX_SPEAKERS = 100


def fold(text: str) -> str:
    """The form in which two spellings of a name or phrase are compared."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def _name(given: str) -> str:
    if not (name := clean_text(given)):
        raise ValueError("a name can't be blank")
    return name


Name = Annotated[str, Field(max_length=100), AfterValidator(_name)]


class Entry(BaseModel, frozen=True, coerce_numbers_to_str=True):
    round: int = Field(ge=0)
    at: float = Field(ge=0, le=1e12, allow_inf_nan=False)
    """Seconds, from any start that holds for the whole round."""
    speaker: Name

    @field_validator("round", "at", mode="before")
    @classmethod
    def _no_booleans(cls, value: object) -> object:
        if isinstance(value, bool):
            raise ValueError("input should be a number")
        return value


class Line(Entry, frozen=True):
    text: str = Field(max_length=4000)
    """One line of untrusted text."""


class Vote(Entry, frozen=True):
    target: Name
    support: bool = False
    """A vote for a mayor, which accuses nobody."""


@dataclass(frozen=True)
class Transcript:
    entries: tuple[Line | Vote, ...]
    """In the order of play."""

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        return tuple(entry for entry in self.entries if isinstance(entry, Line))

    @cached_property
    def seats(self) -> dict[str, list[Line]]:
        """The lines of everyone who spoke or voted, by name in alphabetical order."""
        seats: dict[str, list[Line]] = {name: [] for name in sorted({e.speaker for e in self.entries})}
        for line in self.lines:
            seats[line.speaker].append(line)
        return seats


def from_events(events: Iterable[Event]) -> Transcript:
    """The chat and votes of a Bot Among Us match. Briefings, thoughts and reveals are left behind."""
    entries: list[Line | Vote] = []
    for event in events:
        if said := event.read(Said):
            entries.append(Line(round=said.round, at=event.at, speaker=said.seat, text=event.speech))
        elif voted := event.read(Voted):
            support = voted.purpose == "mayor"
            entries.append(
                Vote(
                    round=voted.round, at=event.at, speaker=voted.voter, target=voted.target, support=support
                )
            )
    return Transcript(tuple(entries))


class _Row(Entry, frozen=True):
    text: str | None = Field(None, max_length=4000)
    vote: Name | None = None


def read_transcript(path: Path) -> Transcript:
    """Read JSON Lines of {round, at, speaker, text}, where a vote has `vote` in place of `text`."""
    entries = []
    spellings: dict[str, str] = {}
    # Not splitlines(), which also breaks at characters that a JSON string may hold.
    for number, row in enumerate(read_text_file(path, MAX_MEGABYTES).split("\n"), 1):
        if row.strip():
            try:
                entries.append(_entry(row, spellings))
            except Refusal as cause:
                raise Refusal(f"{path.name}, line {number}: {cause}") from None
    entries = [entry for entry in entries if isinstance(entry, Vote) or entry.text.strip()]
    transcript = Transcript(tuple(sorted(entries, key=lambda entry: (entry.round, entry.at))))
    if not transcript.lines:
        raise Refusal(f"{path.name} has no chat in it. Each line needs round, at, speaker and text.")
    if (count := len(transcript.seats)) > MAX_SPEAKERS:
        raise Refusal(f"{path.name} has {count} speakers, and the limit is {MAX_SPEAKERS}. Give one game.")
    return transcript


def _entry(text: str, spellings: dict[str, str]) -> Line | Vote:
    try:
        row = _Row.model_validate_json(text)
    except ValidationError as error:
        raise Refusal(first_problem(error)) from None
    speaker = spellings.setdefault(fold(row.speaker), row.speaker)
    if row.text is not None and row.vote is None:
        # Quotes end up on terminals, so control characters go. Other text is kept to the letter.
        said = row.text if row.text.isprintable() else clean_text(row.text)
        return Line(round=row.round, at=row.at, speaker=speaker, text=said)
    if row.vote is not None and not row.text:
        target = spellings.setdefault(fold(row.vote), row.vote)
        return Vote(round=row.round, at=row.at, speaker=speaker, target=target)
    raise Refusal('it needs either "text" or "vote", and not both.')


def first_problem(error: ValidationError) -> str:
    """What is wrong with one record of a user's file, as the end of a sentence."""
    problem = error.errors()[0]
    if problem["type"] == "json_invalid":
        cause = problem["ctx"]["error"].replace("line 1 column", "column")
        return f"it isn't valid JSON ({cause}). Write one whole object a line."
    if not problem["loc"]:
        return "it isn't a JSON object. Write one object a line."
    if problem["type"] == "missing":
        return f'"{problem["loc"][0]}" is missing.'
    cause = problem["msg"].removeprefix("Value error, ")
    return f'"{problem["loc"][0]}": {cause[0].lower()}{cause[1:]}.'
