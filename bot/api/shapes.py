"""A match as HTTP shows it: in answers, streams and webhooks."""

from datetime import datetime

from pydantic import JsonValue

from bot.api.routing import Shown
from bot.arena.arena import Arena
from bot.arena.records import Result
from bot.arena.sightings import Sighting
from storage.competitors import Kind
from storage.matches import Status

_OWN_CODES = {("crewmate", "tasks"): 3, ("impostor", "time"): 4}


class Participant(Shown, frozen=True):
    """Until the game is over, a seat has only its number and name."""

    player_number: int
    player_color: str
    """The seat's name at the table, which in Among Us is a colour."""
    model_id: str | None = None
    model_name: str | None = None
    kind: Kind | None = None
    role: str | None = None
    won: bool | None = None
    stand_in: bool | None = None
    """A house player took the seat over."""
    defaults: int | None = None
    """How many of its moves were made for it."""
    tallies: dict[str, float] | None = None


class Game(Shown, frozen=True):
    """The fields from `winner` on are null until the game is over."""

    game_id: str
    game: str
    status: Status
    season: str
    rated: bool
    started_at: datetime
    ended_at: datetime | None
    model_ids: tuple[str, ...]
    """Who plays, in alphabetical order. Empty while a game with people runs."""
    participants: list[Participant]
    winner: int | None = None
    """1 the hiding side, 2 the seeking side. In Among Us also 3 the crew by tasks, 4 impostors by time."""
    winning_role: str | None = None
    winner_reason: str | None = None
    error_message: str | None = None
    """Why it failed or is void."""
    unrated_reason: str | None = None
    tournament_id: str | None = None
    rules_version: int | None = None
    seed: int | None = None
    options: dict[str, JsonValue] | None = None
    usd: float | None = None


def shown(arena: Arena, seen: Sighting) -> Game:
    seats = [{"player_number": number, "player_color": name} for number, name in enumerate(seen.seats, 1)]
    fields = seen.listing | {
        "game_id": seen.listing["id"],
        "ended_at": seen.listing["finished_at"],
        "model_ids": seen.competitors,
        "participants": seats,
    }
    return Game.model_validate(fields | (_revealed(arena, seen.result, seats) if seen.result else {}))


def _revealed(arena: Arena, result: Result, seats: list[dict[str, object]]) -> dict[str, object]:
    record = result.record
    hiders_won = record.winner == arena.game(record.game).roles[0].name
    code = _OWN_CODES.get((record.winner or "", record.ending or ""), 1 if hiders_won else 2)
    return {
        "participants": [
            public
            | seat.model_dump(include={"role", "won", "stand_in", "tallies"})
            | {
                "model_id": seat.competitor,
                "model_name": result.holders[seat.name].name,
                "kind": result.holders[seat.name].kind,
                "defaults": seat.defaults,
            }
            for public, seat in zip(seats, record.seats, strict=True)
        ],
        "winner": code if record.winner else None,
        "winning_role": record.winner,
        "winner_reason": record.summary,
        "unrated_reason" if record.status == Status.COMPLETED else "error_message": record.reason,
        "tournament_id": record.tournament,
        "rules_version": record.rules_version,
        "seed": record.setup.seed,
        "options": record.setup.options,
        "usd": record.total("usd"),
    }
