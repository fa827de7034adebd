"""Loads the submission and runs the calls that the arena sends. The arena trusts nothing done here."""

import asyncio
import inspect
import io
import os
import random
import reprlib
import shutil
import sys
import tempfile
import traceback
from importlib import import_module
from numbers import Integral
from pathlib import Path
from typing import Any

from . import agent, data, imports, nlp
from .budget import Budget
from .line import Line

_LONGEST_TEXT = 4000
_LARGEST_COPY = 256_000


class _Printed(io.RawIOBase):
    """Keeps the start of what the agent prints during a call."""

    kept = b""

    def writable(self) -> bool:
        return True

    def write(self, chunk: Any) -> int:  # noqa: ANN401
        self.kept += bytes(chunk[: _LONGEST_TEXT - len(self.kept)])
        return len(chunk)

    def take(self) -> str:
        kept, self.kept = self.kept, b""
        return kept.decode(errors="replace")


class Seat:
    def __init__(self, submission: str, read_only: bool) -> None:
        self._submission, self._read_only = submission, read_only
        self._home = Path(tempfile.gettempdir(), "submission")
        self._loop = asyncio.new_event_loop()
        self._agent: agent.Agent | None = None

    def serve(self, line: Line) -> None:
        nlp.NLPProxy.line, printed, this_round = line, _Printed(), 0
        sys.stdout = sys.stderr = io.TextIOWrapper(printed, "utf-8", "replace", write_through=True)
        call = line.receive()
        while True:
            if call["round"] != this_round:
                nlp.NLPProxy.budget, this_round = Budget(), call["round"]
            try:
                result = {"kind": "returned", "value": self._run(call["method"], call["arguments"])}
            except BaseException as error:
                result = {"kind": "raised", **self._explain(error)}
            call = line.exchange(**result, printed=printed.take())

    def _run(self, method: str, arguments: list[Any]) -> object:
        # The agent's own `asyncio.run` leaves the thread with no loop.
        asyncio.set_event_loop(self._loop)
        if method == "import":
            return self._import(*arguments)
        if method == "__init__":
            team, place, players, rounds = arguments
            location = data.Location(place) if place else None
            self._agent = agent.AGENT_REGISTRY[team](location, players, rounds, nlp=nlp.NLPProxy())
            return None
        value = getattr(self._agent, method)(*arguments)
        if inspect.isawaitable(value):
            value = self._loop.run_until_complete(value)
        if isinstance(value, tuple | list) and len(value) == 2:
            return [_plain(each) for each in value]
        return _plain(value)

    def _import(self, seed: int) -> list[str]:
        # It works in a copy, so that it may write beside its code, and no other seat sees that.
        shutil.copytree(self._submission, self._home, copy_function=self._place)
        os.chdir(self._home)
        # Forks would otherwise all draw the same numbers, and a restarted seat different ones.
        random.seed(seed)
        if "numpy" in sys.modules:
            import_module("numpy.random").seed(seed)
        imports.import_submission(self._home)
        return list(agent.AGENT_REGISTRY)

    def _place(self, source: str, target: str) -> None:
        if self._read_only and not source.endswith(".py") and Path(source).stat().st_size > _LARGEST_COPY:
            Path(target).symlink_to(source)
        else:
            shutil.copyfile(source, target)

    def _explain(self, error: BaseException) -> dict[str, str]:
        home = f"{self._home}{os.sep}"
        frames = [
            each for each in traceback.extract_tb(error.__traceback__) if each.filename.startswith(home)
        ]
        last = traceback.format_exception_only(error)
        where = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
        said = imports.explain(error, self._home)[:300]
        problem = f"{type(error).__name__}: {said}".removesuffix(": ") + where
        trace = "".join([*traceback.format_list(frames[-20:]), *last])
        return {"problem": problem.replace(home, ""), "trace": trace.replace(home, "")[:_LONGEST_TEXT]}


def _plain(value: object) -> object:
    """A returned value as JSON. Numpy's integers and strings count as Python's."""
    if isinstance(value, data.Location):
        return {"location": value.value}
    if isinstance(value, str):
        return value[:_LONGEST_TEXT]
    if isinstance(value, Integral) and not isinstance(value, bool) and abs(int(value)) < 10**9:
        return int(value)
    if inspect.iscoroutine(value):
        value.close()
        return {"other": f"a call of {value.__name__} that lacks its await"}
    return None if value is None else {"other": reprlib.repr(value)}
