"""The folder that a report goes into. Only an earlier report's untouched files are ever replaced."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel, ValidationError

from games.core import Refusal

GENERATOR = "bluffhouse report"
MANIFEST = "report.json"
FILES = (
    "index.html",
    "leaderboard.csv",
    "leaderboard.jsonl",
    "games.csv",
    "results.csv",
    "results.jsonl",
    "transcripts.jsonl",
    "prompts.jsonl",
    "decisions.jsonl.gz",
    "competitors.jsonl",
    "served.csv",
    "left-out.csv",
)


class _Earlier(BaseModel):
    generator: str
    files: dict[str, str]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_folder(folder: Path, also: Iterable[str] = ()) -> None:
    """Refuse a folder in which a report would replace something else, or that can't be written."""
    with _writing(folder):
        earlier = _earlier_files(folder)
        for name in dict.fromkeys((*FILES, *also, MANIFEST)):
            path = folder / name
            if not (path.exists() or path.is_symlink()):
                continue
            plain = path.is_file() and not path.is_symlink()
            if not (plain and earlier and (name == MANIFEST or earlier.get(name) == _digest(path))):
                raise Refusal(
                    f"{path} is not an earlier report's file, or was changed since. "
                    "Move it, or choose another folder."
                )
        TemporaryDirectory(dir=next(each for each in (folder, *folder.parents) if each.exists())).cleanup()


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """A place to write the files. They reach the folder only once all are written."""
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".report-", dir=folder, ignore_cleanup_errors=True) as name:
            yield Path(name)


def digests(staged: Path) -> dict[str, str]:
    files = sorted(path for path in staged.rglob("*") if path.is_file())
    return {path.relative_to(staged).as_posix(): _digest(path) for path in files}


def publish(staged: Path, folder: Path, names: Collection[str]) -> None:
    check_folder(folder, names)  # Again, since a long report takes minutes.
    for name in (*names, MANIFEST):
        (folder / name).parent.mkdir(exist_ok=True)
        (staged / name).replace(folder / name)


def _earlier_files(folder: Path) -> dict[str, str]:
    if (folder / MANIFEST).is_file():
        with suppress(ValidationError):
            earlier = _Earlier.model_validate_json((folder / MANIFEST).read_bytes())
            return earlier.files if earlier.generator == GENERATOR else {}
    return {}


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"Can't write a report in {folder}: {error.strerror}.") from None
