"""Runs the real `bluffhouse` command on a scratch folder, and reads what it used. For Linux."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

Process = subprocess.Popen[bytes]


def start(
    folder: Path, *words: object, settings: Mapping[str, str] = {}, errors: int | None = None
) -> Process:
    """Its data is in `folder/data`, and it sees none of this shell's settings."""
    known = {"DATA_DIR": str(folder / "data"), "PYTHONPATH": str(Path.cwd()), "PATH": os.environ["PATH"]}
    line = [sys.executable, "-m", "bot", *map(str, words)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": errors}
    return subprocess.Popen(line, cwd=folder, env={**known, **settings}, **pipes)


def run(folder: Path, *words: object, settings: Mapping[str, str] = {}) -> bytes:
    with start(folder, *words, settings=settings, errors=subprocess.PIPE) as process:
        output, errors = process.communicate()
    assert not process.returncode, errors.decode()
    return output


def cpu_seconds(process: Process) -> float:
    """Wait for its end."""
    usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime


def cpu_so_far(pid: int) -> float:
    """Seconds, over all the threads of a process that is running."""
    fields = Path(f"/proc/{pid}/stat").read_text(encoding="utf-8").rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int, *, peak: bool = False) -> float:
    """Resident now, or the most so far. 0 once it has ended."""
    name = "VmHWM" if peak else "VmRSS"
    found = re.search(rf"{name}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text(encoding="utf-8"))
    return int(found[1]) / 1024 if found else 0
