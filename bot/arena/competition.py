"""A tournament among submitted agents, under the original competition's rules, and its results."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate
from math import sqrt
from random import Random

from bot.arena import entrants, lineup
from bot.arena.arena import Arena
from bot.arena.matchmaking import lineup_of
from bot.ratings.matchmakers import LeastPlayed, Matchmaker
from games.core import Game, Refusal
from storage import competitors, history, matches
from storage.competitors import Availability, Competitor, Kind
from storage.database import Tx
from storage.matches import OPERATOR, MatchRecord, Search, SeatRecord, Status
from storage.tournaments import Plan, Seating, Tournament

ROUNDS = 20
_MOST_POINTS = 4


@dataclass(frozen=True, slots=True)
class Standing:
    id: str
    team: str
    mean_points: float
    low: float
    high: float
    """The ends of the mean's 95% interval."""
    games: int
    seats: int
    spy_turns: int
    accuracy: float | None
    """The share of its accusations, as a non-spy, that named the spy."""
    defaults: int


@dataclass(frozen=True, slots=True)
class Results:
    standings: list[Standing]
    """Best first."""
    records: list[MatchRecord]
    """The games that count, oldest first."""
    rounds: dict[str, int]
    """How long each lasted, by its id."""
    left_out: int

    @property
    def winners(self) -> list[Standing]:
        return [each for each in self.standings if each.mean_points == self.standings[0].mean_points]

    def endings(self) -> list[tuple[str, int]]:
        return Counter(record.ending or "" for record in self.records).most_common()

    def lengths(self) -> list[tuple[int, int]]:
        return sorted(Counter(self.rounds.values()).items())

    def totals(self, competitor: str) -> list[float]:
        """Its points so far, after each of the competition's games."""
        return list(accumulate(_tally(_held(record, competitor), "points") for record in self.records))

    def verdict(self) -> str:
        if not self.standings:
            return "No game counted, so there is no winner."
        first, *rest = self.standings
        if len(self.winners) > 1:
            return (
                f"A tie, at {first.mean_points:.2f} points a seat: {', '.join(w.team for w in self.winners)}."
            )
        close = [each.team for each in rest if each.high >= first.low]
        doubt = f" Its interval overlaps with: {', '.join(close)}. More games would tell them apart better."
        return f"Winner: {first.team}, with {first.mean_points:.2f} points a seat.{doubt if close else ''}"

    def document(self) -> dict[str, object]:
        return {
            "winners": [each.id for each in self.winners],
            "standings": [asdict(each) for each in self.standings],
            "endings": dict(self.endings()),
            "lengths": dict(self.lengths()),
            "left_out": self.left_out,
        }


async def settle(arena: Arena, plan: Plan, *, wanted: bool) -> Plan:
    """Make it a competition if one is wanted, only agents are named, or there are agents but no models."""
    if plan.game != entrants.GAME:
        if wanted:
            raise Refusal("Submitted agents play only Spyfall.")
        return plan

    def read(tx: Tx) -> tuple[list[Competitor], bool]:
        if plan.models:
            named = lineup.named(arena, tx, plan.models)
            return named, wanted or all(each.kind == Kind.AGENT for each in named)
        active = [each for each in competitors.machines(tx) if each.status == Availability.ACTIVE]
        agents = [each for each in active if each.kind == Kind.AGENT]
        competing = wanted or (len(agents) > 1 and not any(each.kind == Kind.MODEL for each in active))
        return agents if competing else [], competing

    field, competing = await arena.db.read(read)
    if competing and not field:
        raise Refusal("There are no agents yet. Add them with `agents add FOLDER`.")
    if any(each.kind == Kind.AGENT for each in field):
        await _check_prices(arena, plan)
    if not competing:
        return plan
    rules = {"rounds": ROUNDS, **plan.options}
    seating = plan.seating if "seating" in plan.model_fields_set else Seating.LEAST_PLAYED
    return plan.model_copy(
        update={
            "competition": True,
            "models": tuple(e.id for e in field),
            "options": rules,
            "seating": seating,
        }
    )


async def _check_prices(arena: Arena, plan: Plan) -> None:
    model, embedder = await arena.language.model(), await arena.language.embedder()
    for spec, remedy in ((model, "`models add` with --price"), (embedder, "AGENT_EMBEDDER_PRICE")):
        if spec and spec.price is None and plan.budget is not None:
            raise Refusal(f"{spec.name} has no known price, so no budget can hold it. Set one: {remedy}.")


def fair_seating(tx: Tx, game: Game, tournament: Tournament, rng: Random) -> Matchmaker:
    """Even shares of this competition's seats and spy turns, whatever else an agent has played."""
    seating = LeastPlayed(tournament.plan.models, rng, Counter(), Counter())
    for record in _records(tx, tournament.id):
        seating.book(lineup_of(game, record))
    return seating


def _records(tx: Tx, tournament_id: str) -> list[MatchRecord]:
    return matches.search(tx, OPERATOR, Search(tournament=tournament_id))[::-1]


async def results(arena: Arena, tournament: Tournament) -> Results:
    """From the rated games: not those that house players finished, or that outages spoilt."""

    def read(tx: Tx) -> Results:
        over = [record for record in _records(tx, tournament.id) if record.status.over]
        records = [record for record in over if record.rated and record.status == Status.COMPLETED]
        played: defaultdict[str, list[list[SeatRecord]]] = defaultdict(list)
        for record in records:
            for competitor in dict.fromkeys(seat.competitor for seat in record.seats):
                played[competitor].append(_held(record, competitor))
        known, spy = competitors.by_id(tx, played), arena.game(entrants.GAME).roles[0].name
        namesakes = Counter(each.name for each in known.values())
        standings = [
            _standing(e.id, e.name if namesakes[e.name] == 1 else f"{e.name} ({e.id})", played[e.id], spy)
            for e in known.values()
        ]
        standings.sort(key=lambda each: (-each.mean_points, each.id))
        rounds = {record.id: _last_round(tx, record) for record in records}
        return Results(standings, records, rounds, len(over) - len(records))

    return await arena.db.scan(read)


def interval(points: Sequence[float], seats: Sequence[int]) -> tuple[float, float, float]:
    """Points a seat and its 95% interval, from each game's totals. A game's seats are one sample."""
    mean, freedom = sum(points) / sum(seats), len(points) - 1
    if freedom < 2:
        return mean, 0, _MOST_POINTS
    scatter = sum((won - mean * held) ** 2 for won, held in zip(points, seats, strict=True))
    # Student's t, within 1% from two degrees of freedom up.
    t = 1.96 + 2.37 / freedom + 2.82 / freedom**2 + 3.6 / freedom**3
    reach = t * sqrt(scatter * len(points) / freedom) / sum(seats)
    return mean, max(0, mean - reach), min(_MOST_POINTS, mean + reach)


def _standing(competitor: str, team: str, games: list[list[SeatRecord]], spy: str) -> Standing:
    seats = [seat for held in games for seat in held]
    votes = _tally(seats, "votes")
    return Standing(
        competitor,
        team,
        *interval([_tally(held, "points") for held in games], [len(held) for held in games]),
        games=len(games),
        seats=len(seats),
        spy_turns=sum(seat.role == spy for seat in seats),
        accuracy=_tally(seats, "votes_hit") / votes if votes else None,
        defaults=sum(seat.defaults for seat in seats),
    )


def _held(record: MatchRecord, competitor: str) -> list[SeatRecord]:
    return [seat for seat in record.seats if seat.competitor == competitor]


def _tally(seats: Sequence[SeatRecord], name: str) -> float:
    return sum(seat.tallies.get(name, 0) for seat in seats)


def _last_round(tx: Tx, record: MatchRecord) -> int:
    return int(history.events(tx, record.number)[-1].chapter.removeprefix("Round "))
