"""The fit of a stored season, kept until the season's results change."""

from collections import defaultdict

from pydantic import BaseModel

from bot.arena.arena import Arena
from bot.ratings.fit import Estimate, Lineup, estimates, fit
from games.core import Game
from storage import ratings, results
from storage.database import Tx
from storage.results import BoardKey


class Fitted(BaseModel, frozen=True):
    estimates: dict[str, Estimate]
    roles: dict[str, dict[str, Estimate]]
    """By role, then by competitor."""
    records: dict[str, dict[str, tuple[int, int]]]
    """Each competitor's games and wins in each role, over the matches that the fit counts."""


def hiding_share(game: Game) -> float:
    return game.roles[0].seats / sum(role.seats for role in game.roles)


def season_results(tx: Tx, game: Game, board: BoardKey, every_game: bool = False) -> dict[Lineup, list[int]]:
    """Each lineup's games, and wins for its hiding side. People count in a blind game."""
    counts: dict[Lineup, list[int]] = defaultdict(lambda: [0, 0])
    hiding, people = game.roles[0].name, every_game or game.blind
    for hiders, seekers, won in results.lineups(tx, board, hiding, people=people, variants=every_game):
        count = counts[tuple(sorted(hiders)), tuple(sorted(seekers))]
        count[0] += 1
        count[1] += won
    return counts


async def fitted(
    arena: Arena, game: Game, board: BoardKey, *, server: str | None, role: str | None, every_game: bool
) -> Fitted:
    view = repr((server if every_game or game.blind else None, role, every_game))
    if cached := await arena.db.read(lambda tx: results.cached_fit(tx, board, view)):
        return Fitted.model_validate_json(cached)

    def work(tx: Tx) -> tuple[str, Fitted]:
        counts = season_results(tx, game, board, every_game)
        seen = {each for each, held in ratings.seen_from(tx, *board, server) if role in (None, held)}
        return results.stamp(tx, board), fit_counts(game, counts, role, seen)

    stamp, made = await arena.db.grind(work)
    await arena.db.write(lambda tx: results.cache_fit(tx, board, view, stamp, made.model_dump_json()))
    return made


def fit_counts(game: Game, counts: dict[Lineup, list[int]], role: str | None, seen: set[str]) -> Fitted:
    """Fit every lineup, and compare those who are seen."""
    records = {
        each: roles
        for each, roles in _records(game, counts).items()
        if each in seen and role in (None, *roles)
    }
    shares = {each: _share(game, role, roles) for each, roles in records.items()}
    belief = fit(counts)
    roles = {r.name: estimates(belief, dict.fromkeys(shares, _share(game, r.name, {}))) for r in game.roles}
    return Fitted(estimates=estimates(belief, shares), roles=roles, records=records)


def _records(game: Game, counts: dict[Lineup, list[int]]) -> dict[str, dict[str, tuple[int, int]]]:
    records: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
    for lineup, (games, hiding_wins) in counts.items():
        for role, side, wins in zip(game.roles, lineup, (hiding_wins, games - hiding_wins), strict=True):
            for each in set(side):
                played, won = records[each].get(role.name, (0, 0))
                records[each][role.name] = played + games, won + wins
    return records


def _share(game: Game, role: str | None, played: dict[str, tuple[int, int]]) -> float:
    """In a blind game nobody changes sides, so a competitor's one role is its whole skill."""
    if role is None and game.blind:
        role = next(iter(played))
    return hiding_share(game) if role is None else float(role == game.roles[0].name)
