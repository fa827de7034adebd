"""A submitted agent as a competitor: where its copy lies, what it costs, and its player."""

import logging
from pathlib import Path

from pydantic import BaseModel

from bot.arena.arena import AGENTS_FOLDER, Arena
from bot.players.agents.allowance import Allowance, Diary
from bot.players.agents.player import AgentPlayer, Entrant, Note
from bot.players.agents.sandbox import find_sandbox
from bot.players.agents.submission import Submission
from bot.providers.meter import Charge, Meter
from games.core import Setup, clean_text
from games.spyfall import Spyfall
from games.spyfall.rules import SpyfallOptions
from storage.competitors import Competitor
from storage.matches import MatchRecord

log = logging.getLogger(__name__)

GAME = Spyfall.key


class AgentSpec(BaseModel, frozen=True):
    team: str
    """The name under which its code registers it."""
    copies: tuple[str, ...]
    """Folders on the shelf. It plays from the last, and running matches may still need the others."""
    trusted: bool
    prompts: bool
    """Its code calls the model."""


def shelf(arena: Arena) -> Path:
    return arena.settings.data_dir.absolute() / AGENTS_FOLDER


def spec_of(agent: Competitor) -> AgentSpec:
    return AgentSpec.model_validate(agent.spec)


def why_unplayable(arena: Arena, agent: Competitor) -> str | None:
    submission = _entrant(arena, agent).submission
    if not submission.code.is_dir():
        return "its copy is missing from DATA_DIR, so add it again with --replace"
    if not submission.trusted and isinstance(why := find_sandbox(), str):
        return f"it is not marked as trusted, and {why}"
    return None


def estimate(arena: Arena, setup: Setup, agent: Competitor) -> Charge:
    rounds = SpyfallOptions.read(setup.options).rounds
    return arena.language.estimate(rounds) if spec_of(agent).prompts else Charge()


def make_player(arena: Arena, record: MatchRecord, seat: str, agent: Competitor, meter: Meter) -> AgentPlayer:
    def report(note: Note) -> None:
        # Only at DEBUG, since an agent's error may name the location of a running game.
        if note.problem:
            log.debug(
                "%s in game %s: %s %s", agent.id, record.id, note.call.method, clean_text(note.problem)[:500]
            )

    paid = arena.settings.agent_model or arena.settings.agent_embedder
    allowance = Allowance(arena.language, meter, Diary(arena.db, record.number, seat) if paid else None)
    return AgentPlayer(_entrant(arena, agent), arena.launcher, allowance, record.setup.seed, report)


def _entrant(arena: Arena, agent: Competitor) -> Entrant:
    spec = spec_of(agent)
    submission = Submission(shelf(arena) / spec.copies[-1], spec.trusted)
    return Entrant(submission, spec.team, arena.settings.agent_call_seconds)
