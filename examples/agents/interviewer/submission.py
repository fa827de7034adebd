"""Prompts the model to ask, to answer and to judge each answer, well within its tokens."""

import random
import re
from collections import Counter

from agent import Agent, register_agent
from data import Location
from nlp import LLMRole, NLPProxy
from util import redact

PLACES = ", ".join(place.value for place in Location)


@register_agent("Interviewer")
class Interviewer(Agent):
    def __init__(self, location: Location | None, n_players: int, n_rounds: int, nlp: NLPProxy) -> None:
        self.location, self.nlp = location, nlp
        self.others = range(1, n_players)
        self.secret = f"Everyone is at: {location.value}." if location else "You are the spy: blend in."
        self.talk: list[str] = []
        self.doubt: Counter[int] = Counter()
        self.hunches: Counter[Location] = Counter()

    async def think(self, task: str, words: str, tokens: int) -> str:
        prompt = [(LLMRole.SYSTEM, f"You are playing Spyfall. {self.secret} {task}"), (LLMRole.USER, words)]
        reply = await self.nlp.prompt_llm(prompt, max_output_tokens=tokens)
        return reply.replace("<out of tokens>", "")

    async def speak(self, task: str, words: str) -> str:
        line = await self.think(f"{task} Use one short sentence, and don't give the place away.", words, 40)
        return redact(line, self.location, "thing") if self.location else line

    async def ask_question(self) -> tuple[int, str]:
        target = max(self.others, key=lambda player: self.doubt[player] + 2 * random.random())
        return target, await self.speak("Ask another player about the place.", "Your question?")

    async def answer_question(self, question: str) -> str:
        return await self.speak(f"Answer the question. Said so far: {' '.join(self.talk[-2:])}", question)

    async def analyze_response(self, questioner: int, question: str, answerer: int, answer: str) -> None:
        if answerer == 0:
            return
        self.talk.append(f"Q: {question[:150]} A: {answer[:150]}")
        if self.location:
            task = "From 0 to 9, how likely is it that the answerer doesn't know the place? Give one digit."
            if digit := re.search(r"\d", await self.think(task, self.talk[-1], 5)):
                self.doubt[answerer] += int(digit[0]) - 5
        else:
            reply = await self.think(f"Name the likeliest of: {PLACES}.", "\n".join(self.talk[-4:]), 10)
            self.hunches.update(place for place in Location if place.value.lower() in reply.lower())

    async def guess_location(self) -> Location | None:
        return next((place for place, times in self.hunches.most_common(1) if times >= 4), None)

    async def accuse_player(self) -> int | None:
        return next((player for player, doubt in self.doubt.most_common(1) if doubt >= 3), None)

    async def analyze_voting(self, votes: list[int | None]) -> None:
        pass


Interviewer.validate()
