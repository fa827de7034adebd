"""Knows an imported game again, from the origin that its setup holds."""

from collections.abc import Sequence

from pydantic import BaseModel

from games.core import Event
from storage import history
from storage.database import Tx

IMPORTED_RULES = 0
"""The rules version of a match that was played by another engine."""
TURNS = "turns"
"""The mark of a game that came with its turns."""


class Origin(BaseModel, frozen=True):
    summary: str
    """A digest of the game's summary."""
    marks: dict[str, list[str]]
    """Whatever else the log says of which game this is."""

    def differs_from(self, other: "Origin") -> bool:
        """A mark that only one of them has tells nothing, since a copy may lack a file."""
        shared = self.marks.keys() & other.marks.keys()
        return any({*self.marks[name]}.isdisjoint(other.marks[name]) for name in shared)


def recognise(tx: Tx, origin: Origin, events: Sequence[Event]) -> bool:
    """Whether the game is here. If so it gains any marks that it lacked, and its turns if it had none."""
    rows = tx.execute(
        "SELECT number, json_extract(setup, '$.options.origin') FROM matches "
        f"WHERE rules_version = {IMPORTED_RULES} AND json_extract(setup, '$.options.origin.summary') = ?",
        [origin.summary],
    )
    for number, stored in rows.fetchall():
        known = Origin.model_validate_json(stored)
        if known.differs_from(origin):
            continue
        gained = origin.marks.keys() - known.marks.keys()
        if TURNS in gained:
            tx.execute("DELETE FROM events WHERE match = ?", [number])
            history.add_events(tx, number, 0, events)
        if gained:
            fuller = Origin(summary=origin.summary, marks=origin.marks | known.marks)
            sql = "UPDATE matches SET setup = json_set(setup, '$.options.origin', json(?)) WHERE number = ?"
            tx.execute(sql, [fuller.model_dump_json(), number])
        return True
    return False
