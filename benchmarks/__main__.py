"""Runs the benchmarks one after another, and names those that missed a target. For Linux."""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.targets import hold

BENCHMARKS = {
    "among_us_speed": "",
    "ranking": "",
    "load": "",
    "headless": "",
    "big_database": "{big}",
    "command_line": "{big}",
    "slash_commands": "{big}",
    "http_api": "{big}",
    "report": "{big}",
    "pictures": "",
    "replay": "",
    "prompts": "",
    "agents": "",
    "faults": "",
    "among_us_balance": "",
    "spyfall_house": "",
    "chat_pace": "",
    "importing": "{data}/amongllms/811-games",
    "prediction": "{data}/amongllms/811-games",
    "forensics": "{data}/llmafia",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; by default, all")
    parser.add_argument("--data", type=Path, help="a folder with amongllms/811-games and llmafia")
    args = parser.parse_args()
    if unknown := set(args.names) - set(BENCHMARKS):
        parser.error(f"There is no benchmark called {', '.join(sorted(unknown))}.")
    chosen = {name: words for name, words in BENCHMARKS.items() if name in (args.names or BENCHMARKS)}
    if any("{big}" in words for words in chosen.values()):
        # It fills the folder that the others copy.
        chosen = {"big_database": BENCHMARKS["big_database"], **chosen}
    passed = {}
    with TemporaryDirectory() as big:
        for name, words in chosen.items():
            if "{data}" in words and args.data is None:
                print(f"\n== {name}: skipped, since it needs --data")
                continue
            print(f"\n== {name}", flush=True)
            began, given = perf_counter(), [word.format(big=big, data=args.data) for word in words.split()]
            passed[name] = not subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *given]).returncode
            print(f"({perf_counter() - began:.0f} s)")
    hold(passed)


if __name__ == "__main__":
    main()
