"""Each match's steps, from which it resumes, and its events, from which it is read."""

import json
from collections.abc import Callable, Sequence

from pydantic import TypeAdapter

from games.core import Event, Step
from storage.database import Tx

_STEP: TypeAdapter[Step] = TypeAdapter(Step)


def add_steps(tx: Tx, match: int, first: int, new: Sequence[Step]) -> None:
    rows = [(match, position, step.model_dump_json()) for position, step in enumerate(new, first)]
    tx.executemany("INSERT INTO steps VALUES (?, ?, ?)", rows)


def add_events(tx: Tx, match: int, first: int, new: Sequence[Event]) -> None:
    rows = [
        (match, position, event.chapter, event.model_dump_json()) for position, event in enumerate(new, first)
    ]
    tx.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows)


def reword(tx: Tx, match: int, change: Callable[[list[Event]], list[Event]]) -> None:
    """Pass the events that have speech through a function, and store the speech that it changes."""
    sql = "SELECT position, event FROM events WHERE match = ? AND json_extract(event, '$.speech') != ''"
    rows = tx.execute(f"{sql} ORDER BY position", [match]).fetchall()
    spoken = [Event.model_validate_json(event) for _, event in rows]
    changed = [
        (new.model_dump_json(), match, position)
        for (position, _), old, new in zip(rows, spoken, change(spoken), strict=True)
        if new.speech != old.speech
    ]
    tx.executemany("UPDATE events SET event = ? WHERE match = ? AND position = ?", changed)


def drop_steps(tx: Tx, match: int) -> None:
    tx.execute("DELETE FROM steps WHERE match = ?", [match])


def steps(tx: Tx, match: int) -> list[Step]:
    rows = tx.execute("SELECT step FROM steps WHERE match = ? ORDER BY position", [match])
    return [_STEP.validate_json(step) for (step,) in rows]


def events(tx: Tx, match: int, first: int = 0, most: int = -1) -> list[Event]:
    sql = "SELECT event FROM events WHERE match = ? AND position >= ? ORDER BY position LIMIT ?"
    return [Event.model_validate_json(event) for (event,) in tx.execute(sql, [match, first, most])]


def events_at(tx: Tx, match: int, positions: Sequence[int]) -> list[Event]:
    rows = tx.execute(
        "SELECT event FROM events WHERE match = ? AND position IN (SELECT value FROM json_each(?)) "
        "ORDER BY position",
        [match, json.dumps(positions)],
    )
    return [Event.model_validate_json(event) for (event,) in rows]
