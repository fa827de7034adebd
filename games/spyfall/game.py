"""Spyfall as the rest of Bluffhouse sees it."""

import json
from collections.abc import Sequence
from random import Random

from games.core import Event, Forecast, Game, Measure, Panel, Quarry, ReadAsset, Role, Script, Setup, Strength
from games.spyfall.facts import NON_SPY, SPY
from games.spyfall.house import SKILLS, House
from games.spyfall.listening import Listener
from games.spyfall.lore import Lore
from games.spyfall.moves import Abstain, Accuse, Answer, Ask, Guess
from games.spyfall.panel import draw_panel
from games.spyfall.rules import Deal, SpyfallMatch, SpyfallOptions

STANDARD_SIZE = 6


class Spyfall(Game):
    key = "spyfall"
    title = "Spyfall"
    version = 1
    summary = (
        "Everyone knows the secret location, except one spy.",
        "Take turns to ask and answer: show that you know the place without giving it away.",
        "Indict the spy to win. The spy wins by guessing the location, or by not getting caught.",
    )
    roles = (Role(SPY, 1), Role(NON_SPY, STANDARD_SIZE - 1))
    sizes = range(4, 13)
    most_people = 12
    options = SpyfallOptions
    moves = (Ask, Answer, Accuse, Abstain, Guess)
    measures = (
        Measure("points", "Mean points", "points"),
        Measure("accuracy", "Accuracy", "votes_hit", per="votes", percent=True),
    )

    def __init__(self, read: ReadAsset) -> None:
        self.aliases = tuple(json.loads(read("aliases.json")))
        self.listener = Listener(Lore.load(read))
        self.locations = tuple(self.listener.lore.locations)
        locations = ", ".join(self.locations)
        self.rules = read("spyfall/rules.md").format(locations=locations)
        self.instructions = read("spyfall/instructions.md").format(locations=locations)

    def deal(self, setup: Setup) -> SpyfallMatch:
        rng = Random(f"deal:{setup.seed}")
        table = tuple(rng.sample(self.aliases, _size(setup)))
        deal = Deal(
            table=table,
            spy=rng.choice(table),
            location=rng.choice(self.locations),
            first=rng.choice(table),
            people=frozenset(rng.sample(table, setup.people)),
        )
        return SpyfallMatch(setup, deal, self.locations)

    def panel(self, seat: str, seen: Sequence[Event]) -> Panel:
        return draw_panel(seen, self.locations)

    def house(self, strength: Strength, seat: str, rng: Random) -> Script:
        return House(self.listener, SKILLS[strength], rng)

    @classmethod
    def quarry(cls, setup: Setup, seats: int) -> Quarry:
        return Quarry(SPY, "Who is the spy?", 1)

    def forecast(self, setup: Setup) -> Forecast:
        rounds = SpyfallOptions.read(setup.options).rounds
        # A round takes a ballot from every seat and a line from two. The mean prompt holds half the talk.
        return Forecast(
            calls_a_seat=rounds + -(-2 * rounds // _size(setup)),
            characters_a_call=len(self.instructions) + 1500 + 200 * rounds,
            posts_a_minute=6 if setup.people else 12,
        )


def _size(setup: Setup) -> int:
    return setup.size or max(STANDARD_SIZE, setup.people)
