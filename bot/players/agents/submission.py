"""The arena's own copy of a submitted folder, and the libraries installed for it."""

import os
import re
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import InvalidRequirement, Requirement

from bot.textfile import read_text_file
from games.core import Refusal

MOST_FILES, MOST_MEGABYTES = 2000, 200
ENTRY = "submission.py"
_DEEPEST = 20
_INSTALL_SECONDS = 1800


@dataclass(frozen=True, slots=True)
class Submission:
    home: Path
    trusted: bool = False
    """It may run where there is no sandbox."""

    @property
    def code(self) -> Path:
        return self.home / "code"

    @property
    def libraries(self) -> Path:
        return self.home / "libraries"

    @property
    def secret(self) -> Path:
        """Random bytes that the agent never sees."""
        return self.home / "secret"

    def mentions(self, word: str) -> bool:
        return any(word.encode() in each.read_bytes() for each in self.code.rglob("*.py") if each.is_file())


def copy_in(folder: Path, submission: Submission, private: Path) -> None:
    """Copy a team's folder, less hidden files, virtual environments and the arena's `private` data."""
    try:
        root, files, size = _home_of_entry(folder).resolve(), [], 0
        for path in _walk(root, root, private.resolve()):
            files.append(path)
            size += path.stat().st_size
            if len(files) > MOST_FILES or size > MOST_MEGABYTES * 1_000_000:
                raise Refusal(f"{folder} is over the limit of {MOST_FILES:,} files or {MOST_MEGABYTES} MB.")
        submission.code.mkdir(parents=True)
        submission.libraries.mkdir()
        submission.secret.write_bytes(secrets.token_bytes(32))
        for path in files:
            target = submission.code / path.relative_to(root)
            if path.is_dir():
                target.mkdir()
            else:
                shutil.copyfile(path, target)
    except OSError as error:
        raise Refusal(f"Can't copy {error.filename or folder}: {error.strerror}.") from None


def _home_of_entry(folder: Path) -> Path:
    """The folder, or the one inside it that unzipping has wrapped."""
    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder. Give the folder that holds {ENTRY}, unzipped.")
    if (folder / ENTRY).is_file():
        return folder
    inside = sorted(each for each in folder.iterdir() if not _left_out(each))
    if len(inside) == 1 and inside[0].is_dir() and not inside[0].is_symlink():
        return _home_of_entry(inside[0])
    if below := [str(each) for each in inside if (each / ENTRY).is_file()]:
        raise Refusal(f"{folder} has no {ENTRY}. Give one team's folder, such as {below[0]}.")
    scripts = [each.name for each in inside if ".py" in each.name.lower()][:5]
    rename = f" Give that name to the file with the agent's class. It has: {', '.join(scripts)}."
    raise Refusal(f"{folder} has no {ENTRY}.{rename if scripts else ''}")


def _walk(folder: Path, root: Path, private: Path) -> Iterator[Path]:
    if len(folder.relative_to(root).parts) > _DEEPEST:
        raise Refusal(f"{root.name} has folders over {_DEEPEST} deep, or a link that loops.")
    for path in sorted(folder.iterdir()):
        if _left_out(path):
            continue
        real, name = Path(os.path.realpath(path)), path.relative_to(root)
        if real == private or (real.is_relative_to(private) and not root.is_relative_to(private)):
            continue
        if not real.is_relative_to(root) or any(part[0] == "." for part in real.relative_to(root).parts):
            raise Refusal(f"{name} is a link that leads outside the submission. Put the file itself there.")
        if not (path.is_file() or path.is_dir()):
            raise Refusal(f"{name} is not an ordinary file or folder. Remove it.")
        yield path
        if path.is_dir():
            yield from _walk(path, root, private)


def _left_out(path: Path) -> bool:
    """A team's .env holds its own keys, and the rest is bulk."""
    bulk = path.name in ("__pycache__", "__MACOSX") or (path / "pyvenv.cfg").exists()
    return bulk or path.name.startswith(".")


def install(submission: Submission) -> None:
    """Install requirements.txt from wheels, since building anything else would run it outside the sandbox."""
    if not (wanted := _requirements(submission.code / "requirements.txt")):
        return
    pip = [sys.executable, "-I", "-m", "pip", "install", "--quiet", "--no-input", "--only-binary=:all:"]
    try:
        # In an empty folder, no package's name can be taken for a file's.
        with TemporaryDirectory() as empty:
            done = subprocess.run(
                [*pip, "--target", submission.libraries, *wanted],
                cwd=empty,
                capture_output=True,
                errors="replace",
                timeout=_INSTALL_SECONDS,
            )
    except subprocess.TimeoutExpired:
        raise Refusal(f"Installing requirements.txt took over {_INSTALL_SECONDS // 60} minutes.") from None
    if done.returncode:
        said = re.findall(r"^ERROR: (.*)", done.stderr, re.MULTILINE) or ["pip failed"]
        raise Refusal(f"requirements.txt can't be installed from wheels: {said[-1][:300]}")


def _requirements(path: Path) -> list[str]:
    if not path.is_file():
        return []
    wanted = []
    for number, line in enumerate(read_text_file(path, 1).splitlines(), 1):
        if not (line := line.partition("#")[0].strip()):
            continue
        try:
            requirement = Requirement(line)
        except InvalidRequirement:
            requirement = None
        # Pip takes anything with a slash for a path.
        if requirement is None or requirement.url or set(line) & set("/\\"):
            raise Refusal(
                f"requirements.txt, line {number}: give a package's name and version, such as scipy>=1.11. "
                "Addresses, paths and pip's options are not taken."
            )
        wanted.append(str(requirement))
    return wanted
