"""Chooses the competitors for a table, and makes the player for each."""

from collections.abc import Sequence
from difflib import get_close_matches

from bot.arena import entrants
from bot.arena.arena import Arena, NotFound
from bot.players.house import HousePlayer
from bot.players.model import ModelPlayer
from bot.players.player import Player
from bot.providers.spec import ModelSpec
from bot.providers.spending import Purse
from games.core import Game, Refusal, Strength
from storage import competitors
from storage.competitors import Availability, Competitor, Kind
from storage.database import Tx
from storage.matches import MatchRecord, SeatRecord


def playable(arena: Arena, tx: Tx) -> list[Competitor]:
    """Every competitor that the arena can put in a seat now."""
    return [each for each in competitors.machines(tx) if _why_unplayable(arena, each) is None]


def regulars(arena: Arena, tx: Tx) -> list[Competitor]:
    """Who fills the seats when nobody is named: the models, or with none set up, the house players."""
    available = playable(arena, tx)
    return [each for each in available if each.kind == Kind.MODEL] or [
        each for each in available if each.kind == Kind.HOUSE
    ]


def split_ids(*typed: str | None) -> tuple[str, ...]:
    """The ids in lists as people type them, with commas or spaces between."""
    return tuple(" ".join(filter(None, typed)).replace(",", " ").split())


def look_up(tx: Tx, wanted: str) -> Competitor:
    """The model, agent or house player with that id, whatever its case."""
    known = {each.id.casefold(): each for each in competitors.machines(tx)}
    if found := known.get(wanted.strip().casefold()):
        return found
    ids = [each.id for each in known.values() if each.status == Availability.ACTIVE]
    short = wanted.strip().casefold()
    near = [each for each in ids if each.casefold().endswith((f":{short}", f"/{short}"))]
    near = near or get_close_matches(wanted, ids, n=1)
    hint = f"Did you mean {near[0]}?" if near else f"Choose from {', '.join(ids[:12])}."
    raise NotFound(f"There is no model called {wanted[:80]!r}. {hint}")


def named(arena: Arena, tx: Tx, ids: Sequence[str]) -> list[Competitor]:
    chosen = [look_up(tx, each) for each in ids]
    for each in chosen:
        if why := _why_unplayable(arena, each):
            raise Refusal(f"{each.id} can't play: {why}.")
    return chosen


def pool(arena: Arena, tx: Tx, game: Game, ids: Sequence[str]) -> list[Competitor]:
    """Those who share a table's free seats: the ones named, or else the regulars."""
    chosen = named(arena, tx, ids)
    for each in chosen:
        if each.kind == Kind.AGENT and game.key != entrants.GAME:
            raise Refusal(f"{each.id} is a submitted agent, and those play only Spyfall.")
    return chosen or regulars(arena, tx)


def rivals(arena: Arena, tx: Tx, game: Game, ids: Sequence[str]) -> list[Competitor]:
    """A pool for matchmaking: each competitor once, and at least two."""
    distinct = list({each.id: each for each in pool(arena, tx, game, ids)}.values())
    if len(distinct) < 2:
        raise Refusal(
            f"That takes two competitors. Name another beside {distinct[0].id}: a house player will do."
        )
    return distinct


def make_player(
    arena: Arena, record: MatchRecord, seat: SeatRecord, holder: Competitor, purse: Purse
) -> Player:
    game = arena.games[record.game]
    if seat.stand_in:
        return stand_in(game, record, seat.name)
    if holder.kind == Kind.HOUSE:
        return HousePlayer(game, Strength(str(holder.spec["strength"])), seat.name, record.setup.seed)
    if holder.kind == Kind.AGENT:
        return entrants.make_player(arena, record, seat.name, holder, purse.meter(seat.name, holder.id))
    spec, meter = ModelSpec.model_validate(holder.spec), purse.meter(seat.name, holder.id)
    return ModelPlayer(game, spec, arena.providers, meter, session=f"{record.id}:{seat.name}")


def stand_in(game: Game, record: MatchRecord, seat: str) -> Player:
    return HousePlayer(game, Strength.MEDIUM, seat, record.setup.seed)


def _why_unplayable(arena: Arena, competitor: Competitor) -> str | None:
    if competitor.status != Availability.ACTIVE:
        return f"it is {competitor.status}"
    if competitor.kind == Kind.AGENT:
        return entrants.why_unplayable(arena, competitor)
    provider = competitor.spec.get("provider")
    if competitor.kind == Kind.MODEL and provider not in arena.settings.providers():
        return f"its provider, {provider}, is no longer set up"
    return None
