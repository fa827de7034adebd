"""How long each picture takes to draw, in CPU time, on small and large inputs."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import median

from bot.pictures.avatars import avatar
from bot.pictures.ballots import who_voted
from bot.pictures.ending import end_card
from bot.pictures.leaderboard import leaderboard
from bot.pictures.picture import Picture
from bot.pictures.points import points_chart
from bot.pictures.profile import profile
from bot.pictures.ship import animation, scene
from tests.pictures import samples
from tests.pictures.samples import AWKWARD

STILL_MS, FILM_MS, MOST_BYTES = 150, 2000, 4_000_000


def cases() -> dict[str, Callable[[], Picture]]:
    game, match = samples.played()
    scenes = game.scenes(match.events)
    film = [replace(scenes[index * 7 % len(scenes)], caption=f"Tick {index + 1}") for index in range(60)]
    return {
        "avatar": partial(avatar, "Kit"),
        "map, a seat's panel": partial(scene, samples.panel_scene(game, match)),
        "map, 12 in a room": partial(scene, samples.crowd(scenes[0], 12)),
        "end card, 4 seats": partial(end_card, samples.ending(4)),
        "end card, 12 seats": partial(end_card, samples.ending(12, AWKWARD)),
        "votes, 5 seats x 1": partial(who_voted, samples.votes(5, 1)),
        "votes, 9 seats x 20": partial(who_voted, samples.votes(9, 20)),
        "votes, 12 seats x 20": partial(who_voted, samples.votes(12, 20)),
        "leaderboard, 1 row": partial(leaderboard, samples.board(1)),
        "leaderboard, 10 rows": partial(leaderboard, samples.board(10, AWKWARD)),
        "profile, 1 game": partial(profile, samples.career(1)),
        "profile, 5,000 games": partial(profile, samples.career(5000, AWKWARD)),
        "points, 2 teams x 10": partial(points_chart, "Cup", samples.teams(2, 10)),
        "points, 12 teams x 5,000": partial(points_chart, "Cup", samples.teams(12, 5000, AWKWARD)),
        "animation, one match": partial(animation, scenes),
        "animation, 60 scenes": partial(animation, film),
    }


def measure(label: str) -> bool:
    draw, times = cases()[label], []
    for _ in range(4):
        start = time.process_time()
        picture = draw()
        times.append((time.process_time() - start) * 1000)
    first, later = times[0], median(times[1:])
    limit = FILM_MS if label.startswith("animation") else STILL_MS
    met = max(first, later) < limit and len(picture.data) < MOST_BYTES
    print(f"{label:26}{first:9.0f}{later:9.0f}{len(picture.data) / 1000:7.0f}  {'ok' if met else 'MISSED'}")
    return met


def main() -> bool:
    if len(sys.argv) > 1:
        return measure(sys.argv[1])
    print(f"{'picture':26} first ms later ms     kB", flush=True)
    # A process each, so that every first drawing starts with empty caches.
    runs = [subprocess.run([sys.executable, "-m", "benchmarks.pictures", label]) for label in cases()]
    return not any(run.returncode for run in runs)


if __name__ == "__main__":
    sys.exit(not main())
