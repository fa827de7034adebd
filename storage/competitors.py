"""Everyone and everything that can hold a seat and a rating."""

import json
import secrets
from collections.abc import Iterable
from enum import StrEnum

from pydantic import BaseModel, JsonValue

from storage.database import Tx
from storage.rows import insert, update

NOWHERE = "forgotten"
"""The server of people who were forgotten. Nobody looks from there, so they are on no board."""


class Kind(StrEnum):
    MODEL = "model"
    HOUSE = "house"
    AGENT = "agent"
    PERSON = "person"


class Availability(StrEnum):
    ACTIVE = "active"
    DISABLED = "disabled"
    REMOVED = "removed"
    IMPORT_ONLY = "import-only"
    """Known from imported logs alone, so it has no spec and can't play."""


class Competitor(BaseModel, frozen=True):
    id: str
    kind: Kind
    name: str
    status: Availability = Availability.ACTIVE
    vendor: str | None = None
    colour: str | None = None
    spec: dict[str, JsonValue] = {}
    """How to make its player: a model's request settings, a house player's strength, or an agent's copy."""
    server: str | None = None
    member: str | None = None
    """For a person: the only link between their opaque id and who they are."""

    @property
    def is_forgotten(self) -> bool:
        return self.server == NOWHERE


def forgotten(person_id: str) -> Competitor:
    """What stays of a person, so that the games that they played in still rate the others."""
    return Competitor(
        id=person_id, kind=Kind.PERSON, name="Forgotten member", status=Availability.REMOVED, server=NOWHERE
    )


def save(tx: Tx, competitor: Competitor) -> None:
    row = competitor.model_dump(mode="json")
    if find(tx, competitor.id):
        update(tx, "competitors", {"id": competitor.id}, row)
    else:
        insert(tx, "competitors", row)


def find(tx: Tx, competitor_id: str) -> Competitor | None:
    return by_id(tx, [competitor_id]).get(competitor_id)


def by_id(tx: Tx, ids: Iterable[str]) -> dict[str, Competitor]:
    rows = tx.execute(
        "SELECT * FROM competitors WHERE id IN (SELECT value FROM json_each(?))", [json.dumps([*ids])]
    )
    return {row["id"]: Competitor(**row) for row in rows}


def machines(tx: Tx) -> list[Competitor]:
    """Every competitor that is not a person, in the order added."""
    rows = tx.execute("SELECT * FROM competitors WHERE server IS NULL AND kind != 'person' ORDER BY rowid")
    return [Competitor(**row) for row in rows]


def everyone(tx: Tx) -> list[Competitor]:
    return [Competitor(**row) for row in tx.execute("SELECT * FROM competitors ORDER BY rowid")]


def find_person(tx: Tx, server: str, member: str) -> Competitor | None:
    row = tx.execute("SELECT * FROM competitors WHERE server = ? AND member = ?", [server, member]).fetchone()
    return Competitor(**row) if row else None


def people_of(tx: Tx, member: str) -> list[Competitor]:
    """The member's competitor in each server."""
    return [Competitor(**row) for row in tx.execute("SELECT * FROM competitors WHERE member = ?", [member])]


def enrol_person(tx: Tx, server: str, member: str, name: str) -> Competitor:
    """The member's competitor in this server, made on first use and kept under their latest name."""
    known = find_person(tx, server, member)
    opaque_id = known.id if known else f"person-{secrets.token_hex(6)}"
    person = Competitor(id=opaque_id, kind=Kind.PERSON, name=name, server=server, member=member)
    save(tx, person)
    return person
