"""How well the default labeller finds the model in real games, and how its time grows.

python -m benchmarks.forensics FOLDER, where FOLDER has chat/*.jsonl and models.json (game: the model's seat).
"""

import argparse
import json
import time
from pathlib import Path

from benchmarks.targets import hold
from bot.forensics.measured import Measured
from bot.forensics.report import Label
from bot.forensics.transcript import Transcript, read_transcript

FLAGGED = ("medium", "high")


def accuracy(labeller: Measured, games: list[tuple[Transcript, str]]) -> bool:
    first = caught = flagged = people = 0
    for transcript, model in games:
        seats = {seat.name: seat for seat in labeller.report(transcript).seats}
        suspect = seats.pop(model)
        first += all(suspect.score > seat.score for seat in seats.values())  # A tie is a miss.
        caught += suspect.severity in FLAGGED
        flagged += sum(seat.severity in FLAGGED for seat in seats.values())
        people += len(seats)
    print(
        f"{labeller.id}: model first in {first}/{len(games)}, medium or worse in {caught}/{len(games)}; "
        f"people medium or worse {flagged}/{people} ({flagged / people:.1%})"
    )
    return first * 14 >= len(games) * 13 and flagged * 10 <= people


def speed(game: Transcript) -> None:
    rounds = game.entries[-1].round + 1
    for copies in (1, 20, 200):
        entries = tuple(
            entry.model_copy(update={"round": entry.round + copy * rounds})
            for copy in range(copies)
            for entry in game.entries
        )
        started = time.process_time()
        Measured().report(Transcript(entries))
        print(f"{len(entries)} lines and votes: {time.process_time() - started:.3f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    models = json.loads((folder / "models.json").read_bytes())
    games = [(read_transcript(folder / "chat" / f"{game}.jsonl"), seat) for game, seat in models.items()]
    met = accuracy(Measured(), games)
    accuracy(Measured(without=frozenset({Label.WORDY})), games)
    speed(max((game for game, _ in games), key=lambda game: len(game.entries)))
    hold({"first in 13 of 14 games, with at most 10% of people flagged": met})


if __name__ == "__main__":
    main()
