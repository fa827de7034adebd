"""The command that starts an agent's host, inside bubblewrap wherever that works."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from assets.agents import seat_host
from assets.agents.seat_host.confine import SCRATCH_BYTES
from bot.players.agents.submission import Submission

_HOST = Path(seat_host.__file__).parent
_SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/zoneinfo", "/nix/store")
_FLAGS = ("-S", "-P", "-B", "-X", "utf8")
"""No site-packages hooks, which could put Bluffhouse's own packages on the path."""
_ENVIRONMENT = {
    # Each thread would take much of a seat's memory.
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MALLOC_ARENA_MAX"), "1"),
    # So that a restarted seat goes through its sets in the same order.
    "PYTHONHASHSEED": "0",
    "USER": "agent",
}


@dataclass(frozen=True, slots=True)
class Sandbox:
    program: str
    forks: bool
    """A parent in it may give each seat namespaces of its own. If not, each seat needs its own sandbox."""


@dataclass(frozen=True, slots=True)
class Command:
    words: Sequence[str]
    environment: Mapping[str, str]


@cache
def find_sandbox() -> Sandbox | str:
    """The best sandbox that works here, or why there is none."""
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    if not (program := shutil.which("bwrap")):
        return "bubblewrap is not installed"
    for sandbox in (Sandbox(program, forks=True), Sandbox(program, forks=False)):
        trial = f"from seat_host import confine as c; {'c.separate(); ' * sandbox.forks}c.limit(512, True)"
        words = [*_walls(sandbox, {}, ()), "-c", f"{trial}; print('confined')"]
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, env={}, errors="replace")
        if done.stdout.strip() == "confined":
            return sandbox
    said = done.stderr.strip().rpartition("\n")[2][:200].rstrip(".")
    return f"bubblewrap doesn't work here ({said})"


def sandboxed(sandbox: Sandbox, submission: Submission, megabytes: int, private: Sequence[Path]) -> Command:
    libraries = {f"/libraries/{n}": path for n, path in enumerate(_libraries(submission))}
    walls = _walls(sandbox, {**libraries, "/submission": submission.code}, private)
    return Command([*walls, *_host(submission, "/submission", [*libraries], megabytes, sandbox)], {})


def unsandboxed(submission: Submission, megabytes: int, scratch: str) -> Command:
    host = _host(submission, str(submission.code), [*map(str, _libraries(submission))], megabytes, None)
    system = {key: os.environ[key] for key in ("SYSTEMROOT", "LD_LIBRARY_PATH") if key in os.environ}
    own = dict.fromkeys(("TMPDIR", "HOME", "USERPROFILE"), scratch) | {"PYTHONPATH": str(_HOST.parent)}
    return Command([sys.executable, *_FLAGS, *host], _ENVIRONMENT | system | own)


def _libraries(submission: Submission) -> list[Path]:
    specs = (find_spec(name) for name in ("numpy", "pandas"))
    ours = (Path(spec.origin).parents[1] for spec in specs if spec and spec.origin)
    return [submission.libraries, *dict.fromkeys(ours)]


def _host(
    submission: Submission, code: str, libraries: list[str], megabytes: int, sandbox: Sandbox | None
) -> list[str]:
    preload = ["pandas"] if submission.mentions("pandas") else []
    if preload or any(map(submission.mentions, ("numpy", "np.random", "get_embeddings"))):
        preload.append("numpy.random")
    # Nothing that a team chose may run in the parent, which handles every seat's line.
    own = any(submission.libraries.iterdir())
    plan = {
        "submission": code,
        "own_libraries": libraries[0],
        "libraries": libraries[1:],
        "preload": [] if own else preload,
        "megabytes": megabytes,
        "sandboxed": sandbox is not None,
        "forks": sandbox is not None and sandbox.forks,
    }
    return ["-m", "seat_host", json.dumps(plan)]


def _walls(sandbox: Sandbox, extra: Mapping[str, Path], private: Sequence[Path]) -> list[str]:
    """Bubblewrap's words, up to Python's flags. Folders get new names, so nothing around them comes along."""
    shown = {path: Path(path) for path in (*_SYSTEM, "/etc/ld.so.cache")}
    shown |= {f"/python/{lib}": Path(sys.base_prefix, lib) for lib in ("lib", sys.platlibdir)}
    shown |= {"/python/bin/python": Path(sys.executable), "/host/seat_host": _HOST, **extra}
    words = [sandbox.program, "--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000"]
    words += ["--die-with-parent", "--new-session", "--hostname", "seat", "--cap-drop", "ALL"]
    for inside, path in shown.items():
        if (outside := path.resolve()).exists():
            words += ["--ro-bind", str(outside), inside, *_covers(inside, outside, private)]
    if sandbox.forks:
        words += ["--as-pid-1", "--cap-add", "CAP_SYS_ADMIN", "--dir", "/tmp"]
    else:
        words += ["--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp"]
    # No real /dev or /proc. Some builds of Python find their libraries through /proc/self/exe.
    words += ["--symlink", "/tmp/.null", "/dev/null", "--symlink", "/python/bin/python", "/proc/self/exe"]
    python = {"PYTHONHOME": "/python", "PYTHONPATH": "/host", "LD_LIBRARY_PATH": "/python/lib"}
    for key, value in (_ENVIRONMENT | python | {"HOME": "/tmp", "TMPDIR": "/tmp"}).items():
        words += ["--setenv", key, value]
    return [*words, "--remount-ro", "/", "--chdir", "/", "/python/bin/python", *_FLAGS]


def _covers(inside: str, outside: Path, private: Sequence[Path]) -> list[str]:
    """Hide what is private but lies within a folder that is shown."""
    words: list[str] = []
    covered: list[Path] = []
    for path in sorted({each.resolve() for each in private if each.exists()}):
        if outside in path.parents and not any(each in path.parents for each in covered):
            there = str(inside / path.relative_to(outside))
            blank = ["--tmpfs", there, "--remount-ro"] if path.is_dir() else ["--ro-bind", os.devnull]
            words += [*blank, there]
            covered.append(path)
    return words
