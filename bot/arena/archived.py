"""The archive's two kinds of object. Neither says who a person is."""

from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel, Field, model_validator
from pydantic_core import to_json

from bot.arena import records
from games.core import Event, Step
from storage import archive, competitors, history, matches, seasons
from storage.competitors import Competitor, Kind
from storage.database import Tx
from storage.matches import MatchRecord


class ArchivedGame(MatchRecord):
    """What a restore needs of a game's object."""

    format: Literal["bluffhouse-game"]
    version: Literal[1]
    id: str = Field(pattern=r"^[\w-]{1,100}$")
    number: int = Field(0, ge=0, lt=2**62)
    rules_version: int = Field(ge=0, lt=2**62)
    result_order: int = Field(gt=0, lt=2**62)
    finished_at: AwareDatetime
    competitors: list[Competitor]
    events: list[Event]
    steps: list[Step]

    @model_validator(mode="after")
    def _can_be_rated(self) -> Self:
        described = {each.id for each in self.competitors}
        if not self.status.over or len({seat.role for seat in self.seats}) != 2:
            raise ValueError("it is not a finished game between two sides")
        if not described >= {seat.competitor for seat in self.seats}:
            raise ValueError("a seat's competitor is not described")
        return self

    def record(self) -> MatchRecord:
        return MatchRecord(**{name: getattr(self, name) for name in MatchRecord.model_fields})


class Roster(BaseModel):
    """What changes apart from any game, so that a new name or season is one upload."""

    format: Literal["bluffhouse-roster"] = "bluffhouse-roster"
    version: Literal[1] = 1
    current_season: str
    seasons: list[str]
    competitors: list[Competitor]


def render(tx: Tx, change: archive.Change) -> bytes | None:
    """The object as it should be now, or None if there should be none."""
    if not change.id:
        everyone = [_public(each) for each in competitors.everyone(tx)]
        return to_json(
            Roster(current_season=seasons.current(tx), seasons=seasons.names(tx), competitors=everyone)
        )
    record = matches.find(tx, change.id)
    if record is None or not record.status.over or record.started_at.date().isoformat() != change.day:
        return None
    holders = {seat: _public(holder) for seat, holder in records.holders_of(tx, record).items()}
    document = records.document(records.Result(record, holders), history.events(tx, record.number))
    seats = document["seats"]
    # Ratings are left out: voiding one game would change them in every later object.
    for seat in seats if isinstance(seats, list) else ():
        if isinstance(seat, dict):
            del seat["mu_before"], seat["mu_after"]
    return to_json(
        {
            "format": "bluffhouse-game",
            "version": 1,
            **record.model_dump(include={"number", "server", "private", "watched"}),
            **document,
            "competitors": list({each.id: each for each in holders.values()}.values()),
            "steps": history.steps(tx, record.number),
        }
    )


def _public(competitor: Competitor) -> Competitor:
    if competitor.kind != Kind.PERSON or competitor.is_forgotten:
        return competitor
    name = f"Member {competitor.id[-6:]}"
    return Competitor(
        id=competitor.id, kind=Kind.PERSON, name=name, status=competitor.status, server=competitor.server
    )
