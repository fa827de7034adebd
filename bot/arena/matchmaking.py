"""Sets a matchmaker going from what the season already holds, running matches included."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from bot.arena.fitting import hiding_share, season_results
from bot.ratings.fit import Lineup, fit
from bot.ratings.matchmakers import AtRandom, Duel, LeastPlayed, Matchmaker
from games.core import Game
from storage import matches, ratings
from storage.database import Tx
from storage.matches import OPERATOR, MatchRecord, Search, Status
from storage.results import BoardKey
from storage.tournaments import Seating


def matchmaker(
    tx: Tx, game: Game, season: str, seating: Seating, pool: Sequence[str], rng: Random
) -> Matchmaker:
    running = matches.search(tx, OPERATOR, Search((Status.RUNNING,), game.key, season=season))
    under_way = [lineup_of(game, record) for record in running]
    made: Matchmaker
    match seating:
        case Seating.RANDOM:
            made = AtRandom(pool, rng)
        case Seating.LEAST_PLAYED:
            games, hidden = Counter[str](), Counter[str]()
            for (competitor, role), rating in ratings.load(tx, season, game.key, pool).items():
                games[competitor] += int(rating.tallies["seats"])
                hidden[competitor] += int(rating.tallies["seats"]) * (role == game.roles[0].name)
            made = LeastPlayed(pool, rng, games, hidden)
        case Seating.DUEL:
            playing = [each for lineup in under_way for side in lineup for each in side]
            belief = fit(season_results(tx, game, BoardKey(season, game.key)), also=[*pool, *playing])
            made = Duel(pool, rng, belief, hiding_share(game))
    for lineup in under_way:
        made.book(lineup)
    return made


def lineup_of(game: Game, record: MatchRecord) -> Lineup:
    hiding = game.roles[0].name
    # An imported match may be rated though its log doesn't say who held some seat.
    seats = [seat for seat in record.seats if seat.counted or not record.rated]
    return (
        tuple(seat.competitor for seat in seats if seat.role == hiding),
        tuple(seat.competitor for seat in seats if seat.role != hiding),
    )
