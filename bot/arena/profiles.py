"""One competitor's record in one game and season, and people's records apart from the ladder."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import mul

from bot.arena import boards
from bot.arena.arena import Arena
from bot.arena.boards import Standing
from games.core import Game, Refusal
from storage import careers, competitors
from storage.careers import Score
from storage.competitors import Competitor, Kind
from storage.database import Tx
from storage.results import BoardKey

RIVAL_GAMES = 2000
"""Head-to-head counts this many of a competitor's latest games."""


@dataclass(frozen=True, slots=True)
class Profile:
    competitor: Competitor
    game: Game
    season: str
    standing: Standing | None
    """None before its first rated game."""
    field: int
    """How many are on the board."""
    history: Sequence[float]
    """Its overall μ after each game, oldest first."""
    rivals: Sequence[Score]
    """Most met first."""
    variants: Mapping[str, Score]
    """A person's record in each unrated variant that they have played."""


async def profile(
    arena: Arena,
    competitor_id: str,
    *,
    server: str | None,
    game_key: str | None = None,
    season: str | None = None,
) -> Profile:
    """With no game named, the one that it has played most. A person is found only from their own server."""

    def identify(tx: Tx) -> tuple[Competitor, BoardKey]:
        who, name = competitors.find(tx, competitor_id), boards.season_named(tx, season)
        if who is None or (who.kind == Kind.PERSON and who.server != server):
            raise Refusal("That player has no record here.")
        games = [game_key, *careers.games_played(tx, name, who.id)]
        game = next(filter(None, games), None) or careers.latest_game(tx, who.id)
        return who, BoardKey(name, game or next(iter(arena.games)))

    who, key = await arena.db.read(identify)
    game = arena.game(key.game)
    standings = (await boards.leaderboard(arena, key.game, server=server, season=key.season)).standings

    def read(tx: Tx) -> Profile:
        variants = game.unrated_variants if who.kind == Kind.PERSON else ()
        scores = {each: careers.variant_scores(tx, key, each, server or "") for each in variants}
        return Profile(
            who,
            game,
            key.season,
            next((each for each in standings if each.id == who.id), None),
            len(standings),
            _overall(careers.role_ratings(tx, key, who.id)),
            careers.rivals(tx, key, who.id, server, RIVAL_GAMES),
            {variant: people[who.id] for variant, people in scores.items() if who.id in people},
        )

    return await arena.db.scan(read)


def veteran(tx: Tx, server: str, member: str) -> Competitor | None:
    """The member's competitor once a game of theirs is over. Sooner would show who is at a blind table."""
    who = competitors.find_person(tx, server, member)
    return who if who and careers.latest_game(tx, who.id) else None


async def variant_record(
    arena: Arena, game: Game, variant: str, *, server: str, season: str | None = None
) -> tuple[str, list[Score]]:
    """The season's name, and the games and wins of the server's people in that variant, best first."""

    def read(tx: Tx) -> tuple[str, list[Score]]:
        key = BoardKey(boards.season_named(tx, season), game.key)
        return key.season, list(careers.variant_scores(tx, key, variant, server).values())

    return await arena.db.scan(read)


def _overall(results: Iterable[tuple[str, float]]) -> list[float]:
    """The μ of `ladder.overall` after each result, without building ratings for each of 100,000 games."""
    games: Counter[str] = Counter()
    latest: dict[str, float] = {}
    history = []
    for played, (role, mu) in enumerate(results, 1):
        games[role] += 1
        latest[role] = mu
        history.append(sum(map(mul, games.values(), latest.values())) / played)
    return history
