"""Lists and counts in plain English."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


def listed(names: Iterable[str], joiner: str = "and") -> str:
    *most, last = names
    return f"{', '.join(most)} {joiner} {last}" if most else last


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def doing(names: Sequence[str], verb: str) -> str:
    """Such as "Red leaves", or "Red and Blue leave"."""
    ending = "" if len(names) > 1 else "es" if verb.endswith(("s", "ch")) else "s"
    return f"{listed(names)} {verb}{ending}"


def grouped(values: Mapping[str, T]) -> dict[T, list[str]]:
    """The seats that share each value."""
    groups: dict[T, list[str]] = {}
    for seat, value in values.items():
        groups.setdefault(value, []).append(seat)
    return groups
