"""The import's speed on real logs, its memory on large made-up ones, and how long it holds up other writers.

python -m benchmarks.importing PATH, where PATH has AmongLLMs' summary.json of 811 games.
"""

import json
import os
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.processes import run, start
from benchmarks.targets import hold
from bot.arena.arena import DATABASE_FILE
from tests.arena.importing import logs

PROMPT = "x" * 8000


def measure(label: str, path: Path) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    with TemporaryDirectory() as folder:
        began = time.perf_counter()
        with start(Path(folder), "import", path, "--json") as process:
            report = json.load(process.stdout)
            usage = os.wait4(process.pid, 0)[2]
        seconds = time.perf_counter() - began
    print(
        f"{label}: {report['imported']} games, {report['wins'].get('impostor', 0)} impostor wins, "
        f"{len(report['new_models'])} models; {seconds:.1f} s, "
        f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, peak {usage.ru_maxrss / 1024:.0f} MB"
    )
    return seconds, usage.ru_maxrss / 1024


def generate(folder: Path, games: int) -> Path:
    """The flat layout, with all games' turns interleaved in one file."""
    folder.mkdir()
    with (folder / "summary.json").open("w", encoding="utf-8") as file:
        for n in range(games):
            file.write(logs.lines([{f"Game {n}": {**logs.summary(winner=1 + n % 4), "winner_reason": n}}]))
    with (folder / "agent-logs.jsonl").open("w", encoding="utf-8") as file:
        for turn in logs.flat(prompt=PROMPT):
            file.writelines(logs.lines([{**turn, "game_index": n}]) for n in range(games))
    return folder


def longest_wait(path: Path) -> None:
    """Another process takes the write lock every 20 ms, as a busy bot would."""
    with TemporaryDirectory() as name:
        folder, waits = Path(name), []
        run(folder, "games", "list")
        other = sqlite3.connect(folder / "data" / DATABASE_FILE, timeout=60)
        with closing(other), start(folder, "import", path, "--json") as process:
            while process.poll() is None:
                began = time.perf_counter()
                other.executescript("BEGIN IMMEDIATE; COMMIT")
                waits.append(time.perf_counter() - began)
                time.sleep(0.02)
    print(f"Another writer's longest wait in {len(waits)} writes: {max(waits) * 1000:.0f} ms")


def main(real: Path) -> None:
    seconds, _ = measure("Real", real)
    peaks = []
    longest_wait(real)
    with TemporaryDirectory() as folder:
        for games in (100, 1000, 5000):
            made = generate(Path(folder, str(games)), games)
            size = sum(file.stat().st_size for file in made.iterdir())
            peaks.append(measure(f"Made up, {size / 1e6:.0f} MB", made)[1])
    hold({"the real games in 5 s": seconds < 5, "level memory": max(peaks) <= 1.15 * peaks[0]})


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
