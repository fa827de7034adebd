"""Reading stored matches. A finished match comes from its stored events, never from the rules."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pydantic import JsonValue

from bot.arena.arena import Arena, NotFound
from bot.providers.spending import dollars
from bot.ratings.ladder import shown
from games.core import Event, Refusal
from storage import competitors, history, matches
from storage.competitors import Competitor, Kind
from storage.database import Tx
from storage.imports import IMPORTED_RULES
from storage.matches import MatchHeader, MatchRecord, Search, SeatRecord, Viewer


@dataclass(frozen=True, slots=True)
class Result:
    """A match that is over, with who held each seat."""

    record: MatchRecord
    holders: Mapping[str, Competitor]

    def played_by(self, seat: str) -> str:
        return played_by(self.record.seat(seat), self.holders[seat])


def played_by(seat: SeatRecord, holder: Competitor) -> str:
    """A person who left without a forfeit was already out, so no house player had a part."""
    replaced = seat.forfeit if holder.kind == Kind.PERSON else True
    return holder.name + ", then a house player" * (seat.stand_in and replaced)


async def search(arena: Arena, viewer: Viewer, wanted: Search) -> list[MatchRecord]:
    """Whole records. Of one that is not over, show no more than `listing` does."""
    return await arena.db.read(lambda tx: matches.search(tx, viewer, wanted))


async def result(arena: Arena, viewer: Viewer, match_id: str) -> Result:
    return await arena.db.read(lambda tx: find_result(tx, viewer, match_id))


async def replay(arena: Arena, viewer: Viewer, match_id: str) -> tuple[Result, list[Event]]:
    def read(tx: Tx) -> tuple[Result, list[Event]]:
        found = find_result(tx, viewer, match_id)
        return found, history.events(tx, found.record.number)

    return await arena.db.scan(read)


def find(tx: Tx, viewer: Viewer, match_id: str) -> MatchRecord:
    record = matches.find(tx, match_id.strip()) or matches.find(tx, match_id.strip().lower())
    if record is None or not viewer.sees(record):
        raise NotFound(f"There is no game with the id {match_id[:80]!r}.")
    return record


def find_result(tx: Tx, viewer: Viewer, match_id: str) -> Result:
    record = find(tx, viewer, match_id)
    if not record.status.over:
        raise Refusal(f"Game {record.id} is still running. Its record opens when it ends.")
    return Result(record, holders_of(tx, record))


def holders_of(tx: Tx, record: MatchRecord) -> dict[str, Competitor]:
    known = competitors.by_id(tx, {seat.competitor for seat in record.seats})
    return {seat.name: known[seat.competitor] for seat in record.seats}


def listing(record: MatchHeader) -> dict[str, JsonValue]:
    """What may be said of a match in any state, as JSON."""
    fields = {"id", "game", "status", "rated", "season", "started_at", "finished_at"}
    if record.status.over:
        fields |= {"variant", "reason", "ending", "summary", "winner"}
    return record.model_dump(mode="json", include=fields)


def document(found: Result, events: Iterable[Event]) -> dict[str, JsonValue]:
    """The whole record of a match that is over, as JSON."""
    record = found.record
    seats: list[JsonValue] = [
        {**seat.model_dump(), "competitor_name": found.holders[seat.name].name, "defaults": seat.defaults}
        for seat in record.seats
    ]
    return {
        **listing(record),
        **record.model_dump(mode="json", include={"rules_version", "setup", "result_order", "tournament"}),
        "usd": record.total("usd"),
        "seats": seats,
        "events": [event.model_dump(mode="json") for event in events],
    }


def rating_change(seat: SeatRecord) -> tuple[int, int] | None:
    """The seat's rating in its role after the match, and how far the match moved it."""
    if seat.mu_before is None or seat.mu_after is None:
        return None
    return shown(seat.mu_after), shown(seat.mu_after) - shown(seat.mu_before)


def cost(record: MatchRecord) -> str:
    if not (calls := record.total("calls")):
        return "Cost unknown" if record.rules_version == IMPORTED_RULES else "Free: no model was called"
    usd, tokens, unpriced = (record.total(tally) for tally in ("usd", "tokens", "unpriced_tokens"))
    usage = f"{calls:,.0f} model calls and {tokens:,.0f} tokens"
    if unpriced and not usd:
        return f"{usage}, price unknown"
    return f"{'At least ' if unpriced else ''}{dollars(usd)} for {usage}"
