"""Looking in on stored matches, whichever process runs them. A running one gives up no secret."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import dataclass, replace
from functools import partial

from bot.arena import boards, lineup, records
from bot.arena.arena import Arena
from bot.arena.records import Result
from games.core import Event, visible
from storage import history, matches
from storage.database import Tx
from storage.matches import MatchRecord, Search, Viewer

LOOK_SECONDS = 0.5
_EVENTS_A_READ = 200


@dataclass(frozen=True, slots=True)
class Sighting:
    listing: dict[str, object]
    """What may be said of the match in its state."""
    seats: tuple[str, ...]
    competitors: tuple[str, ...]
    """Who plays, but not where: with one competitor a side, seats would give roles away."""
    result: Result | None
    """Everything else, once it is over."""


@dataclass(frozen=True, slots=True)
class News:
    events: list[tuple[int, Event]]
    """Each with its place among the public events, from 1, which says nothing of the hidden ones."""
    end: Sighting | None


def resolved(arena: Arena, tx: Tx, typed: Search) -> Search:
    """The search with its game, model and season as they are stored, or a refusal that names the unknown."""
    return replace(
        typed,
        game=typed.game and arena.game(typed.game).key,
        competitor=typed.competitor and lineup.look_up(tx, typed.competitor).id,
        season=typed.season and boards.season_named(tx, typed.season),
    )


async def browse(arena: Arena, viewer: Viewer, typed: Search, before: str | None = None) -> list[Sighting]:
    """Newest first. `before` is the id that the last page ended on."""

    def read(tx: Tx) -> list[Sighting]:
        last = None if before is None else records.find(tx, viewer, before).number
        wanted = replace(resolved(arena, tx, typed), before=last)
        return [_sighting(tx, record) for record in matches.search(tx, viewer, wanted)]

    return await arena.db.read(read)


async def look(arena: Arena, viewer: Viewer, match_id: str) -> Sighting:
    return await arena.db.read(lambda tx: _sighting(tx, records.find(tx, viewer, match_id)))


async def so_far(arena: Arena, viewer: Viewer, match_id: str) -> tuple[Sighting, list[Event]]:
    """Every event of a match that is over, or the public ones of one that is not."""

    def read(tx: Tx) -> tuple[Sighting, list[Event]]:
        record = records.find(tx, viewer, match_id)
        events = history.events(tx, record.number)
        return _sighting(tx, record), events if record.status.over else visible(events, None)

    return await arena.db.read(read)


async def follow(arena: Arena, viewer: Viewer, match_id: str, after: int = 0) -> AsyncGenerator[News, None]:
    """The public events after that place, up to the end. While none come, it gives empty news."""

    def read(tx: Tx, cursor: int) -> tuple[list[Event], Sighting | None]:
        record = records.find(tx, viewer, match_id)
        events = history.events(tx, record.number, cursor, _EVENTS_A_READ)
        return events, _sighting(tx, record) if record.status.over and len(events) < _EVENTS_A_READ else None

    cursor = told = 0
    while True:
        events, end = await arena.db.read(partial(read, cursor=cursor))
        public = list(enumerate(visible(events, None), told + 1))
        cursor, told = cursor + len(events), told + len(public)
        yield News([(place, event) for place, event in public if place > after], end)
        if end:
            return
        if len(events) < _EVENTS_A_READ:
            await asyncio.sleep(LOOK_SECONDS)


def _sighting(tx: Tx, record: MatchRecord) -> Sighting:
    over = record.status.over
    return Sighting(
        listing={**records.listing(record)},
        seats=tuple(seat.name for seat in record.seats),
        competitors=tuple(sorted({seat.competitor for seat in record.seats if over or not record.private})),
        result=Result(record, records.holders_of(tx, record)) if over else None,
    )
