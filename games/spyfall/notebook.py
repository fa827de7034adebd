"""A house player's evidence, and the odds that follow from it."""

from collections import Counter
from math import prod

from games.spyfall.facts import Briefing
from games.spyfall.listening import Clue, Reply

_EVASION = 1.5
"""How much likelier the spy is than anyone else to dodge a question."""
_ACCUSED = 1.3
"""How much each accuser adds to a seat's odds of being the spy."""
_BAD_BLUFF = 0.5
"""How often the spy says something that doesn't fit."""
_LUCKY_BLUFF = 0.25
"""The least chance of fitting that a spy is credited with: it may know more than we think."""


def _shares(weights: dict[str, float]) -> dict[str, float]:
    total = sum(weights.values())
    return {name: weight / total for name, weight in weights.items()}


def chance_of(places: frozenset[str], odds: dict[str, float]) -> float:
    # Summed in the odds' order, since a set's order, and so the rounding, differs between processes.
    return sum(chance for place, chance in odds.items() if place in places)


class Notebook:
    def __init__(self, card: Briefing, locations: tuple[str, ...]) -> None:
        self.card = card
        self.locations = locations
        self.clues: list[tuple[str, Clue]] = []
        self.answers: Counter[str] = Counter()
        self.slips: Counter[str] = Counter()
        self.votes: dict[str, str | None] = {}
        """The latest round's accusations."""
        self._suspicion = {name: 1.0 for name in card.table if name != card.seat}

    def locations_for(self, spy: str | None) -> dict[str, float]:
        """The chance of each location to that spy, who learns nothing from its own words."""
        heard = [clue for speaker, clue in self.clues if speaker != spy]
        return _shares(
            {
                place: prod(clue.doubt for clue in heard if place not in clue.places)
                for place in self.locations
            }
        )

    def suspects(self) -> dict[str, float]:
        """The chance that each other seat is the spy."""
        return _shares(
            {name: odds * _ACCUSED ** self.accusers(name) for name, odds in self._suspicion.items()}
        )

    def accusers(self, seat: str) -> int:
        return sum(target == seat for voter, target in self.votes.items() if voter != self.card.seat)

    def note(self, speaker: str, reply: Reply) -> None:
        if self.card.location and speaker in self._suspicion:
            self._suspicion[speaker] *= self._weigh(speaker, reply, self.card.location)
        self.clues += [(speaker, clue) for clue in reply.clues]

    def _weigh(self, speaker: str, reply: Reply, location: str) -> float:
        """How much likelier these words are from the spy than from someone who knows the location."""
        if not reply.clues:
            return _EVASION if reply.evasive else 1.0
        odds = self.locations_for(speaker)
        # One word that fits excuses the rest, since keywords often misread free text.
        if fits := [chance_of(clue.places, odds) for clue in reply.clues if location in clue.places]:
            return max(_LUCKY_BLUFF, min(fits))
        self.slips[speaker] += 1
        return _BAD_BLUFF / min(clue.doubt for clue in reply.clues)
