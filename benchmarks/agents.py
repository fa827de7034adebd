"""Times 200 six-seat games between agents that need no model, through `bluffhouse tournament`."""

import json
import os
import sys
import time
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

from benchmarks.processes import run
from bot.players.agents.sandbox import find_sandbox

GAMES, TARGET_SECONDS = 200, 60
EXAMPLE = Path(__file__).parents[1] / "examples" / "agents" / "wordsmith"
NEVER_ENDS = """
async def nothing(self):
    return None
Wordsmith.guess_location = Wordsmith.accuse_player = nothing
"""
CASES = {
    "Wordsmith": "",
    "importing numpy and pandas": "import numpy, pandas\n",
    "and always playing 20 rounds": f"import numpy, pandas\n{NEVER_ENDS}",
}


def busy_seconds() -> float:
    """The CPU time of the commands so far, their sandboxes and seats included."""
    return os.times().children_user + os.times().children_system


def measure(name: str, addition: str) -> bool:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with (copytree(EXAMPLE, folder / "agent") / "submission.py").open("a") as code:
            code.write(addition)
        for number in range(6):
            run(folder, "agents", "add", "agent", "--id", f"team-{number}")
        began, busy = time.perf_counter(), busy_seconds()
        words = ["tournament", "spyfall", "--agents", "--games", str(GAMES), "--seed", "1", "--json"]
        end = json.loads(run(folder, *words))
        wall, cpu = time.perf_counter() - began, busy_seconds() - busy
    rounds = sum(int(length) * games for length, games in end["lengths"].items()) / GAMES
    lost = sum(each["defaults"] for each in end["standings"])
    print(f"{name}: {wall:.1f} s, {cpu:.1f} s of CPU, {rounds:.1f} rounds a game, {lost} moves lost")
    return wall < TARGET_SECONDS and end["completed"] == GAMES and not lost


if __name__ == "__main__":
    print(f"{GAMES} games, with a target of {TARGET_SECONDS} s. Sandbox: {find_sandbox()}")
    sys.exit(not all([measure(name, addition) for name, addition in CASES.items()]))  # noqa: C419
