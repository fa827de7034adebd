"""Scripted players: free, instant and always there."""

from collections.abc import Sequence
from random import Random

from games.core import Choice, Decision, Event, Game, Strength


class HousePlayer:
    def __init__(self, game: Game, strength: Strength, seat: str, seed: int) -> None:
        self._script = game.house(strength, seat, Random(f"house:{seed}:{seat}"))

    async def start(self) -> None:
        pass

    def observe(self, events: Sequence[Event]) -> None:
        for event in events:
            self._script.observe(event)

    async def decide(self, decision: Decision, seconds: float) -> Choice:
        return self._script.decide(decision)

    async def close(self) -> None:
        pass
