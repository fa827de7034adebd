"""How well each rating predicts the winners of real games that it has not seen.

python -m benchmarks.prediction PATH, where PATH has AmongLLMs' summary.json of 811 games.
"""

import argparse
import asyncio
from collections import defaultdict
from math import log
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from tempfile import TemporaryDirectory

from openskill.models import PlackettLuce

from benchmarks.targets import hold
from bot.arena.arena import Arena
from bot.arena.importing import ImportRequest, import_logs
from bot.arena.matchmaking import lineup_of
from bot.ratings import ladder
from bot.ratings.fit import Lineup, fit
from bot.settings import Settings
from storage import matches
from storage.matches import MatchRecord, Search, Viewer
from storage.ratings import Key, Rating

LEARNED = 600
ROLES = "impostor", "crewmate"
Played = list[tuple[MatchRecord, Lineup]]


async def load(path: Path) -> Played:
    with TemporaryDirectory() as folder:
        async with Arena.open(Settings(_env_file=None, data_dir=Path(folder))) as arena:
            await import_logs(arena, ImportRequest(path=path))
            records = await arena.db.scan(lambda tx: matches.search(tx, Viewer(operator=True), Search()))
            return [(record, lineup_of(arena.game(record.game), record)) for record in reversed(records)]


def by_fit(seen: Played, asked: list[Lineup]) -> list[float]:
    results: dict[Lineup, list[int]] = defaultdict(lambda: [0, 0])
    for record, lineup in seen:
        results[lineup][0] += 1
        results[lineup][1] += record.winner == ROLES[0]
    belief = fit(results, [each for lineup in asked for side in lineup for each in side])
    return [belief.chance(lineup) for lineup in asked]


def by_ladder(seen: Played, asked: list[Lineup]) -> list[float]:
    ratings: dict[Key, Rating] = defaultdict(Rating)
    for record, _ in seen:
        ladder.rate(ratings, record.seats)
    model = PlackettLuce()

    def side(role: str, seats: tuple[str, ...]) -> list[object]:
        return [model.rating(*ladder.as_one([ratings[each, role] for each in seats]))]

    return [model.predict_win(list(map(side, ROLES, lineup)))[0] for lineup in asked]


def by_win_rate(seen: Played, asked: list[Lineup]) -> list[float]:
    return [fmean(record.winner == ROLES[0] for record, _ in seen)] * len(asked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--splits", type=int, default=200)
    args = parser.parse_args()
    games = asyncio.run(load(args.path))
    print(f"Log loss over {args.splits} splits of {len(games)} games, {LEARNED} to learn from (target 0.67)")
    means = {}
    for name, predict in {"Fit": by_fit, "Win rate": by_win_rate, "OpenSkill": by_ladder}.items():
        losses = []
        for split in range(args.splits):
            order = Random(split).sample(games, len(games))
            seen, unseen = order[:LEARNED], order[LEARNED:]
            chances = predict(seen, [lineup for _, lineup in unseen])
            won = [record.winner == ROLES[0] for record, _ in unseen]
            losses.append(fmean(-log(p if w else 1 - p) for p, w in zip(chances, won, strict=True)))
        means[name] = fmean(losses)
        print(f"{name:10}{means[name]:.4f} ± {stdev(losses) / len(losses) ** 0.5:.4f}")
    hold({"a log loss of 0.67": means["Fit"] <= 0.67})


if __name__ == "__main__":
    main()
