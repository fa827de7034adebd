"""Times every command as a process of its own, start-up included, on a new data folder and on a large one.

`python -m benchmarks.big_database FOLDER` makes a large folder. The one given here is left as it is.
"""

import argparse
import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.big_database import FIELD, HOUSE, copy_database
from benchmarks.headless import model_server
from benchmarks.importing import generate
from benchmarks.processes import run, start
from benchmarks.targets import hold

COMMANDS = """
--help
rules spyfall
doctor
models search alpha
models add local:alpha --id alpha
models list
models edit alpha --vendor Lab
models remove alpha
agents new starter
agents test starter --trusted
agents add starter --id starter --trusted
agents list
agents remove starter
play spyfall --models {house}
play among-us --models {house}
play bot-among-us --models {house}
tournament among-us --games 20 --models {house} --dry-run
tournament among-us --games 20 --models {house}
tournament --list
games list
games list --model {model}
games list --json
games show {game}
replay {game}
replay {game} --html replay.html
analyze {chat}
labels review review.csv
leaderboard among-us
leaderboard among-us --method fit
spend
seasons
import logs
report --out report
backup copy.zip
forget you --yes
games void {game}
games delete {chat} --yes
ratings recalculate
seasons start next
"""


def time_commands(source: Path | None, url: str) -> dict[str, tuple[float, float]]:
    """Each command's seconds, and its peak megabytes, which Linux never puts below this process's own."""
    with TemporaryDirectory() as name:
        folder, settings, house = Path(name), {"PROVIDER__LOCAL__URL": url}, ",".join(HOUSE)
        copy_database(source, folder / "data")
        generate(folder / "logs", 100)
        run(folder, "models", "add", "local:beta", settings=settings)
        game, chat = (
            json.loads(run(folder, "play", key, "--models", models, "--json", settings=settings))["id"]
            for key, models in (("among-us", house), ("bot-among-us", "local:beta,house-easy"))
        )
        run(folder, "play", "spyfall", "--models", house, "--human", "--json")
        names = {"house": house, "game": game, "chat": chat, "model": FIELD[0] if source else HOUSE[0]}
        figures = {}
        for line in COMMANDS.strip().splitlines():
            began = perf_counter()
            with start(folder, *line.format(**names).split(), settings=settings) as process:
                while process.stdout.read(1 << 16):
                    pass
                _, status, usage = os.wait4(process.pid, 0)
            # With no Discord token, doctor finds a fault.
            assert not status or line == "doctor", f"bluffhouse {line} failed."
            figures[line] = perf_counter() - began, usage.ru_maxrss / 1024
        return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    source = parser.parse_args().folder
    with model_server(delay=0) as url:
        small, large = time_commands(None, url), time_commands(source, url)
    print(f"{'':60}{'New folder':>18}{'Large folder':>18}")
    for line in small:
        print(f"{line:60}" + "".join(f"{s:8.2f} s{mb:5.0f} MB" for s, mb in (small[line], large[line])))
    hold({"--help in 0.3 s": small["--help"][0] < 0.3})


if __name__ == "__main__":
    main()
