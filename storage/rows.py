"""Turns typed records into rows."""

import json
from collections.abc import Mapping

from storage.database import Tx


def _stored(value: object) -> object:
    return json.dumps(value, separators=(",", ":")) if isinstance(value, dict | list) else value


def insert(tx: Tx, table: str, row: Mapping[str, object], *, replace: bool = False) -> int:
    """Add a row and give its rowid. Table and column names come from our code, never from input."""
    verb = "REPLACE" if replace else "INSERT"
    sql = f"{verb} INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    return tx.execute(sql, [_stored(value) for value in row.values()]).lastrowid or 0


def update(tx: Tx, table: str, key: Mapping[str, object], changes: Mapping[str, object]) -> None:
    columns = ", ".join(f"{column} = ?" for column in changes)
    where = " AND ".join(f"{column} = ?" for column in key)
    tx.execute(
        f"UPDATE {table} SET {columns} WHERE {where}", [*map(_stored, changes.values()), *key.values()]
    )
