"""A backup is one zip file: the database, and the files of the agents that it names. It holds no key."""

import asyncio
import json
import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from bot.arena.arena import AGENTS_FOLDER, DATABASE_FILE
from games.core import Refusal
from storage import files
from storage.database import Database
from storage.owners import no_other_bot

_STAGING = ".bluffhouse-partial-"


@dataclass(frozen=True, slots=True)
class Backup:
    file: str
    games: int
    agents: int
    missing: list[str]
    """The agents whose files are not in it, because DATA_DIR had lost them."""


def back_up(data_dir: Path, target: Path) -> Backup:
    """Write a new file, or a dated one in a folder. The data is only read, and is not migrated."""
    database = data_dir / DATABASE_FILE
    if not database.is_file():
        raise Refusal(f"There is no database in {data_dir} to back up. Check DATA_DIR.")
    if target.is_dir():
        target /= f"bluffhouse-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    if os.path.lexists(target):
        raise Refusal(f"{target} already exists, and a backup replaces nothing. Give another name.")
    with _explained(f"back up to {target}"), TemporaryDirectory(prefix=_STAGING, dir=target.parent) as folder:
        snapshot, zipped = Path(folder, DATABASE_FILE), Path(folder, "backup.zip")
        files.snapshot(database, snapshot)
        if not files.is_sound(snapshot):
            raise Refusal(f"{database} is damaged, so no backup was made.")
        copies = _agent_copies(snapshot)
        backup = _describe(target, snapshot, data_dir)
        with ZipFile(zipped, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as bundle:
            bundle.write(snapshot, DATABASE_FILE)
            for copy in copies:
                for path in sorted((data_dir / AGENTS_FOLDER / copy).rglob("*")):
                    bundle.write(path, path.relative_to(data_dir))
        if copies.keys() - _agent_copies(database).keys():
            raise Refusal("An agent was replaced or removed during the backup. Run it again.")
        _place(zipped, target)
    return backup


def restore(source: Path, data_dir: Path) -> Backup:
    """Unpack and check a backup, then move it into a folder that has no data. Nothing is overwritten."""
    with _explained(f"restore {source}"), ZipFile(source) as bundle:
        names = bundle.namelist()
        if DATABASE_FILE not in names:
            raise Refusal(f"{source} is not a Bluffhouse backup: it has no {DATABASE_FILE}.")
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with no_other_bot(data_dir), TemporaryDirectory(prefix=_STAGING, dir=data_dir) as folder:
            _require_no_data(data_dir)
            if (size := sum(each.file_size for each in bundle.infolist())) > shutil.disk_usage(folder).free:
                raise Refusal(f"{source} needs {size / 1e6:,.0f} MB, and {data_dir} has less free.")
            bundle.extractall(
                folder, [DATABASE_FILE, *(n for n in names if n.startswith(f"{AGENTS_FOLDER}/"))]
            )
            staged, agents = Path(folder, DATABASE_FILE), Path(folder, AGENTS_FOLDER)
            backup = _describe(source, staged, Path(folder))
            if not files.is_sound(staged):
                raise Refusal(f"The database in {source} is damaged. Try an earlier backup.")
            asyncio.run(_migrate(staged))
            if agents.is_dir():
                agents.rename(data_dir / AGENTS_FOLDER)
            _place(staged, data_dir / DATABASE_FILE)
    return backup


async def _migrate(database: Path) -> None:
    """Opening it also refuses a database from a newer version."""
    async with Database.open(database):
        pass


def _require_no_data(data_dir: Path) -> None:
    # A write-ahead log that had lost its database would be played into the restored one.
    if found := next(data_dir.glob(f"{DATABASE_FILE}*"), None) or next(
        data_dir.glob(f"{AGENTS_FOLDER}/*"), None
    ):
        raise Refusal(
            f"{data_dir} already has data ({found.relative_to(data_dir)}), and a restore replaces nothing. "
            "Move that folder aside, or point DATA_DIR at a new one."
        )


def _agent_copies(database: Path) -> dict[str, str]:
    """Each folder on the agents' shelf that the database names, and its agent."""
    with files.connect(database) as tx:
        rows = tx.execute("SELECT id, spec FROM competitors WHERE kind = 'agent'").fetchall()
    return {copy: agent for agent, spec in rows for copy in json.loads(spec).get("copies", ())}


def _describe(file: Path, database: Path, data_dir: Path) -> Backup:
    copies = _agent_copies(database)
    missing = {agent for copy, agent in copies.items() if not (data_dir / AGENTS_FOLDER / copy).is_dir()}
    with files.connect(database) as tx:
        (games,) = tx.execute("SELECT count(*) FROM matches").fetchone()
    return Backup(str(file), games, len({*copies.values()} - missing), sorted(missing))


def _place(staged: Path, target: Path) -> None:
    """Give a whole, private file its name, unless something has taken the name meanwhile."""
    staged.chmod(0o600)
    with staged.open("rb+") as written:
        os.fsync(written.fileno())
    target.touch(0o600, exist_ok=False)
    staged.replace(target)


@contextmanager
def _explained(doing: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"Can't {doing}: {error.strerror or error}.") from None
    except sqlite3.Error as error:
        raise Refusal(f"Can't {doing}: SQLite says {error}.") from None
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise Refusal(f"Can't {doing}: it is damaged, or not a zip file that `backup` wrote.") from None
