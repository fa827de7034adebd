"""The operator's care of the record: voiding and deleting matches, and starting seasons."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from bot.arena import records, results
from bot.arena.arena import Arena
from bot.arena.recalculation import refresh
from bot.arena.sightings import resolved
from games.core import Refusal, clean_text
from storage import matches, seasons, spending, tournaments
from storage.database import Tx
from storage.matches import OPERATOR, MatchHeader, MatchRecord, Search, Status
from storage.results import BoardKey, mark_stale

T = TypeVar("T")

_MATCHES_A_WRITE = 50
LONGEST_REASON = 200


@dataclass(frozen=True, slots=True)
class Season:
    name: str
    current: bool
    games: int


async def list_games(arena: Arena, typed: Search, line: Callable[[MatchHeader], T]) -> list[T]:
    """A line for each match that fits, newest first. A filter that names nothing known is refused."""
    return await arena.db.scan(
        lambda tx: [*map(line, matches.headers(tx, OPERATOR, resolved(arena, tx, typed)))]
    )


async def void(arena: Arena, match_id: str, reason: str | None = None) -> MatchRecord:
    """Take a match off the boards and keep its replay. A running one is stopped."""
    why = clean_text(reason or "") or "The operator voided this game."
    if len(why) > LONGEST_REASON:
        raise Refusal(f"The reason has {len(why)} characters, and the limit is {LONGEST_REASON}.")

    def write(tx: Tx) -> MatchRecord:
        record = records.find(tx, OPERATOR, match_id)
        if record.status == Status.VOID:
            raise Refusal(f"Game {record.id} is already void.")
        _withdraw(arena, tx, record)
        if not record.status.over:
            results.conclude(tx, record, why)
        record.status, record.rated, record.reason = Status.VOID, False, why
        for seat in record.seats:
            seat.counted, seat.mu_before, seat.mu_after = False, None, None
        matches.save(tx, record)
        return record

    record = await arena.db.write(write)
    await refresh(arena, BoardKey(record.season, record.game))
    return record


async def delete(arena: Arena, match_id: str) -> MatchRecord:
    """Remove a match for good. What it spent still counts toward the day's caps."""
    record = await arena.db.write(lambda tx: _delete(arena, tx, records.find(tx, OPERATOR, match_id)))
    await refresh(arena, BoardKey(record.season, record.game))
    return record


async def delete_all(arena: Arena) -> int:
    """Remove every match that there is now, a few at a time, and end every tournament."""

    def delete_some(tx: Tx) -> list[MatchRecord]:
        return [_delete(arena, tx, record) for record in matches.oldest(tx, newest, _MATCHES_A_WRITE)]

    await arena.db.write(lambda tx: tournaments.cancel_all(tx, "All games were deleted."))
    newest = await arena.db.read(matches.newest_number)
    stale, count = set[BoardKey](), 0
    while deleted := await arena.db.write(delete_some):
        stale |= {BoardKey(record.season, record.game) for record in deleted}
        count += len(deleted)
    for board in stale:
        await refresh(arena, board)
    return count


async def list_seasons(arena: Arena) -> list[Season]:
    def read(tx: Tx) -> list[Season]:
        return [Season(name, name == seasons.current(tx), games) for name, games in seasons.sizes(tx).items()]

    return await arena.db.read(read)


async def start_season(arena: Arena, name: str) -> str:
    """Send new matches to a new season, or back to an old one. Running ones finish in their own."""

    def write(tx: Tx) -> str:
        kept = seasons.ensure(tx, name)
        if kept == seasons.current(tx):
            raise Refusal(f"Season {kept} is already the current one.")
        seasons.make_current(tx, kept)
        return kept

    return await arena.db.write(write)


def _withdraw(arena: Arena, tx: Tx, record: MatchRecord) -> None:
    if any(seat.counted or seat.forfeit for seat in record.seats):
        mark_stale(tx, BoardKey(record.season, record.game), arena.owners.me)


def _delete(arena: Arena, tx: Tx, record: MatchRecord) -> MatchRecord:
    _withdraw(arena, tx, record)
    spending.release(tx, record.id)
    matches.delete(tx, record)
    return record
