"""What a seat's private screen shows, as data that any front end can draw."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    x: float
    y: float
    """The centre, from 0 to 1 across and down the map."""


@dataclass(frozen=True, slots=True)
class Token:
    seat: str
    place: str
    state: Literal["you", "alive", "hostile", "body"] = "alive"


@dataclass(frozen=True, slots=True)
class Scene:
    """A map at one moment."""

    caption: str
    places: tuple[Place, ...]
    paths: tuple[tuple[str, str], ...]
    secret_paths: tuple[tuple[str, str], ...] = ()
    tokens: tuple[Token, ...] = ()
    routes: tuple[tuple[str, ...], ...] = ()
    """The way to each goal, numbered from 1 as the panel lists them: every place from here to there."""


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    lines: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Panel:
    title: str
    summary: str
    sections: tuple[Section, ...] = ()
    scene: Scene | None = None
