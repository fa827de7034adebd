"""Needs no model. It drops hints from a table of its own, and suspects whoever drops none."""

import random
from collections import Counter

from agent import Agent, register_agent
from data import Location, redaction_dict
from nlp import NLPProxy
from traits import SAYINGS, traits_in, traits_of

QUESTIONS = ["What is it like here?", "What did you notice first?", "How would you describe this place?"]


@register_agent("Wordsmith")
class Wordsmith(Agent):
    def __init__(self, location: Location | None, n_players: int, n_rounds: int, nlp: NLPProxy) -> None:
        self.location = location
        self.others = range(1, n_players)
        self.rounds_left = n_rounds
        self.heard: Counter[str] = Counter()
        self.named: Counter[Location] = Counter()
        self.answers: Counter[int] = Counter()
        self.doubt: Counter[int] = Counter()

    async def ask_question(self) -> tuple[int, str]:
        target = min(self.others, key=lambda player: self.answers[player] + random.random())
        return target, random.choice(QUESTIONS)

    async def answer_question(self, question: str) -> str:
        # The spy repeats a hint that it has heard.
        traits = traits_of(self.location) if self.location else list(self.heard) or list(SAYINGS)
        return SAYINGS[random.choice(traits)]

    async def analyze_response(self, questioner: int, question: str, answerer: int, answer: str) -> None:
        self.rounds_left -= 1
        if answerer == 0:
            return
        said = traits_in(answer)
        named = [place for place, words in redaction_dict.items() if any(w in answer.lower() for w in words)]
        self.answers[answerer] += 1
        if self.location in named:
            self.doubt[answerer] -= 2
        elif self.location:
            wrong = set(said) - set(traits_of(self.location))
            fresh = set(said) - set(self.heard)
            self.doubt[answerer] += 3 if wrong else -2 if fresh else 0 if said else 1
        self.heard.update(said)
        self.named.update(named)

    async def guess_location(self) -> Location | None:
        fit = Counter({place: len(self.heard.keys() & traits_of(place)) for place in Location}) + self.named
        ranked = [*fit.most_common(2), (None, 0), (None, 0)]
        (best, score), (_, next_score) = ranked[:2]
        return best if score >= 3 and score > next_score else None

    async def accuse_player(self) -> int | None:
        suspect = max(self.others, key=lambda player: self.doubt[player])
        return suspect if self.doubt[suspect] >= (2 if self.rounds_left > 5 else 0) else None

    async def analyze_voting(self, votes: list[int | None]) -> None:
        pass


Wordsmith.validate()
