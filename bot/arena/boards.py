"""Leaderboards."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from enum import StrEnum
from math import log

from pydantic import BaseModel

from bot.arena import recalculation
from bot.arena.arena import Arena
from bot.arena.fitting import Fitted, fitted
from bot.ratings import ladder
from bot.ratings.fit import Z_90
from games.core import Cause, Game, Measure, Refusal
from storage import competitors, ratings, seasons, spectators
from storage.competitors import Competitor, Kind
from storage.database import Tx
from storage.ratings import Key, Rating
from storage.results import BoardKey

PROVISIONAL_GAMES = 10


class Method(StrEnum):
    OPENSKILL = "openskill"
    FIT = "fit"


class RoleStanding(BaseModel, frozen=True):
    mu: float
    sigma: float
    games: int
    wins: int


class Standing(BaseModel, frozen=True):
    id: str
    name: str
    kind: Kind
    rank: int
    rating: int
    mu: float
    sigma: float
    low: int
    high: int
    """The ends of the rating's 90% interval."""
    ranks: tuple[int, int] | None = None
    """The best and worst plausible rank. Only the fit has them."""
    games: int
    wins: int
    losses: int
    provisional: bool
    roles: dict[str, RoleStanding]
    measures: dict[str, float]
    """The game's own figures, by the key of each measure that applies to this competitor."""
    usd_a_game: float | None
    """For one seat. None where nothing is paid, or the price is unknown."""
    invalid_share: float | None


class Board(BaseModel, frozen=True):
    game: str
    season: str
    role: str | None
    standings: list[Standing]
    method: Method = Method.OPENSKILL


async def leaderboard(
    arena: Arena,
    game_key: str,
    *,
    server: str | None = None,
    season: str | None = None,
    role: str | None = None,
    method: Method = Method.OPENSKILL,
    every_game: bool = False,
) -> Board:
    """Everyone with a rated game, best first: overall, or in one role. People appear in their own server.

    `every_game` makes the fit count other tables than the standard one, and games with people.
    """
    game = arena.game(game_key)
    if role is not None and role not in (roles := [each.name for each in game.roles]):
        raise Refusal(f"{game.title} has no role called {role!r}. Choose {' or '.join(roles)}.")

    def read(tx: Tx) -> Board:
        name = season_named(tx, season)
        seen = ratings.seen_from(tx, name, game.key, server)
        return ranked(game, name, role, seen, competitors.by_id(tx, {each for each, _ in seen}))

    await recalculation.finish_abandoned(arena)
    board = await arena.db.read(read)
    if method == Method.OPENSKILL:
        return board
    key = BoardKey(board.season, game.key)
    return refitted(board, await fitted(arena, game, key, server=server, role=role, every_game=every_game))


def season_named(tx: Tx, name: str | None) -> str:
    if name is None:
        return seasons.current(tx)
    if name not in (known := seasons.names(tx)):
        raise Refusal(f"There is no season called {name[:80]!r}. Choose from {', '.join(known)}.")
    return name


async def detectives(
    arena: Arena, game: Game, server: str, season: str | None
) -> tuple[str, list[spectators.Detective]]:
    """The season's name, and the server's spectators by their points."""

    def read(tx: Tx) -> tuple[str, list[spectators.Detective]]:
        name = season_named(tx, season)
        return name, spectators.board(tx, server, name, game.key)

    return await arena.db.scan(read)


def fit_points(log_odds: float) -> int:
    """A skill on Elo's scale, around 1500 for the mean of the field: 400 points are odds of ten to one."""
    return round(1500 + 400 * log_odds / log(10))


def format_measure(measure: Measure, value: float) -> str:
    return f"{value:.0%}" if measure.percent else f"{value:.0f}" if measure.per is None else f"{value:.2f}"


def ranked(
    game: Game, season: str, role: str | None, rated: Mapping[Key, Rating], known: Mapping[str, Competitor]
) -> Board:
    by_competitor: dict[str, dict[str, Rating]] = defaultdict(dict)
    for (competitor, held), rating in rated.items():
        if role in (None, held):
            by_competitor[competitor][held] = rating
    order = sorted(by_competitor, key=lambda each: (-_cautious(by_competitor[each]), each))
    standings = [
        _standing(game, known[each], by_competitor[each], rank) for rank, each in enumerate(order, 1)
    ]
    return Board(game=game.key, season=season, role=role, standings=standings)


def refitted(board: Board, fit: Fitted) -> Board:
    """The same standings in the fit's order, with the fit's figures for the games that it counts."""
    counted = [standing for standing in board.standings if standing.id in fit.estimates]
    counted.sort(key=lambda standing: (-fit.estimates[standing.id].skill, standing.id))
    standings = []
    for rank, standing in enumerate(counted, 1):
        estimate = fit.estimates[standing.id]
        played = {
            role: record for role, record in fit.records[standing.id].items() if board.role in (None, role)
        }
        games, wins = map(sum, zip(*played.values(), strict=True))
        roles = {}
        for role, by_competitor in fit.roles.items():
            own, (role_games, role_wins) = by_competitor[standing.id], played.get(role, (0, 0))
            roles[role] = RoleStanding(mu=own.skill, sigma=own.sigma, games=role_games, wins=role_wins)
        figures = {
            "rank": rank,
            "rating": fit_points(estimate.skill),
            "mu": estimate.skill,
            "sigma": estimate.sigma,
            "low": fit_points(estimate.low),
            "high": fit_points(estimate.high),
            "ranks": (estimate.best_rank, estimate.worst_rank),
            "games": games,
            "wins": wins,
            "losses": games - wins,
            "provisional": games < PROVISIONAL_GAMES,
            "roles": roles,
        }
        standings.append(standing.model_copy(update=figures))
    return board.model_copy(update={"method": Method.FIT, "standings": standings})


def _cautious(roles: Mapping[str, Rating]) -> float:
    whole = ladder.overall(roles.values())
    return whole.mu - whole.sigma


def _standing(game: Game, competitor: Competitor, roles: Mapping[str, Rating], rank: int) -> Standing:
    whole = ladder.overall(roles.values())
    sums: Counter[str] = Counter()
    for rating in roles.values():
        sums.update(rating.tallies)
    priced = sums["calls"] and not sums["unpriced_tokens"]
    every_role = {role.name: roles.get(role.name, Rating()) for role in game.roles}
    return Standing(
        id=competitor.id,
        name=competitor.name,
        kind=competitor.kind,
        rank=rank,
        rating=ladder.shown(whole.mu),
        mu=whole.mu,
        sigma=whole.sigma,
        low=ladder.shown(whole.mu - Z_90 * whole.sigma),
        high=ladder.shown(whole.mu + Z_90 * whole.sigma),
        games=whole.games,
        wins=whole.wins,
        losses=whole.games - whole.wins,
        provisional=whole.games < PROVISIONAL_GAMES,
        roles={name: RoleStanding.model_validate(r, from_attributes=True) for name, r in every_role.items()},
        measures={m.key: value for m in game.measures if (value := _measure(m, roles)) is not None},
        usd_a_game=sums["usd"] / sums["seats"] if priced else None,
        invalid_share=sums[Cause.INVALID] / sums["decisions"] if sums["decisions"] else None,
    )


def _measure(measure: Measure, roles: Mapping[str, Rating]) -> float | None:
    """Over the roles that keep this tally, so that games in the other role don't dilute a mean."""
    kept = [rating.tallies for rating in roles.values() if measure.tally in rating.tallies]
    total = sum(tallies[measure.tally] for tallies in kept)
    if measure.per is None:
        return total if kept else None
    per = sum(tallies.get("seats" if measure.per == "games" else measure.per, 0) for tallies in kept)
    return total / per if per else None
