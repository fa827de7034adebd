"""A competition's reports as files: CSV tables, the chart of points, and each conversation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, fields
from pathlib import Path

from bot.arena.arena import Arena
from bot.arena.competition import Results, Standing
from bot.pictures.points import EMBLEMS, Team, points_chart
from bot.spreadsheet import Cell, write_csv
from games.core import Event, Refusal, visible
from storage import history
from storage.database import Tx
from storage.matches import MatchRecord

NAMES = ("standings.csv", "endings.csv", "lengths.csv", "points.csv", "points.png")
_CONVERSATION = ("round", "kind", "seat", "team", "role", "narration", "speech")


def prepare(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"Can't make the folder {folder}: {error.strerror}.") from None


async def write(arena: Arena, results: Results, folder: Path) -> None:
    await arena.db.scan(lambda tx: _write(tx, results, folder))


def _write(tx: Tx, results: Results, folder: Path) -> None:
    prepare(folder / "conversations")
    teams = {each.id: each.team for each in results.standings}
    lines = [Team(team, results.totals(competitor)) for competitor, team in teams.items()]
    write_csv(folder / "standings.csv", [f.name for f in fields(Standing)], map(astuple, results.standings))
    write_csv(folder / "endings.csv", ("ending", "games"), results.endings())
    write_csv(folder / "lengths.csv", ("rounds", "games"), results.lengths())
    write_csv(
        folder / "points.csv",
        ("game", *teams.values()),
        zip([record.id for record in results.records], *(line.totals for line in lines), strict=True),
    )
    for record in results.records:
        rows = _conversation(record, history.events(tx, record.number), teams)
        write_csv(folder / "conversations" / f"{record.id}.csv", _CONVERSATION, rows)
    if lines:
        subtitle = "Points so far" + (f", for the best {len(EMBLEMS)}" if len(lines) > len(EMBLEMS) else "")
        chart = points_chart("Spyfall competition", lines[: len(EMBLEMS)], subtitle)
        (folder / chart.name).write_bytes(chart.data)


def _conversation(
    record: MatchRecord, events: Sequence[Event], teams: Mapping[str, str]
) -> Iterator[list[Cell]]:
    for event in visible(events, None):
        seat = record.seat(event.speaker) if event.speaker else None
        who = [seat.name, teams[seat.competitor], seat.role] if seat else ["", "", ""]
        yield [event.chapter, event.kind, *who, event.text, event.speech]
