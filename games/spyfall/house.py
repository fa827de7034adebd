"""A scripted Spyfall player."""

from random import Random

from games.core import Choice, Decision, Event
from games.spyfall.moves import Abstain, Answer, Ask


class House:
    def __init__(self, rng: Random) -> None:
        self.rng = rng

    def observe(self, event: Event) -> None:
        pass

    def decide(self, decision: Decision) -> Choice:
        offer = decision.offers[0]
        if offer.move is Ask:
            return Choice(Ask(target=self.rng.choice(offer.choices["target"]), question="Come here often?"))
        return Choice(Answer(answer="Now and then.") if offer.move is Answer else Abstain())
