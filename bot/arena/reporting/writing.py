"""Writes a report. The database is read in small pieces, and the work is done off the event loop."""

import asyncio
import platform
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel

from bot.arena import boards, competition, records, tournaments
from bot.arena.arena import Arena
from bot.arena.competition import Results
from bot.arena.records import Result
from bot.arena.reporting import folder
from bot.arena.reporting.page import report_page
from bot.arena.reporting.tables import Stored, Tables
from bot.arena.reporting.tally import Ranking, Summary, Tally
from games.core import Refusal
from storage import calls, history, seasons, selection
from storage import tournaments as stored_tournaments
from storage.database import Tx
from storage.selection import Census, Selection
from storage.tournaments import Plan

MATCHES_A_PIECE = 10
_LIBRARIES = ("bluffhouse", "numpy", "openai", "openskill", "pydantic")


class Manifest(BaseModel, frozen=True):
    generator: str = folder.GENERATOR
    created_at: datetime
    season: str
    tournament: str | None
    plan: Plan | None
    versions: dict[str, str]
    boards: list[Summary]
    files: dict[str, str] = {}
    """Each other file's SHA-256."""


async def write_report(
    arena: Arena,
    out: Path,
    *,
    game: str | None = None,
    season: str | None = None,
    tournament: str | None = None,
    also: Callable[[Path], Awaitable[None]] | None = None,
) -> Manifest:
    """Report on a tournament, or else on a season: the current one unless named. With no game, on each.

    `also` writes the caller's own files in the folder that it is given, and they become part of the report.
    """
    plan = contest = None
    if tournament is not None:
        found = (await tournaments.progress(arena, tournament)).tournament
        tournament, plan = found.id, found.plan
        if game not in (None, plan.game) or season not in (None, plan.season):
            raise Refusal(f"Tournament {tournament} is {plan.game}, in season {plan.season}. Name it alone.")
        game, season = plan.game, plan.season
        contest = await competition.results(arena, found) if plan.competition else None
    chosen = await arena.db.scan(lambda tx: _choose(arena, tx, game, season, tournament))
    await asyncio.to_thread(folder.check_folder, out)
    with folder.staging(out) as staged:
        with ExitStack() as closing:
            tables = Tables(staged, closing)
            rankings = [await _write_game(arena, tables, *each) for each in chosen.items()]
        if also:
            await also(staged)
        manifest = Manifest(
            created_at=datetime.now(UTC),
            season=next(iter(chosen)).season,
            tournament=tournament,
            plan=plan,
            versions={"python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}},
            boards=[ranking.summary for ranking in rankings],
        )
        return await asyncio.to_thread(_finish, manifest, rankings, contest, staged, out)


def _choose(
    arena: Arena, tx: Tx, game: str | None, season: str | None, tournament: str | None
) -> dict[Selection, Census]:
    name = boards.season_named(tx, season)
    wanted = [Selection(name, key, tournament) for key in ([arena.game(game).key] if game else arena.games)]
    if chosen := {each: census for each in wanted if (census := selection.census(tx, each)).games}:
        return chosen
    others = [other for other, games in seasons.sizes(tx).items() if games and other != name]
    hint = (
        f"Seasons with games: {', '.join(others[-8:])}." if others and not tournament else "Play some first."
    )
    where = f"Tournament {tournament}" if tournament else f"Season {name}"
    raise Refusal(f"{where} has no {f'{game} ' if game else ''}games to report. {hint}")


async def _write_game(arena: Arena, tables: Tables, chosen: Selection, census: Census) -> Ranking:
    seatings = {each.id: each.plan.seating.value for each in await arena.db.scan(stored_tournaments.every)}
    tally, after = Tally(arena.game(chosen.game), chosen.season, census, seatings), 0
    while piece := await arena.db.scan(partial(_piece, chosen, after, census.last_result)):
        await asyncio.to_thread(tables.add_matches, tally, piece)
        after = piece[-1].result.record.result_order or census.last_result
    return await asyncio.to_thread(tables.close_game, tally, arena.providers.providers)


def _piece(chosen: Selection, after: int, up_to: int, tx: Tx) -> list[Stored]:
    return [
        Stored(
            Result(record, records.holders_of(tx, record)),
            history.steps(tx, record.number),
            history.events(tx, record.number),
            calls.served(tx, record.id),
        )
        for record in selection.results(tx, chosen, after, up_to, MATCHES_A_PIECE)
    ]


def _finish(
    manifest: Manifest, rankings: Sequence[Ranking], contest: Results | None, staged: Path, out: Path
) -> Manifest:
    page = report_page(
        rankings, contest, manifest.season, manifest.tournament, manifest.created_at, manifest.versions
    )
    (staged / "index.html").write_text(page, encoding="utf-8")
    manifest = manifest.model_copy(update={"files": folder.digests(staged)})
    (staged / folder.MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
    folder.publish(staged, out, manifest.files)
    return manifest
