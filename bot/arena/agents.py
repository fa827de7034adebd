"""Submitted agents on the roster. Only the command line calls these: they run a stranger's code."""

import asyncio
import re
import secrets
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from anyascii import anyascii

import assets
from bot.arena import entrants, lineup, roster
from bot.arena.arena import Arena
from bot.arena.entrants import AgentSpec
from bot.arena.spend import new_account, one_off_purse
from bot.players.agents.allowance import Allowance
from bot.players.agents.language import Language
from bot.players.agents.player import Entrant
from bot.players.agents.rehearsal import Unfit, rehearse
from bot.players.agents.sandbox import find_sandbox
from bot.players.agents.submission import ENTRY, Submission, copy_in, install
from games.core import Refusal, clean_text
from storage import competitors, matches
from storage.competitors import Availability, Competitor, Kind
from storage.database import Tx
from storage.matches import OPERATOR, Search, Status
from storage.spending import Payer

_STARTER_TEAM = '"Our Team"'


@dataclass(frozen=True, slots=True)
class Handin:
    """A team's folder, and how to take it."""

    folder: Path
    team: str = ""
    """Which agent, if the submission registers several."""
    install: bool = False
    trusted: bool = False


def write_starter(folder: Path, team: str) -> Path:
    code = assets.read_text(f"agents/starter/{ENTRY}").replace(_STARTER_TEAM, repr(_name(team)))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / ENTRY).open("x", encoding="utf-8") as file:
            file.write(code)
    except OSError as error:
        raise Refusal(f"Can't write {error.filename}: {error.strerror}. Name another folder.") from None
    return folder / ENTRY


@asynccontextmanager
async def checked(arena: Arena, handin: Handin) -> AsyncIterator[Entrant]:
    """A copy that has passed its rehearsal. It is deleted afterwards, unless it has been enrolled."""
    if not handin.trusted and isinstance(why := await asyncio.to_thread(find_sandbox), str):
        raise Refusal(
            f"There is no sandbox here: {why}. If you have read this agent's code, --trusted lets it run "
            "with your access to files and the network."
        )
    submission = Submission(entrants.shelf(arena) / secrets.token_hex(8), handin.trusted)
    try:
        await asyncio.to_thread(copy_in, handin.folder, submission, arena.settings.data_dir)
        if handin.install:
            await asyncio.to_thread(install, submission)
        entrant = Entrant(submission, handin.team, arena.settings.agent_call_seconds)
        team = await _rehearsed(arena, entrant)
        _name(team)
        yield replace(entrant, team=team)
    finally:
        enrolled = await arena.db.read(_agents)
        if not any(submission.home.name in entrants.spec_of(each).copies for each in enrolled):
            shutil.rmtree(submission.home, ignore_errors=True)


async def _rehearsed(arena: Arena, entrant: Entrant) -> str:
    """Free of charge, unless the agent may have tripped over the stand-in's reply."""
    offline = arena.settings.model_copy(update={"agent_model": None, "agent_embedder": None})
    async with one_off_purse(arena, new_account("trial"), Payer()) as purse:
        free = Allowance(Language(offline, arena.providers, arena.db), purse.meter())
        try:
            return await rehearse(entrant, arena.launcher, free)
        except Unfit as unfit:
            if not (free.used() and entrant.submission.mentions("prompt_llm")):
                raise
            if not arena.settings.agent_model:
                hint = "If it needs a real model's replies, set AGENT_MODEL."
                raise Unfit(f"{unfit} {hint}", unfit.trace) from None
        return await rehearse(entrant, arena.launcher, Allowance(arena.language, purse.meter()))


async def add(
    arena: Arena, handin: Handin, *, agent_id: str | None = None, replacing: bool = False
) -> Competitor:
    """Check a submission and enrol a copy of it. A resubmission keeps the agent's games and ratings."""
    async with checked(arena, handin) as entrant:
        name, submission = _name(entrant.team), entrant.submission
        spec = AgentSpec(
            team=entrant.team,
            copies=(submission.home.name,),
            trusted=handin.trusted,
            prompts=submission.mentions("prompt_llm"),
        )

        def enrol(tx: Tx) -> tuple[Competitor, tuple[str, ...]]:
            wanted = _id_for(tx, name) if agent_id is None else roster.checked_id(agent_id.strip())
            known = next(
                (each for each in competitors.machines(tx) if each.id.lower() == wanted.lower()), None
            )
            if known is None:
                return _save(tx, Competitor(id=wanted, kind=Kind.AGENT, name=name), spec, ())
            _refuse_to_overwrite(known, name, replacing, named=agent_id is not None)
            renewed = known.model_copy(update={"name": name, "status": Availability.ACTIVE})
            return _save(tx, renewed, spec, entrants.spec_of(known).copies)

        return _cleared(arena, *await arena.db.write(enrol))


async def listed(arena: Arena) -> list[Competitor]:
    return [each for each in await arena.db.read(_agents) if each.status != Availability.REMOVED]


async def remove(arena: Arena, agent_id: str) -> Competitor:
    """Take it out of play and delete its copy. Its games and ratings stay."""

    def retire(tx: Tx) -> tuple[Competitor, tuple[str, ...]]:
        agent = lineup.look_up(tx, agent_id)
        if agent.kind != Kind.AGENT:
            raise Refusal(f"{agent.id} is not a submitted agent. See `agents list`.")
        spec, gone = entrants.spec_of(agent), agent.model_copy(update={"status": Availability.REMOVED})
        return _save(tx, gone, spec.model_copy(update={"copies": ()}), spec.copies)

    return _cleared(arena, *await arena.db.write(retire))


def _agents(tx: Tx) -> list[Competitor]:
    return [each for each in competitors.machines(tx) if each.kind == Kind.AGENT]


def _name(team: str) -> str:
    if not 0 < len(name := clean_text(team)) <= roster.LONGEST_NAME:
        raise Refusal(f"A team's name must have 1 to {roster.LONGEST_NAME} characters.")
    return name


def _id_for(tx: Tx, name: str) -> str:
    if namesake := next((each for each in _agents(tx) if each.name == name), None):
        return namesake.id
    slug = "-".join(re.findall(r"[a-z0-9]+", anyascii(name).lower()))[: roster.LONGEST_NAME]
    try:
        return roster.checked_id(slug)
    except Refusal:
        return f"team-{slug}".rstrip("-")


def _refuse_to_overwrite(known: Competitor, name: str, replacing: bool, named: bool) -> None:
    if known.kind != Kind.AGENT or (known.name != name and not (named and replacing)):
        raise Refusal(f"The id {known.id} belongs to {known.name}. Give this agent another with --id.")
    if known.status != Availability.REMOVED and not replacing:
        raise Refusal(
            f"{known.name} is already added, as {known.id}. Use --replace for a resubmission, "
            "or --id for a separate competitor."
        )


def _save(
    tx: Tx, agent: Competitor, spec: AgentSpec, older: tuple[str, ...]
) -> tuple[Competitor, tuple[str, ...]]:
    """Store the agent, and give the older copies that no running match needs."""
    if matches.search(tx, OPERATOR, Search((Status.RUNNING,), competitor=agent.id, limit=1)):
        spec, older = spec.model_copy(update={"copies": older + spec.copies}), ()
    agent = agent.model_copy(update={"spec": spec.model_dump(mode="json")})
    competitors.save(tx, agent)
    return agent, older


def _cleared(arena: Arena, agent: Competitor, copies: tuple[str, ...]) -> Competitor:
    for copy in copies:
        shutil.rmtree(entrants.shelf(arena) / copy, ignore_errors=True)
    return agent
