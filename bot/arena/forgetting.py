"""Forgetting a member, in every server. Their seats keep an opaque id, so nobody else's rating moves."""

import asyncio
import logging
import sqlite3
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from bot.arena import blanking
from bot.arena.arena import DATABASE_FILE, Arena
from games.core import Refusal
from storage import carried, competitors, files, history, lobbies, matches, traces
from storage.competitors import Competitor, Kind
from storage.database import Tx
from storage.matches import OPERATOR, MatchRecord, Search

log = logging.getLogger(__name__)

LIVE_REWRITE_MEGABYTES = 200
"""Rewriting a larger file would hold up every game for too long."""
_LOG_TRIES = 40
COMPACT = "Stop the bot and run `bluffhouse forget --compact`."


@dataclass(frozen=True, slots=True)
class Forgetting:
    found: bool
    """Anything of theirs was stored."""
    games: int = 0
    compacted: bool = True
    """False if the file's unused space may still hold erased bytes, until `compact` is run."""


class Busy(Refusal):
    """The member is in a lobby or a running game. `remedy` tells the operator what to do."""

    def __init__(self, to_member: str, remedy: str) -> None:
        super().__init__(to_member)
        self.remedy = remedy


async def preview(arena: Arena, who: str) -> int:
    """How many games `forget` would blank. It refuses what that would."""

    def count(tx: Tx) -> int:
        return sum(len(_matches_of(tx, person)) for person in _identify(arena, tx, who)[1])

    return await arena.db.scan(count)


async def forget(arena: Arena, who: str) -> Forgetting:
    """Erase the member with that Discord id or opaque id, all or nothing. The archive's queue follows."""
    done = await arena.db.write(partial(_erase, arena, who))
    small = (arena.settings.data_dir / DATABASE_FILE).stat().st_size <= LIVE_REWRITE_MEGABYTES * 1_000_000
    # With nothing found, the log may still have a lobby that they left.
    if await compact(arena, rewrite=done.found and small) and (small or not done.found):
        return done
    log.warning("A member is forgotten, but the database's unused space may keep some words. %s", COMPACT)
    return replace(done, compacted=False)


async def compact(arena: Arena, *, rewrite: bool = True) -> bool:
    """Clear erased bytes out of the database's file and its log, and say whether that worked."""
    path = arena.settings.data_dir / DATABASE_FILE
    try:
        if rewrite:
            await asyncio.to_thread(files.rewrite, path)
        for _ in range(_LOG_TRIES):
            if await asyncio.to_thread(files.empty_log, path):
                return True
    except sqlite3.OperationalError as error:
        log.warning("The database could not be compacted: %s.", error)
    return False


def _erase(arena: Arena, who: str, tx: Tx) -> Forgetting:
    member, people = _identify(arena, tx, who)
    games = 0
    for person in people:
        # The roster is queued first, since it alone tells a rebuild to blank every game of theirs.
        competitors.save(tx, competitors.forgotten(person.id))
        traces.drop_person(tx, person.id)
        for record in _matches_of(tx, person):
            _blank(tx, record, person)
            games += 1
    rows = 0
    if member:
        carried.keep(tx, datetime.now(UTC).date().isoformat(), member)
        rows = traces.drop_member(tx, member)
    return Forgetting(bool(people or rows), games)


def _identify(arena: Arena, tx: Tx, who: str) -> tuple[str | None, list[Competitor]]:
    """The Discord id and its competitors. A person who was rebuilt from the archive has no Discord id."""
    named = competitors.find(tx, who)
    if named and named.kind == Kind.PERSON:
        member, unlinked = named.member, [] if named.is_forgotten else [named]
    else:
        member, unlinked = who, []
    people = competitors.people_of(tx, member) if member else unlinked
    _require_idle(arena, tx, member, [person.id for person in people])
    return member, people


def _require_idle(arena: Arena, tx: Tx, member: str | None, people: list[str]) -> None:
    """Whatever is under way holds their words in memory, and would store them again.

    A spectator who had peeked would also come back free to call.
    """
    if match := traces.running_match(tx, member, people):
        raise Busy(
            f"Game {match}, in which you have a part, is still running. Use /forget when it is over. "
            "Giving up a seat early still counts as a loss.",
            f"They play in, host or spectate game {match}, which is still running. "
            f"Wait for its end, or use `bluffhouse games void {match}`.",
        )
    if member and any(member in (lobby.host, *lobby.people) for lobby in lobbies.load(tx)):
        raise Busy(
            "You have a lobby open or are waiting in one. Use /leave or /stop, then /forget again.",
            "They are in a lobby. Try again once the bot has started or closed it.",
        )
    if not all(map(arena.owners.is_gone, traces.report_makers(tx, member, people))):
        raise Refusal("A report on one of those games is being written. Try again in a minute.")


def _matches_of(tx: Tx, person: Competitor) -> list[MatchRecord]:
    return matches.search(tx, OPERATOR, Search(competitor=person.id))


def _blank(tx: Tx, record: MatchRecord, person: Competitor) -> None:
    seats = {seat.name for seat in record.seats if seat.competitor == person.id}
    names = set[str]()
    if person.member and person.member.isdigit():  # Not the terminal's person, whose name is "You".
        names = {person.member, *blanking.spellings(person.name, [seat.name for seat in record.seats])}
    history.reword(tx, record.number, partial(blanking.blank, seats=seats, names=names))
    history.drop_steps(tx, record.number)  # Only a running match needs them.
    traces.drop_reports(tx, record.number)
    record.reason = record.reason and blanking.without_names(record.reason, names)
    matches.save(tx, record)
