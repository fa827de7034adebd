"""The import itself: reads on a thread of its own, and stores in batches too small to hold up live games."""

import asyncio
import re
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import cast

from pydantic import BaseModel

from bot.arena import results
from bot.arena.arena import Arena
from bot.arena.importing.conversion import HUMAN, Converted, convert
from bot.arena.importing.folders import Problem, read_games
from bot.arena.importing.spool import LoggedGame, Spool
from games.among_us.game import AmongUs
from games.among_us.ship import Ship
from games.core import Refusal
from storage import competitors, history, imports, matches, seasons
from storage.competitors import Availability, Competitor, Kind
from storage.database import Tx

SEASON, PREFIX = "imported", "import"
MOST_PROBLEMS = 1000
BATCH_GAMES, BATCH_EVENTS, _BATCH_SECONDS = 25, 1000, 0.2


class ImportRequest(BaseModel, frozen=True):
    path: Path
    season: str = SEASON
    prefix: str = PREFIX
    """How the new games' ids begin. It has no part in telling whether a game is already here."""
    game_index: int | None = None
    skip_ratings: bool = False
    dry_run: bool = False


class ImportReport(BaseModel):
    season: str
    dry_run: bool
    imported: int = 0
    rated: int = 0
    already_there: int = 0
    wins: dict[str, int] = {}
    """Of the games imported, by role."""
    new_models: list[str] = []
    last_id: str | None = None
    problem_count: int = 0
    problems: list[str] = []
    """The first thousand, each with its file and line."""

    def note(self, problem: Problem) -> None:
        self.problem_count += 1
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(str(problem))


async def import_logs(
    arena: Arena, request: ImportRequest, progress: Callable[[ImportReport], None] = lambda _: None
) -> ImportReport:
    """Add every finished game under the path that isn't here yet. Stopping it keeps the games so far."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}", request.prefix):
        raise Refusal("A prefix is up to 40 letters, digits, dashes and underscores, as in exp-1.")
    report = ImportReport(season=request.season, dry_run=request.dry_run)
    batches = _batches(request, cast(AmongUs, arena.game(AmongUs.key)).ship, report)
    reader, loop = ThreadPoolExecutor(1, "import"), asyncio.get_running_loop()
    try:
        while (batch := await loop.run_in_executor(reader, next, batches, None)) is not None:
            if batch:
                await arena.db.write(partial(_store, request, batch, report))
            progress(report)
    finally:
        reader.submit(batches.close)
        reader.shutdown(wait=False)
    if not report.imported and not report.already_there:
        wanted = "finished game" if request.game_index is None else f"finished Game {request.game_index}"
        hint = "Name an AmongLLMs experiment folder, its summary.json, or SDG Arena log objects."
        raise Refusal(f"Found no {wanted} in {request.path}. {next(iter(report.problems), hint)}")
    return report


def _batches(request: ImportRequest, ship: Ship, report: ImportReport) -> Generator[list[Converted]]:
    batch: list[Converted] = []
    with closing(Spool()) as spool:
        due = time.monotonic() + _BATCH_SECONDS
        for game in _wanted(request, ship, report, spool):
            if game:
                batch.append(game)
            full = len(batch) >= BATCH_GAMES or sum(len(each.events) for each in batch) >= BATCH_EVENTS
            if full or time.monotonic() > due:
                yield batch
                batch, due = [], time.monotonic() + _BATCH_SECONDS
    yield batch


def _wanted(
    request: ImportRequest, ship: Ship, report: ImportReport, spool: Spool
) -> Iterator[Converted | None]:
    prefix = request.prefix.rstrip("-_")
    for found in read_games(request.path, spool):
        game = None
        if isinstance(found, Problem):
            report.note(found)
        elif isinstance(found, LoggedGame) and request.game_index in (None, found.index):
            game = convert(
                found, ship, prefix=prefix, season=request.season, skip_ratings=request.skip_ratings
            )
            # A dry run stores nothing, so only this tells it of a second copy.
            if not spool.is_new(game.record.id):
                report.already_there += 1
                game = None
        yield game


def _store(request: ImportRequest, batch: list[Converted], report: ImportReport, tx: Tx) -> None:
    tx.execute("SAVEPOINT rehearsal")
    for game in batch:
        if imports.recognise(tx, game.origin, game.events):
            report.already_there += 1
        elif _enrol(tx, game, report):
            record = game.record
            record.season = report.season = seasons.ensure(tx, record.season)
            results.rate(tx, record)
            matches.add(tx, record)
            history.add_events(tx, record.number, 0, game.events)
            report.imported += 1
            report.rated += record.rated
            report.wins[str(record.winner)] = report.wins.get(str(record.winner), 0) + 1
            report.last_id = record.id
    if request.dry_run:
        tx.execute("ROLLBACK TO rehearsal")


def _enrol(tx: Tx, game: Converted, report: ImportReport) -> bool:
    """Add the game's unknown models, unless it names one of ours that is not a model."""
    ids = dict.fromkeys(seat.competitor for seat in game.record.seats)
    known = competitors.by_id(tx, ids)
    if other := next((each for each in known.values() if each.kind != Kind.MODEL), None):
        report.note(Problem(game.place, f"its model {other.id} has the id of a player here that is no model"))
        return False
    for model in (each for each in ids if each not in known):
        vendor, slash, _ = model.partition("/")
        newcomer = Competitor(
            id=model,
            kind=Kind.MODEL,
            name="Humans (imported)" if model == HUMAN else model,
            status=Availability.IMPORT_ONLY,
            vendor=vendor if slash and model != HUMAN else None,
        )
        competitors.save(tx, newcomer)
        if model not in report.new_models:
            report.new_models.append(model)
    return True
