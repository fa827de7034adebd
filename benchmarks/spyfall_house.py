"""Spyfall's house players against each other: `python -m benchmarks.spyfall_house [GAMES] [SEATS]`."""

import sys
from collections import Counter
from itertools import product
from statistics import mean

from assets import read_text
from games.core import Setup, Strength
from games.spyfall import Spyfall
from games.spyfall.facts import NON_SPY, SPY
from tests.games.selfplay import house_scripts, play_out


def pairing(game: Spyfall, spy: Strength, rest: Strength, games: int, seats: int) -> str:
    strengths = {SPY: spy, NON_SPY: rest}
    matches = [game.deal(Setup(seed=seed, size=seats)) for seed in range(games)]
    for match in matches:
        play_out(match, house_scripts(game, match, lambda seat: strengths[seat.role]))
    outcomes = [match.outcome for match in matches if match.outcome]
    endings = Counter(outcome.ending for outcome in outcomes).most_common()
    return (
        f"{spy:6} spy, {rest:6} others: spy wins {mean(outcome.winner == SPY for outcome in outcomes):.0%}, "
        f"{mean(match.round for match in matches):.1f} rounds; "
        + ", ".join(f"{ending} {count / games:.0%}" for ending, count in endings)
    )


def main(games: int = 500, seats: int = 6) -> None:
    game = Spyfall(read_text)
    for spy, rest in product(Strength, Strength):
        print(pairing(game, spy, rest, games, seats))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
