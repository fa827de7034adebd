"""The two tables, and the secrets dealt at one."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from pydantic import Field

from games.among_us.ship import Ship, Task
from games.core import Options, Seat, Setup

IMPOSTOR, CREWMATE = "impostor", "crewmate"
COLOURS = ("Red", "Blue", "Green", "Pink", "Orange", "Yellow", "Purple", "Cyan", "White", "Brown")
CROWD = 4
"""With this many living seats in a room, nobody sees who kills."""
PRESSES = 2
ROUNDS = 3


class AmongUsOptions(Options):
    reveal_ejected: bool = Field(False, description="Say whether an ejected player was an impostor.")


@dataclass(frozen=True, slots=True)
class Table:
    variant: str
    seats: int
    impostors: int
    short_tasks: int
    long_tasks: int
    cooldown: int
    tick_limit: int
    alarm: int
    """The ticks after which an unreported body calls a meeting by itself."""


STANDARD = Table("standard", 7, 2, short_tasks=3, long_tasks=2, cooldown=3, tick_limit=50, alarm=4)
SMALL = Table("small", 5, 1, short_tasks=4, long_tasks=3, cooldown=2, tick_limit=40, alarm=6)
TABLES = {table.seats: table for table in (SMALL, STANDARD)}


@dataclass(frozen=True, slots=True)
class Deal:
    table: Table
    seats: tuple[Seat, ...]
    tasks: Mapping[str, tuple[Task, ...]]


def table_for(setup: Setup) -> Table:
    return TABLES[setup.size or STANDARD.seats]


def draw(ship: Ship, setup: Setup) -> Deal:
    rng = Random(f"deal:{setup.seed}")
    table = table_for(setup)
    names = rng.sample(COLOURS, table.seats)
    impostors = rng.sample(names, table.impostors)
    common, short, long = rng.choice(ship.tasks("common")), ship.tasks("short"), ship.tasks("long")
    tasks = {
        name: (common, *rng.sample(short, table.short_tasks), *rng.sample(long, table.long_tasks))
        for name in names
    }
    people = rng.sample(names, setup.people)
    seats = tuple(Seat(name, IMPOSTOR if name in impostors else CREWMATE, name in people) for name in names)
    return Deal(table, seats, tasks)
