"""Uses embeddings: it measures how near each answer comes to each location."""

import random

import numpy as np
import pandas as pd
from agent import Agent, register_agent
from data import Location, redaction_dict
from nlp import NLPProxy

# The submission's folder is the working directory.
LINES = pd.read_csv("lines.csv")
PLACES = list(Location)


@register_agent("Compass")
class Compass(Agent):
    def __init__(self, location: Location | None, n_players: int, n_rounds: int, nlp: NLPProxy) -> None:
        self.location, self.nlp = location, nlp
        self.atlas: np.ndarray | None = None
        self.pull = np.zeros(len(PLACES))
        self.trust = np.zeros(n_players - 1)
        self.answers = np.zeros(n_players - 1)
        self.heard: set[str] = set()

    async def embed(self, texts: list[str]) -> np.ndarray:
        vectors = np.array(await self.nlp.get_embeddings(texts))
        # Vectors are all zeros once the round's tokens are gone.
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

    async def ask_question(self) -> tuple[int, str]:
        return int(self.answers.argmin()) + 1, random.choice(LINES["question"].tolist())

    async def answer_question(self, question: str) -> str:
        asked, *known = await self.embed([question, *LINES["question"]])
        return str(LINES["answer"].iloc[int(np.argmax(np.array(known) @ asked))])

    async def analyze_response(self, questioner: int, question: str, answerer: int, answer: str) -> None:
        if answerer == 0:
            return
        if self.atlas is None:
            self.atlas = await self.embed([" ".join(redaction_dict[place]) for place in PLACES])
        nearness = self.atlas @ (await self.embed([answer]))[0]
        standing_out = (nearness - nearness.mean()) / max(nearness.std(), 1e-9)
        if answer not in self.heard:  # Saying it again is no new evidence.
            self.pull += standing_out
        self.heard.add(answer)
        self.answers[answerer - 1] += 1
        if self.location:
            self.trust[answerer - 1] += standing_out[PLACES.index(self.location)]

    async def guess_location(self) -> Location | None:
        second, first = np.sort(self.pull)[-2:]
        return PLACES[int(self.pull.argmax())] if first - second > 6 else None

    async def accuse_player(self) -> int | None:
        if not self.answers.all():
            return None
        trust = self.trust / self.answers
        lowest, next_lowest = np.sort(trust)[:2]
        return int(trust.argmin()) + 1 if next_lowest - lowest > 0.5 else None

    async def analyze_voting(self, votes: list[int | None]) -> None:
        pass


Compass.validate()
