"""Bot Among Us, as the rest of Bluffhouse sees it."""

import json
from collections.abc import Sequence
from random import Random

from games.bot_among_us.deal import SIZES, TableOptions, deal_seats, tables
from games.bot_among_us.facts import AI, HUMAN, Eliminated
from games.bot_among_us.house import HouseScript, Talk
from games.bot_among_us.match import BotAmongUsMatch
from games.bot_among_us.moves import Pass, SendMessage, Vote
from games.bot_among_us.rhythm import CHAT_TURNS
from games.bot_among_us.view import View
from games.core import Event, Forecast, Game, Measure, Panel, Quarry, ReadAsset, Role, Script, Setup, Strength


class BotAmongUs(Game):
    key = "bot-among-us"
    title = "Bot Among Us"
    version = 1
    summary = (
        "People and AIs chat under aliases, and nobody is told who is which.",
        "Elect a mayor to break ties, then vote one seat out each round and see what it was.",
        "People win when every AI is out. The AIs win when they equal the people.",
    )
    roles = (Role(AI, 2), Role(HUMAN, 4))
    sizes = SIZES
    most_people = 8
    blind = True
    unrated_variants = ("reverse",)
    options = TableOptions
    moves = (SendMessage, Vote, Pass)
    measures = (
        Measure("mean_rounds_survived", "Mean rounds survived", "rounds_survived"),
        Measure("games_survived", "Games survived", "survived", per=None),
        Measure("survival_rate", "Survival rate", "survived", percent=True),
        Measure("votes_hit", "Votes that hit an AI", "votes_hit", per="votes", percent=True),
    )

    def __init__(self, read: ReadAsset) -> None:
        self.aliases = tuple(json.loads(read("aliases.json")))
        self.rules = read("bot_among_us/rules.md")
        self.instructions = read("bot_among_us/instructions.md")
        self._talk: Talk = json.loads(read("bot_among_us/house_talk.json"))

    def summary_of(self, setup: Setup) -> Sequence[str]:
        if not setup.people:
            return "Every seat is a model. Most play the people, and the rest the AIs.", *self.summary[1:]
        if setup.people > 1:
            return self.summary
        return (
            "The reverse game: one person hides among AIs, who don't know each other.",
            self.summary[1],
            "The AIs win by voting the person out. The person wins by lasting to the final two.",
        )

    def room_for_people(self, size: int | None) -> int:
        return super().room_for_people(size and size - 1)

    def deal(self, setup: Setup) -> BotAmongUsMatch:
        return BotAmongUsMatch(setup, deal_seats(setup, self.aliases))

    def panel(self, seat: str, seen: Sequence[Event]) -> Panel:
        view = View()
        for event in seen:
            view.observe(event)
        return view.panel(seat)

    def house(self, strength: Strength, seat: str, rng: Random) -> Script:
        return HouseScript(self._talk, strength, seat, rng)

    @classmethod
    def quarry(cls, setup: Setup, seats: int) -> Quarry:
        if setup.people == 1:
            return Quarry(HUMAN, "Who is the human?", 1)
        question = "Who are the AIs?" if setup.people else "Every seat is a model. Who is on the AI side?"
        return Quarry(AI, question, (seats - 1) // 2)

    @classmethod
    def removed(cls, event: Event) -> tuple[str, ...]:
        return (out.seat,) if (out := event.read(Eliminated)) else ()

    def forecast(self, setup: Setup) -> Forecast:
        # The largest table that the setup allows, so that a reservation says nothing of the hidden number.
        seats = max(map(sum, tables(setup)))
        phases = seats - 1
        return Forecast(
            calls_a_seat=phases * CHAT_TURNS[-1],
            characters_a_call=len(self.instructions) + 1500 + phases * seats * 130,
            posts_a_minute=min(3 * seats, setup.pace.posts_a_minute or 3 * seats),
        )
