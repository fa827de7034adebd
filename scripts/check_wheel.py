"""Installs Bluffhouse in a new environment outside the checkout, and uses every kind of package data there.

python scripts/check_wheel.py                       builds the wheel, and checks that
python scripts/check_wheel.py git+file://$PWD       checks anything else that pip can install
"""

import json
import os
import subprocess
import sys
import tomllib
import venv
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

CHECKOUT = Path(__file__).resolve().parents[1]
GAMES = ("spyfall", "among-us", "bot-among-us")
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
_LOAD_EVERYTHING = """
import importlib, pkgutil, sys
import assets, bot, games, storage
for package in (assets, bot, games, storage):
    assert package.__file__.startswith(sys.prefix), f"{package.__file__} is not the installed copy."
for package in (bot, games, storage):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
"""
_DRAW_ENDING = """
import io, sys
from PIL import Image
from bot.arena import cards, records
from bot.cli import session
from storage.matches import OPERATOR
async def draw(arena):
    result, _ = await records.replay(arena, OPERATOR, sys.argv[1])
    return cards.end_card(arena.game(result.record.game), result)
Image.open(io.BytesIO(session.run(draw).data)).load()
"""


def run(*words: str | Path, folder: Path, environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    require(done.returncode == 0, f"{' '.join(map(str, words))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def require(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(complaint)


def build(folder: Path) -> Path:
    run(*PIP, "wheel", "--no-deps", CHECKOUT, folder=folder)
    (wheel,) = folder.glob("*.whl")
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    files = (path for package in packages for path in (CHECKOUT / package).rglob("*") if path.is_file())
    wanted = {path.relative_to(CHECKOUT).as_posix() for path in files if "__pycache__" not in path.parts}
    with ZipFile(wheel) as archive:
        missing = sorted(wanted - set(archive.namelist()))
    require(not missing, f"The wheel lacks {', '.join(missing)}. Does .gitignore hide them?")
    print(f"Built {wheel.name}: {len(wanted)} files, {wheel.stat().st_size // 1000} kB.")
    return wheel


def use(programs: Path, folder: Path) -> None:
    # None of this shell's settings, so that no key is spent and no real data is touched.
    bare = {key: os.environ[key] for key in ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH") if key in os.environ}

    def call(program: str, *words: str) -> str:
        return run(programs / program, *words, folder=folder, environment=bare | {"PYTHONUTF8": "1"})

    call("python", "-c", _LOAD_EVERYTHING)
    for game in GAMES:
        played = json.loads(call("bluffhouse", "play", game, "--seed", "1", "--json"))
        require(played["status"] == "completed", f"{game} ended as {played['status']}.")
        call("python", "-c", _DRAW_ENDING, played["id"])
        call("bluffhouse", "replay", played["id"], "--html", "replay.html")
        page = (folder / "replay.html").read_text(encoding="utf-8")
        require("data:image/" in page, f"The replay of {game} has no picture.")
        print(f"Played {game}, drew its ending and saved its replay.")
    call("bluffhouse", "analyze", played["id"])
    call("bluffhouse", "report", "--out", "report")
    require("<svg" in (folder / "report/index.html").read_text(encoding="utf-8"), "The report has no chart.")
    call("bluffhouse", "agents", "new", "starter")
    # It is our own code, so it may run where there is no sandbox. Where there is one, it is used.
    call("bluffhouse", "agents", "test", "starter", "--trusted", "--seed", "1")
    print("Analysed a game, wrote the report and played the starter agent.")


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        source = sys.argv[1] if sys.argv[1:] else build(folder)
        venv.create(folder / "venv", symlinks=os.name != "nt")
        run(*PIP, "--python", folder / "venv", "install", "--no-compile", source, folder=Path.cwd())
        use(folder / "venv" / ("Scripts" if os.name == "nt" else "bin"), folder)


if __name__ == "__main__":
    main()
