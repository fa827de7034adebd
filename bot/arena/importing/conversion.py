"""Makes the record of a match from a logged game."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.arena.importing.retelling import retell
from bot.arena.importing.spool import LoggedGame, digest
from games.among_us.deal import CREWMATE, IMPOSTOR, TABLES
from games.among_us.game import AmongUs
from games.among_us.match import ENDINGS
from games.among_us.ship import Ship
from games.core import Cause, Ended, Event, Setup
from games.core.wording import listed
from storage.imports import IMPORTED_RULES, TURNS, Origin
from storage.matches import MatchRecord, SeatRecord, Status

HUMAN, UNKNOWN = "homosapiens/brain-1.0", "unknown"
_ENDING_BY_CODE = {1: "numbers", 2: "ejection", 3: "tasks", 4: "time"}


@dataclass(frozen=True, slots=True)
class Converted:
    place: str
    origin: Origin
    record: MatchRecord
    events: list[Event]


def convert(game: LoggedGame, ship: Ship, *, prefix: str, season: str, skip_ratings: bool) -> Converted:
    summary, origin, tallies = game.summary, _origin(game), _tallies(game)
    ending = _ENDING_BY_CODE[summary.winner]
    winner, verdict = ENDINGS[ending]
    models = game.models()
    reason = _why_unrated(game) or ("It was imported without ratings." if skip_ratings else None)
    seats = [
        SeatRecord(
            name=name,
            role=summary.players[number].identity,
            competitor=models[number] or UNKNOWN,
            won=summary.players[number].identity == winner,
            counted=reason is None and models[number] is not None,
            tallies=dict(tallies[number]),
        )
        for number, name in summary.seat_names().items()
    ]
    impostors = [seat.name for seat in seats if seat.role == IMPOSTOR]
    told = f"{verdict}. The impostor{'s were' if impostors[1:] else ' was'} {listed(impostors)}."
    table = TABLES.get(len(seats))
    usual = table.variant if table and table.impostors == len(impostors) else None
    times = [turn.timestamp for turn in game.turns if turn.timestamp] or [game.date or datetime.now(UTC)]
    record = MatchRecord(
        id=f"{prefix}-{digest(origin.model_dump_json())[:12]}",
        game=AmongUs.key,
        variant=usual or f"{len(impostors)}-of-{len(seats)}",
        rules_version=IMPORTED_RULES,
        setup=Setup(
            seed=0,
            people=[*models.values()].count(HUMAN),
            size=len(seats),
            options={**summary.config, "origin": origin.model_dump()},
        ),
        season=season,
        status=Status.COMPLETED,
        rated=reason is None,
        reason=reason,
        ending=ending,
        summary=told,
        winner=winner,
        started_at=min(times),
        finished_at=max(times),
        seats=seats,
    )
    return Converted(game.place, origin, record, retell(game, ship, Ended(ending=ending, summary=told)))


def _why_unrated(game: LoggedGame) -> str | None:
    """A seat with no known model never had a turn, so the result still speaks for the others."""
    known = {number: model for number, model in game.models().items() if model}
    if len({game.summary.players[number].identity for number in known}) < 2:
        return "The log doesn't say which models played one side."
    return "One competitor held every seat." if len({*known.values()}) == 1 else None


def _origin(game: LoggedGame) -> Origin:
    # Both ends, so that a log with either of them broken or mended is still known.
    ends = [digest(json.dumps([str(t.timestamp), t.action])) for t in game.turns[:1] + game.turns[-1:]]
    marks = {
        "game_index": [] if game.index is None else [str(game.index)],
        "experiment": [game.experiment] if game.experiment else [],
        "arena_id": [game.arena_id] if game.arena_id else [],
        TURNS: ends,
    }
    return Origin(summary=game.digest, marks={name: values for name, values in marks.items() if values})


def _tallies(game: LoggedGame) -> dict[int, dict[str, float]]:
    """Only what the engine recorded. A count that a log lacks is left out, since zero would be a claim."""
    summary = game.summary
    roles = {number: player.identity for number, player in summary.players.items()}
    tallies: dict[int, dict[str, float]] = {number: {} for number in roles}

    def add(seat: int, **counts: float) -> None:
        for name, count in counts.items():
            tallies[seat][name] = tallies[seat].get(name, 0) + count

    for seat in roles if summary.kill_history is not None else ():
        add(seat, kills=sum(kill.killer == seat for kill in summary.kill_history or ()))
    for vote in (vote for meeting in summary.voting_history or () for vote in meeting.votes):
        if vote.target is not None and roles[vote.voter] == CREWMATE:
            add(vote.voter, votes=1, votes_hit=roles[vote.target] == IMPOSTOR)
    troubles = (
        [t for each in summary.issues.by_model.values() for t in each.details] if summary.issues else []
    )
    # Every attempt at a turn is listed, and the turn counts once.
    failed = {(t.player, t.timestep): t.type for t in troubles if not t.resolved}
    for actor, decisions in Counter(row.player for row in summary.turn_log).items():
        if actor is not None:
            causes = (kind for (who, _), kind in failed.items() if who == actor)
            missed = Counter((Cause.OUTAGE if kind == "api" else Cause.INVALID).value for kind in causes)
            add(actor, decisions=decisions, **missed)
    for turn in game.turns:
        if turn.usage and (tokens := turn.usage.total_tokens):
            unpriced = tokens if turn.usage.cost is None else 0
            add(turn.player, calls=1, tokens=tokens, usd=turn.usage.cost or 0, unpriced_tokens=unpriced)
    return tallies
