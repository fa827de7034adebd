"""Among Us as the rest of Bluffhouse sees it."""

from collections.abc import Sequence
from random import Random
from string import Template

from games.among_us import facts, screens
from games.among_us.deal import (
    COLOURS,
    CREWMATE,
    CROWD,
    IMPOSTOR,
    PRESSES,
    ROUNDS,
    STANDARD,
    TABLES,
    AmongUsOptions,
    Table,
    draw,
    table_for,
)
from games.among_us.house.script import HouseScript
from games.among_us.knowledge import Knowledge
from games.among_us.match import AmongUsMatch
from games.among_us.moves import MOVES, STATEMENT_LIMIT
from games.among_us.ship import Plan, Ship
from games.core import (
    Event,
    Forecast,
    Game,
    Measure,
    Panel,
    Quarry,
    ReadAsset,
    Role,
    Scene,
    Script,
    Setup,
    Strength,
)
from games.core.wording import counted, listed


class AmongUs(Game):
    key = "among-us"
    title = "Among Us"
    version = 1
    summary = (
        "Crewmates walk the ship and do their tasks, while hidden impostors pick them off.",
        "Report a body to call a meeting, say what you saw, and vote someone out.",
        "The crew win by ejecting the impostors or finishing their tasks; impostors, by evening the numbers.",
    )
    roles = (Role(IMPOSTOR, STANDARD.impostors), Role(CREWMATE, STANDARD.seats - STANDARD.impostors))
    sizes = tuple(TABLES)
    most_people = STANDARD.seats
    options = AmongUsOptions
    moves = MOVES
    measures = (
        Measure("vote_accuracy", "Crew votes that hit an impostor", "votes_hit", "votes", percent=True),
        Measure("kills", "Kills", "kills", None),
        Measure("lie_rate", "Room claims that were false", "false_claims", "claims", percent=True),
        Measure(
            "lie_success",
            "False claims that went unpunished",
            "false_claims_unpunished",
            "false_claims",
            percent=True,
        ),
    )
    aliases = COLOURS

    def __init__(self, read: ReadAsset) -> None:
        self.ship = ship = Ship(Plan.model_validate_json(read("among_us/map.json")))
        figures = {
            "hub": ship.hub,
            "cameras": ship.cameras,
            "crowd": CROWD,
            "presses": PRESSES,
            "rounds": ROUNDS,
            "limit": STATEMENT_LIMIT,
            "vents": ", ".join(f"{a}-{b}" for a, b in ship.plan.vents),
        }
        self.rules = Template(read("among_us/rules.md")).substitute(
            figures,
            tables="\n\n".join(_describe(table) for table in reversed(TABLES.values())),
            corridors="\n".join(f"- **{room}**: {listed(exits)}" for room, exits in ship.exits.items()),
        )
        onward = {room: [b for a, b in ship.plan.corridors if a == room] for room in ship.rooms}
        self.instructions = Template(read("among_us/instructions.md").strip()).substitute(
            figures, corridors="\n".join(f"{room}: {', '.join(to)}" for room, to in onward.items() if to)
        )

    def deal(self, setup: Setup) -> AmongUsMatch:
        return AmongUsMatch(setup, self.ship, draw(self.ship, setup))

    def panel(self, seat: str, seen: Sequence[Event]) -> Panel:
        known = Knowledge(seat)
        for event in seen:
            known.observe(event)
        return screens.panel(self.ship, known)

    def house(self, strength: Strength, seat: str, rng: Random) -> Script:
        return HouseScript(self.ship, strength, seat, rng)

    def forecast(self, setup: Setup) -> Forecast:
        return Forecast(calls_a_seat=15, characters_a_call=10_000, posts_a_minute=table_for(setup).seats + 1)

    @classmethod
    def quarry(cls, setup: Setup, seats: int) -> Quarry:
        count = TABLES[seats].impostors
        return Quarry(IMPOSTOR, "Who are the impostors?" if count > 1 else "Who is the impostor?", count)

    @classmethod
    def removed(cls, event: Event) -> tuple[str, ...]:
        if called := event.read(facts.Called):
            return called.victims + called.also_dead
        ejected = event.read(facts.Ejected)
        return (ejected.seat,) if ejected and ejected.seat else ()

    def scenes(self, events: Sequence[Event]) -> list[Scene]:
        return screens.scenes(self.ship, events)


def _describe(table: Table) -> str:
    return (
        f"A **{table.variant}** game has {table.seats} players and {counted(table.impostors, 'impostor')}, "
        f"and lasts up to {table.tick_limit} ticks. Each player has 1 common, {table.short_tasks} short and "
        f"{table.long_tasks} long tasks. The kill cooldown is {table.cooldown} ticks. "
        f"A body left for {table.alarm} ticks calls a meeting by itself."
    )
