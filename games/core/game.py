"""What the rest of Bluffhouse needs to know of a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from random import Random
from typing import ClassVar, Protocol

from games.core.events import Event
from games.core.match import Match
from games.core.moves import Choice, Decision, Move
from games.core.panel import Panel, Scene
from games.core.refusal import Refusal
from games.core.table import Options, Setup

ReadAsset = Callable[[str], str]
"""Gives the text of a file of package data, by name."""


class Strength(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Script(Protocol):
    """A house player's mind for one seat. It knows only the events that it is shown."""

    def observe(self, event: Event) -> None: ...

    def decide(self, decision: Decision) -> Choice: ...


@dataclass(frozen=True, slots=True)
class Role:
    name: str
    seats: int
    """How many hold it at the standard table."""


@dataclass(frozen=True, slots=True)
class Measure:
    """A figure for boards and profiles: one tally over another, each summed over matches."""

    key: str
    label: str
    tally: str
    per: str | None = "games"
    """Another tally, "games" for a mean, or None for a plain total."""
    percent: bool = False


@dataclass(frozen=True, slots=True)
class Forecast:
    """The usual appetite of a match, for reserving money and room in a channel."""

    calls_a_seat: int
    characters_a_call: int
    posts_a_minute: int


@dataclass(frozen=True, slots=True)
class Quarry:
    """Whom spectators try to name."""

    role: str
    question: str
    most: int
    """The most seats that could hold the role, from what is public."""


class Game(ABC):
    key: ClassVar[str]
    title: ClassVar[str]
    version: ClassVar[int]
    """Raised whenever the same steps could give other events, since older matches can't then resume."""
    summary: ClassVar[tuple[str, str, str]]
    """The rules in three lines."""
    roles: ClassVar[tuple[Role, Role]]
    """The side that hides, then the side that seeks it."""
    sizes: ClassVar[Sequence[int]]
    most_people: ClassVar[int]
    blind: ClassVar[bool] = False
    """Who is a person is the game's secret, so its lobby shows no one and scripts can't stand for models."""
    options: ClassVar[type[Options]] = Options
    moves: ClassVar[tuple[type[Move], ...]]
    measures: ClassVar[tuple[Measure, ...]] = ()
    unrated_variants: ClassVar[tuple[str, ...]] = ()
    """Variants in which people have a record of games and wins, apart from the ladder."""

    aliases: tuple[str, ...]
    """Every name that a seat can have."""
    rules: str
    """The whole rules in Markdown, for people."""
    instructions: str
    """The rules as models are told them: the same for every seat and match, so that providers cache it."""

    @abstractmethod
    def __init__(self, read: ReadAsset) -> None: ...

    def start(self, setup: Setup) -> Match:
        """Deal a match, or refuse a setup that the rules don't allow."""
        if setup.size is not None and setup.size not in self.sizes:
            raise Refusal(f"{self.title} takes {self.sizes_in_words()} seats, not {setup.size}.")
        if setup.people > (room := self.room_for_people(setup.size)):
            raise Refusal(f"This table has room for {room} people, not {setup.people}.")
        return self.deal(setup)

    def sizes_in_words(self) -> str:
        if isinstance(self.sizes, range):
            return f"{self.sizes[0]} to {self.sizes[-1]}"
        return " or ".join(map(str, self.sizes))

    def summary_of(self, setup: Setup) -> Sequence[str]:
        """The rules in short at this table. All see it, so it must not depend on the seed."""
        return self.summary

    def room_for_people(self, size: int | None) -> int:
        return min(size or self.most_people, self.most_people)

    @abstractmethod
    def deal(self, setup: Setup) -> Match:
        """Make the match. Names, seat order, roles and the people's places all come from the seed."""

    @abstractmethod
    def panel(self, seat: str, seen: Sequence[Event]) -> Panel:
        """A seat's private screen. It gets only the events that the seat saw, so it has nothing to leak."""

    @abstractmethod
    def house(self, strength: Strength, seat: str, rng: Random) -> Script: ...

    @abstractmethod
    def forecast(self, setup: Setup) -> Forecast: ...

    @classmethod
    @abstractmethod
    def quarry(cls, setup: Setup, seats: int) -> Quarry:
        """It is shown while the match runs, so it must not depend on the seed."""

    @classmethod
    def removed(cls, event: Event) -> tuple[str, ...]:
        """The seats that a public event, live or stored, shows to be out of the game."""
        return ()

    def scenes(self, events: Sequence[Event]) -> list[Scene]:
        """The map at each moment with nothing hidden, from live or stored events. Empty with no map."""
        return []
