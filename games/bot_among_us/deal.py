"""Who sits at the table."""

from collections.abc import Sequence
from random import Random

from pydantic import Field

from games.bot_among_us.facts import AI, HUMAN
from games.core import Options, Refusal, Seat, Setup

SIZES = range(3, 11)
CLASSIC_HUMANS = 4
HUNTERS = 4


class TableOptions(Options):
    models: int | None = Field(
        None, ge=1, lt=SIZES[-1], description="How many AIs play. Left out, the number is random and hidden."
    )


def tables(setup: Setup) -> list[tuple[int, int]]:
    """Every (humans, AIs) that the setup allows, whatever its seed."""
    fixed = TableOptions.read(setup.options).models
    if setup.people and setup.size:
        if fixed not in (None, setup.size - setup.people):
            raise Refusal(f"The people and {fixed} models don't add up to {setup.size} seats. Set only one.")
        fixed = setup.size - setup.people
    if setup.people == 1:
        if fixed == 1:
            raise Refusal("One person alone is hunted by at least 2 models. Ask for more, or bring a friend.")
        return [(1, fixed or HUNTERS)]
    counts = [fixed] if fixed else range(1, setup.people or setup.size or CLASSIC_HUMANS)
    wanted = [(_humans(setup, models), models) for models in counts]
    fair = [(humans, models) for humans, models in wanted if models < humans]
    if not fair:
        raise Refusal(
            f"With {fixed} models the AIs would win at once. They must be fewer than the people, "
            "so ask for fewer models or seats, or wait for more people."
        )
    if not (seated := [table for table in fair if sum(table) in SIZES]):
        raise Refusal(f"With {fixed} models the table would pass {SIZES[-1]} seats. Ask for fewer models.")
    return seated


def _humans(setup: Setup, models: int) -> int:
    if setup.people:
        return setup.people
    return setup.size - models if setup.size else max(CLASSIC_HUMANS, models + 1)


def deal_seats(setup: Setup, aliases: Sequence[str]) -> list[Seat]:
    rng = Random(f"deal:{setup.seed}")
    humans, models = rng.choice(tables(setup))
    roles = [HUMAN] * humans + [AI] * models
    rng.shuffle(roles)
    names = rng.sample(aliases, len(roles))
    return [
        Seat(name, role, person=role == HUMAN and setup.people > 0)
        for name, role in zip(names, roles, strict=True)
    ]
