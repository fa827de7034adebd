"""A house player's mind for one seat."""

from random import Random

from games.among_us.house.roaming import Roaming
from games.among_us.house.talk import Talk
from games.among_us.knowledge import Knowledge
from games.among_us.moves import Say, Vote
from games.among_us.ship import Ship
from games.core import Choice, Decision, Event, Strength


class HouseScript:
    def __init__(self, ship: Ship, strength: Strength, seat: str, rng: Random) -> None:
        self.known = Knowledge(seat)
        self._talk = Talk(ship, self.known, strength, rng)
        self._roaming = Roaming(ship, self.known, self._talk, strength, rng)

    def observe(self, event: Event) -> None:
        self.known.observe(event)

    def decide(self, decision: Decision) -> Choice:
        legal = {offer.move: offer.choices for offer in decision.offers}
        if Vote in legal:
            return self._talk.vote()
        if Say in legal:
            return self._talk.speak()
        return self._roaming.as_impostor(legal) if self.known.impostors else self._roaming.as_crewmate(legal)
