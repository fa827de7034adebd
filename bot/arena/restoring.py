"""Rebuilds games and ratings from the archive, into an empty database."""

import asyncio
import sqlite3
import zlib
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from pydantic import ValidationError

from bot.arena import blanking, recalculation
from bot.arena.archived import ArchivedGame, Roster
from bot.arena.archiving import Store, open_store, sole_writer
from bot.arena.arena import Arena
from games.core import Refusal, clean_text
from storage import archive, competitors, history, matches, results, seasons
from storage.database import Tx


@dataclass
class RestoreReport:
    restored: int = 0
    problems: list[str] = field(default_factory=list)


async def restore(arena: Arena) -> RestoreReport:
    """All or nothing: the bucket is read to a temporary file first, and stored in one transaction."""
    report = RestoreReport()
    async with open_store(arena.settings) as store, sole_writer(arena):
        await arena.db.read(_require_empty)
        with closing(sqlite3.connect("", check_same_thread=False)) as spool:
            forgotten = await _download(store, spool, report)
            roster = _read_roster(await store.call(store.bucket.get, archive.ROSTER), report)
            await arena.db.write(partial(_rebuild, arena, store, spool, roster, forgotten, report))
    await recalculation.recalculate(arena)
    return report


def _require_empty(tx: Tx) -> None:
    if matches.newest_number(tx):
        raise Refusal("This database already has games. To restore, point DATA_DIR at an empty folder.")


async def _download(store: Store, spool: sqlite3.Connection, report: RestoreReport) -> set[str]:
    """Fill the spool, and give the people whom any game calls forgotten."""
    forgotten = set[str]()
    spool.execute("CREATE TABLE games (id TEXT PRIMARY KEY, number, result_order, finished, body)")
    pages = store.bucket.pages(archive.GAMES)
    while (page := await store.call(next, pages, None)) is not None:
        keys = [key for key in page if key.endswith(".json")]
        for start in range(0, len(keys), store.width):
            some = keys[start : start + store.width]
            bodies = await asyncio.gather(*(store.call(store.bucket.get, key) for key in some))
            for key, body in zip(some, bodies, strict=True):
                try:
                    game = ArchivedGame.model_validate_json(body)
                except ValidationError as error:
                    report.problems.append(_unreadable(key, error))
                    continue
                forgotten |= {each.id for each in game.competitors if each.is_forgotten}
                row = [
                    game.id,
                    game.number,
                    game.result_order,
                    game.finished_at.timestamp(),
                    zlib.compress(body, 1),
                ]
                if not spool.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?, ?)", row).rowcount:
                    report.problems.append(
                        f"{clean_text(key)} was left out: it is a second copy of {game.id}."
                    )
    if not spool.execute("SELECT 1 FROM games").fetchone():
        raise Refusal(
            f"The bucket {store.bucket.name} has no games to restore. {''.join(report.problems[:1])}"
        )
    return forgotten


def _read_roster(body: bytes, report: RestoreReport) -> Roster | None:
    try:
        return Roster.model_validate_json(body)
    except ValidationError:
        report.problems.append(
            f"{archive.ROSTER} can't be read, so names are as in the games, and season 1 is current."
        )
        return None


def _unreadable(key: str, error: ValidationError) -> str:
    faults = {".".join(map(str, each["loc"])): each["msg"] for each in error.errors(include_input=False)}
    where, why = next(iter(faults.items()))
    if "format" in faults:
        why = "it isn't a Bluffhouse game. For an SDG Arena object, use `bluffhouse import`"
    elif "version" in faults:
        why = "it is from a newer Bluffhouse, so upgrade"
    elif where:
        why = f"{where}: {why}"
    return clean_text(f"{key} was left out: {why}.")


def _rebuild(
    arena: Arena,
    store: Store,
    spool: sqlite3.Connection,
    roster: Roster | None,
    forgotten: set[str],
    report: RestoreReport,
    tx: Tx,
) -> None:
    _require_empty(tx)
    if roster:
        for name in [*roster.seasons, roster.current_season]:
            seasons.ensure(tx, name)
        seasons.make_current(tx, roster.current_season)
        for competitor in roster.competitors:
            competitors.save(tx, competitor)
        forgotten = forgotten | {each.id for each in roster.competitors if each.is_forgotten}
    # The bucket may have taken only part of a forgetting. Any one object that tells of it is enough.
    behind: list[int | None] = [None] * bool(forgotten)
    for person in forgotten:
        competitors.save(tx, competitors.forgotten(person))
    last = spool.execute("SELECT max(result_order) FROM games").fetchone()[0]
    moved = []
    rows = spool.execute(
        "SELECT rowid, row_number() OVER (PARTITION BY result_order ORDER BY finished) > 1 FROM games "
        "ORDER BY number, finished"
    )
    for rowid, displaced in rows:
        (body,) = spool.execute("SELECT body FROM games WHERE rowid = ?", [rowid]).fetchone()
        game = ArchivedGame.model_validate_json(zlib.decompress(body))
        if displaced:
            game.result_order = last = last + 1
            moved.append(game.id)
        listed = {each.id for each in game.competitors if not each.is_forgotten}
        if unblanked := {seat.name for seat in game.seats if seat.competitor in forgotten & listed}:
            game.events, game.steps = blanking.blank(game.events, unblanked), []
        number = _add(tx, game)
        behind += [number] * bool(unblanked)
        report.restored += 1
    if moved:
        report.problems.append(
            f"{len(moved)} of the games, such as {moved[0]}, share a place in the order of results with "
            "another, and were rated last. Two databases may have used this bucket."
        )
    archive.in_step_with(tx, store.bucket.address)
    for each in behind:
        archive.queue(tx, each)
    for board in results.boards(tx):
        results.mark_stale(tx, board, arena.owners.me)


def _add(tx: Tx, game: ArchivedGame) -> int:
    record = game.record()
    record.season = seasons.ensure(tx, record.season)
    known = competitors.by_id(tx, [each.id for each in game.competitors])
    for competitor in game.competitors:
        if competitor.id not in known:
            competitors.save(tx, competitor)
    matches.add(tx, record)
    history.add_events(tx, record.number, 0, game.events)
    history.add_steps(tx, record.number, 0, game.steps)
    return record.number
