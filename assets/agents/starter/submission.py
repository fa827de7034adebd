"""A Spyfall agent. You are player 0, and the others are 1 to n_players - 1."""

import random

from agent import Agent, register_agent
from data import Location, redaction_dict
from nlp import LLMRole, NLPProxy
from util import redact

QUESTIONS = ["What brought you here?", "What can you hear right now?", "What do people wear here?"]


@register_agent("Our Team")
class OurAgent(Agent):
    def __init__(self, location: Location | None, n_players: int, n_rounds: int, nlp: NLPProxy) -> None:
        self.location = location  # None if you are the spy.
        self.n_players = n_players
        self.nlp = nlp  # The model and the embedder: 1,000 tokens a round.
        self.heard = ""

    async def ask_question(self) -> tuple[int, str]:
        return random.randrange(1, self.n_players), random.choice(QUESTIONS)

    async def answer_question(self, question: str) -> str:
        where = f"You are at the {self.location.value}. Don't name it." if self.location else "Be vague."
        prompt = [(LLMRole.SYSTEM, f"Answer in one short sentence. {where}"), (LLMRole.USER, question)]
        answer = await self.nlp.prompt_llm(prompt, max_output_tokens=40)
        return redact(answer, self.location) if self.location else answer

    async def analyze_response(self, questioner: int, question: str, answerer: int, answer: str) -> None:
        self.heard += f" {question} {answer}".lower()

    async def guess_location(self) -> Location | None:
        """Only the spy is asked. A guess ends the game."""
        for location, words in redaction_dict.items():
            if sum(word in self.heard for word in words) >= 2:
                return location
        return None

    async def accuse_player(self) -> int | None:
        return None  # Yours to write: who has sounded lost?

    async def analyze_voting(self, votes: list[int | None]) -> None:
        pass


OurAgent.validate()
