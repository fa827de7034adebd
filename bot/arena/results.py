"""Closing a match: its result, rating changes and spectators' scores, in one transaction and only once."""

from datetime import UTC, datetime

from bot.arena import detectives
from bot.ratings import ladder
from games.core import Cause, Match
from storage import calls, matches, ratings, spending
from storage.database import Tx
from storage.matches import MatchRecord, Status

MOST_OUTAGES = 1 / 5


def tally(record: MatchRecord, match: Match) -> None:
    """Copy into the record what the match knows of each seat, and its outcome if it has one."""
    outcome = match.outcome
    for seat in record.seats:
        missed = {cause.value: count for cause, count in match.missed[seat.name].items()}
        own = outcome.tallies.get(seat.name, {}) if outcome else {}
        seat.tallies = {**own, "decisions": match.asked[seat.name], **missed}
    if outcome is None:
        return
    record.status = Status.COMPLETED
    record.ending, record.summary, record.winner = outcome.ending, outcome.summary, outcome.winner
    record.reason = record.reason or why_unfair(record)
    if outcome.winner is None:
        record.reason = record.reason or "Neither side won."
    else:
        for seat in record.seats:
            seat.won = seat.role == outcome.winner
    record.rated = record.reason is None


def conclude(tx: Tx, record: MatchRecord, failure: str | None = None) -> None:
    """Store the end of a match and rate it. With a failure it is unrated, but for those who forfeited."""
    forfeits_count = record.reason is None
    if failure is not None:
        record.status, record.rated, record.reason = Status.FAILED, False, failure
    spent = calls.totals_by_seat(tx, record.id)
    for seat in record.seats:
        seat.tallies |= spent.get(seat.name, {})
        seat.won = False if seat.forfeit else seat.won
        seat.counted = record.rated or (seat.forfeit and forfeits_count)
    record.finished_at, record.owner = datetime.now(UTC), None
    rate(tx, record)
    matches.save(tx, record)
    detectives.settle(tx, record)
    spending.release(tx, record.id)


def rate(tx: Tx, record: MatchRecord) -> None:
    """Give the record the next place in the order of results, and rate the seats that count."""
    record.result_order = matches.next_result_order(tx)
    if not any(seat.counted for seat in record.seats):
        return
    standing = ratings.load(tx, record.season, record.game, {seat.competitor for seat in record.seats})
    for seat, change in zip(record.seats, ladder.rate(standing, record.seats), strict=True):
        seat.mu_before, seat.mu_after = change or (None, None)
    ratings.save(tx, record.season, record.game, standing)


def why_unfair(record: MatchRecord) -> str | None:
    for seat in record.seats:
        if seat.tallies.get(Cause.OUTAGE, 0) > MOST_OUTAGES * seat.tallies.get("decisions", 0):
            return f"Provider outages took over a fifth of {seat.name}'s decisions."
    return None
