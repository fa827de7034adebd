"""Moves as typed data. Buttons, forms, prompts and tool schemas are all built from these descriptions."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, islice
from typing import ClassVar, Literal, get_origin

from pydantic import BaseModel, ConfigDict

from games.core.refusal import Refusal

_JOINERS = "\u200c\u200d"  # Invisible, but emoji and Persian need them.
_UNPRINTABLE = {"Cc", "Cf", "Cs"}
_BLANKS = dict.fromkeys(map(ord, "\u115f\u1160\u2800\u3164\uffa0"), " ")  # Letters that draw nothing.
MOST_MARKS = 6
"""On one letter. No script needs more, and a taller stack covers the lines around it."""


def clean_text(text: str) -> str:
    """One line of printable text, so that no words can pose as another line or steer a terminal."""
    if not text.isprintable():
        text = "".join(
            c for c in text if c.isspace() or c in _JOINERS or unicodedata.category(c) not in _UNPRINTABLE
        )
    if not text.isascii():
        runs = groupby(text.translate(_BLANKS), lambda c: unicodedata.category(c) in ("Mn", "Me"))
        text = "".join("".join(islice(run, MOST_MARKS if marks else None)) for marks, run in runs)
    return " ".join(text.split()).strip(_JOINERS + " ")


@dataclass(frozen=True, slots=True)
class Text:
    """Marks a free-text field: `question: Annotated[str, Text("Your question", 200)]`."""

    label: str
    limit: int


@dataclass(frozen=True, slots=True)
class Pick:
    """Marks a field whose values an offer lists. A tuple field takes several; one with a default, none."""

    label: str


@dataclass(frozen=True, slots=True)
class Argument:
    name: str
    label: str
    required: bool
    many: bool
    limit: int | None
    """The most characters of free text; None for a closed argument."""


class Move(BaseModel):
    """Something a seat can do. A subclass's docstring is what models are told about it."""

    model_config = ConfigDict(frozen=True, extra="forbid")
    name: ClassVar[str]
    label: ClassVar[str]
    """The words on its button."""
    command: ClassVar[Literal["say", "vote"] | None] = None
    """The typed command that also makes this move."""

    @classmethod
    @cache
    def arguments(cls) -> tuple[Argument, ...]:
        return tuple(
            Argument(
                name,
                mark.label,
                info.is_required(),
                many=get_origin(info.annotation) is tuple,
                limit=mark.limit if isinstance(mark, Text) else None,
            )
            for name, info in cls.model_fields.items()
            for mark in info.metadata
            if isinstance(mark, Text | Pick)
        )


@dataclass(frozen=True, slots=True)
class Offer:
    """A move that is legal now, with the allowed values of each closed argument."""

    move: type[Move]
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    hints: Mapping[str, str] = field(default_factory=dict)
    """A few words that people see beside a value, such as the way to a room."""


@dataclass(frozen=True, slots=True)
class Choice:
    """A player's answer to a decision."""

    move: Move
    thought: str = ""


@dataclass(frozen=True, slots=True)
class Decision:
    """What one seat may do now. A seat has at most one open."""

    id: str
    """Shared by seats that decide the same thing, and free of secrets: it travels in public buttons."""
    seat: str
    prompt: str
    offers: tuple[Offer, ...]
    standing: bool = False
    """Takes moves until the game closes it, not just one."""
    due: bool = True
    """The game wants a move now: a model is worth waking, and the deadline would play the default."""

    def read(self, name: str, given: Mapping[str, object], *, cut: bool = False) -> Move:
        """The legal move that these words name. Text over its limit is refused, or with `cut`, shortened."""
        offer = next((offer for offer in self.offers if offer.move.name == name), None)
        if offer is None:
            legal = ", ".join(offer.move.name for offer in self.offers)
            raise Refusal(f"That move isn't open to you now. You can: {legal}.")
        values: dict[str, object] = {}
        for argument in offer.move.arguments():
            value = given.get(argument.name)
            if isinstance(value, str):
                value = clean_text(value)
            if value in (None, "", [], ()):
                if argument.required:
                    raise Refusal(f"{argument.label} is missing.")
            elif argument.limit is not None:
                values[argument.name] = _fit(argument.label, value, argument.limit, cut)
            else:
                values[argument.name] = self._pick(argument, value, offer.choices.get(argument.name, ()))
        return offer.move(**values)

    def _pick(self, argument: Argument, value: object, allowed: tuple[str, ...]) -> str | tuple[str, ...]:
        spellings = {choice.casefold(): choice for choice in allowed}
        picked = []
        for each in value if argument.many and isinstance(value, list | tuple) else [value]:
            key = each.strip().casefold() if isinstance(each, str) else None
            if key is None or key not in spellings:
                why = "you can't pick yourself" if key == self.seat.casefold() else "that isn't a choice now"
                raise Refusal(f"{argument.label}: {why}. Choose from {', '.join(allowed)}.")
            picked.append(spellings[key])
        return tuple(dict.fromkeys(picked)) if argument.many else picked[0]


def _fit(label: str, value: object, limit: int, cut: bool) -> str:
    if not isinstance(value, str):
        raise Refusal(f"{label} must be text.")
    if len(value) <= limit:
        return value
    if not cut:
        raise Refusal(f"{label} has {len(value)} characters, and the limit is {limit}.")
    return value[: limit - 1].rstrip() + "…"
