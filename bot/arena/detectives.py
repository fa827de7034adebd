"""What spectators' calls were worth, and how each crowd did."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from bot.arena.arena import Arena
from games.core import Event, Game, visible
from games.registry import GAMES
from storage import competitors, history, spectators
from storage.database import Tx
from storage.matches import MatchRecord, Status
from storage.spectators import Call, Spectator

FULL_MARKS = 100
FEWEST_MOMENTS = 10
"""A shorter match is worth less, so that a run of tiny ones is no lottery."""


@dataclass(frozen=True, slots=True)
class Moment:
    """A public event, and the seats that a bystander took to be in the game just before it."""

    position: int
    suspects: frozenset[str]


@dataclass(frozen=True, slots=True)
class Score:
    points: int
    named: frozenset[str]
    """The seats in the last call, and those that left the game while they were called."""


@dataclass(frozen=True, slots=True)
class Crowd:
    """Those who made scored calls in one match."""

    scores: list[tuple[str, int]]
    """Each name and its points, best first."""
    right: int
    """How many named someone, and nobody wrongly."""
    named: list[tuple[str, int, bool]]
    """Each seat, how many named it, and whether they were right. Most named first."""


def moments(game: type[Game], seats: Iterable[str], events: Iterable[Event]) -> list[Moment]:
    suspects, found = frozenset(seats), []
    for position, event in enumerate(events):
        if visible([event], None):
            found.append(Moment(position, suspects))
            suspects = suspects.difference(game.removed(event))
    return found


def score(timeline: Sequence[Moment], sought: Collection[str], calls: Sequence[Call]) -> Score:
    """Each moment pays for the call that stood before it: 1 if it was perfect, and 0 for a guess on average.

    So no way of choosing or changing calls gains anything without knowledge, and no loss can be taken back.
    """
    total, waiting = 0.0, list(reversed(calls))
    called, gone = frozenset[str](), frozenset[str]()
    for moment in timeline:
        gone |= called - moment.suspects
        while waiting and waiting[-1].position <= moment.position:
            called = frozenset(waiting.pop().seats)
        called &= moment.suspects
        hiding = moment.suspects.intersection(sought)
        if hiding and (innocent := moment.suspects - hiding):
            total += len(called & hiding) / len(hiding) - len(called & innocent) / len(innocent)
    return Score(round(FULL_MARKS * total / max(len(timeline), FEWEST_MOMENTS)), called | gone)


def sought_in(game: type[Game], record: MatchRecord) -> set[str]:
    role = game.quarry(record.setup, len(record.seats)).role
    return {seat.name for seat in record.seats if seat.role == role}


def settle(tx: Tx, record: MatchRecord) -> None:
    """Score the calls of a match that has just ended. One that was stopped counts as far as it got."""
    game = next((g for g in GAMES if (g.key, g.version) == (record.game, record.rules_version)), None)
    if game is None or not (watching := spectators.crowd(tx, record.number)):
        return
    timeline = moments(game, (seat.name for seat in record.seats), history.events(tx, record.number))
    sought = sought_in(game, record)
    for _, spectator in watching:
        calls = spectators.calls(tx, spectator)
        scored = score(timeline, sought, calls)
        # A peek is stored as an empty call, but it is the call before it that they ended on.
        named = score(timeline, sought, calls[:-1]).named if spectator.peeked else scored.named
        spectator.named, spectator.hits = sorted(named), len(named & sought)
        if not spectator.played and any(call.seats for call in calls):
            # Or a host could call, peek, and stop the game at once whenever they had guessed right.
            may_gain = record.status == Status.COMPLETED or not spectator.peeked
            spectator.points = scored.points if may_gain else min(scored.points, 0)
        spectators.save(tx, spectator)


async def crowd(arena: Arena, record: MatchRecord) -> Crowd | None:
    """None if nobody's calls count."""
    watching = await arena.db.read(lambda tx: spectators.crowd(tx, record.number))
    scored = [(name, each) for name, each in watching if each.points is not None]
    if not scored or record.status == Status.VOID:
        return None
    sought = sought_in(type(arena.game(record.game)), record)
    named = Counter(seat for _, each in scored for seat in each.named)
    return Crowd(
        [(name, each.points or 0) for name, each in scored],
        sum(0 < each.hits == len(each.named) for _, each in scored),
        [(seat, count, seat in sought) for seat, count in named.most_common()],
    )


def spectator_of(tx: Tx, record: MatchRecord, member: str) -> Spectator | None:
    person = competitors.find_person(tx, record.server or "", member)
    return spectators.find(tx, record.number, person.id) if person else None
