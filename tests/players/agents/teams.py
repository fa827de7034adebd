"""Submissions for tests, written as a team would write them."""

from pathlib import Path
from textwrap import dedent, indent

import pytest

from bot.arena import agents
from bot.arena.agents import Handin
from bot.players.agents.sandbox import find_sandbox

EXAMPLES = Path(__file__).parents[3] / "examples" / "agents"
needs_sandbox = pytest.mark.skipif(isinstance(find_sandbox(), str), reason=f"No sandbox: {find_sandbox()}.")

_PLAIN = """
import asyncio, json, os, random, sys, time
from agent import Agent, register_agent
from data import Location, redaction_dict
from nlp import LLMRole, NLPProxy
from util import redact

class Plain(Agent):
    def __init__(self, location, n_players, n_rounds, nlp):
        self.location, self.n_players, self.nlp, self.round, self.heard = location, n_players, nlp, 1, []
        self.in_play = n_rounds != 20  # A rehearsal has 20 rounds.
    async def ask_question(self):
        return 1, "Why?"
    async def answer_question(self, question):
        return "Because."
    async def analyze_response(self, questioner, question, answerer, answer):
        self.heard.append([questioner, question, answerer, answer])
    async def guess_location(self):
        return None
    async def accuse_player(self):
        return None
    async def analyze_voting(self, votes):
        self.round += 1
        self.heard.append(votes)
"""
PUPPET = """
async def answer_question(self, question):
    scope = {**globals(), "self": self}
    exec("async def obey():\\n " + question.replace("\\n", "\\n "), scope)
    return json.dumps(await scope["obey"]())
"""
"""Runs each question as the body of a function, and answers with what that returns."""


def write_team(folder, methods="pass", name="Owls", top="", **files):
    """A plain agent, but for these methods. `top` is code that runs on import."""
    folder.mkdir(parents=True, exist_ok=True)
    body = indent(dedent(methods).strip(), "    ")
    code = (
        f"{_PLAIN}\n{dedent(top)}\n@register_agent({name!r})\nclass Team(Plain):\n{body}\nTeam.validate()\n"
    )
    for file, text in {"submission.py": code, **files}.items():
        (folder / file).parent.mkdir(exist_ok=True)
        (folder / file).write_text(text, encoding="utf-8")
    return folder


async def enrol(arena, folder, **choices):
    """Trusted, so that the test runs where there is no sandbox too."""
    return await agents.add(arena, Handin(folder, trusted=True), **choices)
