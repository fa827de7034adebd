"""Finds the logs under a path, in any layout, and reads each finished game out of them."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from bot.arena.importing.containers import Broken, Record, records
from bot.arena.importing.spool import LoggedGame, Spool, digest
from bot.arena.importing.summaries import MAX_TURNS, Summary, seat_number, words
from bot.arena.importing.turns import Moment, game_number, is_turn, read_turn
from bot.textfile import read_text_file
from games.core import Refusal, clean_text

DETAILS = "experiment-details.txt"
_OWN_FILES = ("summary.json", "agent-logs.jsonl", "agent-logs-compact.json", "agent-logs.json")
_PACKED = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst", ".7z")
_MOMENT: TypeAdapter[datetime] = TypeAdapter(Moment)
_FOREIGN = "it is neither a game's summary nor a turn"


@dataclass(frozen=True, slots=True)
class Problem:
    place: str
    why: str

    def __str__(self) -> str:
        return f"{self.place}: {clean_text(self.why)[:200]}."


Found = LoggedGame | Problem | None
"""None marks a record put by for later, so that whoever is reading can stop at any time."""


def read_games(path: Path, spool: Spool) -> Iterator[Found]:
    for files in _folders(path):
        if isinstance(files, Problem):
            yield files
            continue
        try:
            experiment = _experiment(files[0].resolve().parent)
        except Refusal as refusal:
            experiment = {}
            yield Problem(_shown(files[0].parent, path), str(refusal).rstrip("."))
        for file in files:
            yield from _File(_shown(file, path), spool, experiment).read(file)
        for game, turns in spool.games():
            if turns > MAX_TURNS:
                yield Problem(
                    game.place, f"only the first {MAX_TURNS:,} of the game's {turns:,} turns are kept"
                )
            unnamed = [number for number, model in game.models().items() if model is None]
            if unnamed and not any(turn.model for turn in game.turns):
                yield Problem(
                    game.place, f"Player {unnamed[0]} has no model, and no agent log beside it says"
                )
            else:
                yield game
        for place, index in spool.leftovers():
            name = "the game" if index is None else f"Game {index}"
            yield Problem(place, f"{name} has turns but no usable summary, so its result is unknown")


def _folders(path: Path) -> Iterator[list[Path] | Problem]:
    """Each folder's files. Naming one of a game's own files brings in the others beside it."""
    if path.is_file():
        if path.suffix.lower() in _PACKED:
            yield Problem(path.name, "it is compressed, so unpack it first")
            return
        names = _OWN_FILES if path.name in _OWN_FILES else [path.name]
        yield [file for name in names if (file := path.with_name(name)).is_file()]
        return
    if not path.is_dir():
        raise Refusal(f"There is no file or folder at {path}.")
    errors: list[OSError] = []
    for folder, inner, listed in os.walk(path, onerror=errors.append):
        inner[:] = _in_order(inner)
        logs = [
            Path(folder, name) for name in _in_order(listed) if name.lower().endswith((".json", ".jsonl"))
        ]
        if files := [file for file in logs if file.is_file()]:
            yield files
    for error in errors:
        yield Problem(_shown(Path(error.filename), path), f"it can't be read: {error.strerror}")


def _in_order(names: list[str]) -> list[str]:
    """With game_2 before game_10, and without hidden ones."""
    shown = (name for name in names if not name.startswith(".") and name != "__MACOSX")
    return sorted(shown, key=lambda name: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name))


def _shown(file: Path, root: Path) -> str:
    return clean_text(str(file.relative_to(root)) if root in file.parents else file.name)


def _experiment(folder: Path) -> dict[str, Any]:
    nearby = [folder, folder.parent] if folder.name.startswith("game_") else [folder]
    if not (file := next((each / DETAILS for each in nearby if (each / DETAILS).is_file()), None)):
        return {}
    text = clean_text(read_text_file(file, max_megabytes=1))
    day = re.search(r"Date: (\d{4}-\d\d-\d\d)", text)
    return {"experiment": digest(text), "date": _moment(day and day[1])}


def _moment(given: object) -> datetime | None:
    with suppress(ValidationError):
        return _MOMENT.validate_python(given)
    return None


@dataclass
class _File:
    name: str
    spool: Spool
    experiment: dict[str, Any]
    envelope: int = 0
    parts: dict[str, Record] = field(default_factory=dict)
    """What has been read of the open SDG Arena object, with the first of its turns."""

    def read(self, file: Path) -> Iterator[Problem | None]:
        known = file.name in _OWN_FILES
        for record in records(file):
            if isinstance(record, Broken):
                yield Problem(self._place(record), record.why)
                continue
            if record.envelope not in (0, self.envelope):
                yield self._close_envelope()
                self.envelope = record.envelope
            for problem in self._take(record):
                if problem and problem.why == _FOREIGN and not known and record.line == 1:
                    yield Problem(self.name, "it isn't an AmongLLMs or SDG Arena log")
                    return
                known = True
                yield problem
        yield self._close_envelope()

    def _take(self, record: Record) -> Iterator[Problem | None]:
        value = record.value
        if record.key in ("summary", "game_id", "uploaded_at"):
            self.parts[record.key] = record
        elif record.envelope and (record.key != "agent_logs" or value is None):
            return
        elif not isinstance(value, dict):
            yield Problem(self._place(record), _FOREIGN)
        elif is_turn(value):
            yield self._add_turn(record, value)
        elif games := _games_in(value):
            for index, summary in games:
                yield self._add_game(record, summary, index=index, **self.experiment)
        else:
            yield Problem(self._place(record), _FOREIGN)

    def _close_envelope(self) -> Problem | None:
        parts, self.parts = self.parts, {}
        values = {key: part.value for key, part in parts.items()}
        if "summary" not in parts:
            if parts and "turn" not in parts:
                return Problem(self._place(next(iter(parts.values()))), "the game's object has no summary")
            return None
        turn, summary = values.get("turn"), values["summary"]
        index, summary = next(iter(_games_in(summary)), (None, summary))
        return self._add_game(
            parts["summary"],
            summary,
            index=game_number(turn.get("game_index")) if index is None and isinstance(turn, dict) else index,
            arena_id=words(values.get("game_id"))[:100] or None,
            date=_moment(values.get("uploaded_at")),
        )

    def _add_turn(self, record: Record, value: dict[str, Any]) -> Problem | None:
        try:
            self.spool.add_turn(self._source(record), self._place(record), read_turn(value))
        except ValidationError as error:
            return self._invalid(record, error)
        if record.envelope:
            self.parts.setdefault("turn", record)
        return None

    def _add_game(self, record: Record, summary: object, **known: Any) -> Problem | None:  # noqa: ANN401
        try:
            game = LoggedGame(
                place=self._place(record),
                source=self._source(record),
                summary=Summary.model_validate(summary),
                digest=digest(json.dumps(summary, sort_keys=True)),
                **known,
            )
        except ValidationError as error:
            return self._invalid(record, error)
        except RecursionError:
            return Problem(self._place(record), "it is nested too deeply")
        self.spool.add_game(game)
        return None

    def _invalid(self, record: Record, error: ValidationError) -> Problem:
        first = error.errors(include_input=False)[0]
        path = ".".join(map(str, first["loc"])).replace("players.", "Player ")
        why = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        why = "it is missing" if first["type"] == "missing" else why
        return Problem(self._place(record), f"{path}: {why}" if path else why)

    def _place(self, record: Record | Broken) -> str:
        return f"{self.name}, line {record.line}"

    def _source(self, record: Record) -> str:
        return f"{self.name}#{record.envelope}" if record.envelope else ""


def _games_in(value: object) -> list[tuple[int | None, object]]:
    """The summaries in a record, each under "Game i", or the record itself if it is a bare one."""
    if not isinstance(value, dict):
        return []
    if any(seat_number(key) is not None for key in value):
        return [(None, value)]
    return [(game_number(key), summary) for key, summary in value.items() if key.startswith("Game ")]
