"""Tells whether the process that owns a match is still there."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from games.core import Refusal


@contextmanager
def no_other_bot(data_dir: Path) -> Iterator[None]:
    """Refuse if a bot is serving from the folder, and keep one from starting meanwhile."""
    try:
        lock = FileLock(data_dir / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise Refusal(f"Bluffhouse is already serving from {data_dir}. Stop it first.") from None
    with lock:
        yield


class Owners:
    """Each process holds a lock file, which the system frees the moment that it ends, however it ends."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.me = secrets.token_hex(8)

    @contextmanager
    def present(self) -> Iterator[None]:
        self._folder.mkdir(exist_ok=True)
        try:
            with FileLock(self._folder / self.me):
                yield
        finally:
            (self._folder / self.me).unlink(missing_ok=True)

    def is_gone(self, owner: str | None) -> bool:
        if owner is None:
            return True
        try:
            with FileLock(self._folder / owner, blocking=False):
                pass
        except Timeout:
            return False
        (self._folder / owner).unlink(missing_ok=True)
        return True
