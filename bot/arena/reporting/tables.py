"""A report's CSV and JSONL files, written a match at a time."""

import gzip
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pydantic_core import to_json

from bot.arena import records
from bot.arena.boards import Board, Standing
from bot.arena.records import Result
from bot.arena.reporting import prompts
from bot.arena.reporting.folder import FILES
from bot.arena.reporting.tally import Ranking, Tally
from bot.providers.provider import Provider
from bot.providers.spec import ModelSpec
from bot.spreadsheet import ENCODING, Cell, row_writer
from games.core import Cause, Event, Step
from storage.competitors import Kind
from storage.imports import IMPORTED_RULES
from storage.matches import MatchRecord, SeatRecord

_TALLIES = ("decisions", *(cause.value for cause in Cause), "calls", "tokens", "unpriced_tokens", "usd")
COLUMNS = {
    "leaderboard.csv": "game method rank best_rank worst_rank id name kind rating low high mu sigma "
    "games wins provisional usd_a_game invalid_share hiding_mu hiding_sigma hiding_games hiding_wins "
    "seeking_mu seeking_sigma seeking_games seeking_wins",
    "games.csv": "id game variant season tournament result_order status rated left_out winner ending seed "
    "rules_version prompts started_at finished_at",
    "results.csv": f"id game variant left_out seat role competitor won stand_in {' '.join(_TALLIES)}",
    "served.csv": "game competitor requested served calls games",
    "left-out.csv": "id game cause reason",
}


@dataclass(frozen=True, slots=True)
class Stored:
    """All that the database holds of one match."""

    result: Result
    steps: list[Step]
    events: list[Event]
    served: dict[tuple[str, str | None], int]


class Tables:
    def __init__(self, folder: Path, closing: ExitStack) -> None:
        self._lines: dict[str, IO[bytes] | gzip.GzipFile] = {}
        self._rows: dict[str, Callable[[Sequence[Cell]], None]] = {}
        for name in FILES:
            path = folder / name
            if name in COLUMNS:
                self._rows[name] = row_writer(
                    closing.enter_context(path.open("w", encoding=ENCODING, newline=""))
                )
                self._rows[name](COLUMNS[name].split())
            elif path.suffix == ".jsonl":
                self._lines[name] = closing.enter_context(path.open("wb"))
            elif path.suffix == ".gz":
                self._lines[name] = closing.enter_context(gzip.GzipFile(path, "wb", compresslevel=6, mtime=0))
        self._calls: Counter[tuple[str, str | None]] = Counter()
        self._games: Counter[tuple[str, str | None]] = Counter()

    def add_matches(self, tally: Tally, found: Iterable[Stored]) -> None:
        for each in found:
            self._add_match(tally, each)

    def close_game(self, tally: Tally, providers: Mapping[str, Provider]) -> Ranking:
        ranking, key = tally.ranking(), tally.game.key
        for board in ranking.boards:
            for standing in board.standings:
                self._line(
                    "leaderboard.jsonl", {"game": key, "method": board.method, **standing.model_dump()}
                )
                self._row("leaderboard.csv", _standing(board, standing))
        specs = {
            each.id: ModelSpec.model_validate(each.spec)
            for each in tally.competitors.values()
            if each.kind == Kind.MODEL and each.spec
        }
        self._line("prompts.jsonl", prompts.template(tally.game, specs, providers))
        for pair in sorted(self._calls, key=str):
            requested = specs[pair[0]].name if pair[0] in specs else None
            self._rows["served.csv"]([key, pair[0], requested, pair[1], self._calls[pair], self._games[pair]])
        for each in tally.competitors.values():
            about = each.model_dump(include={"id", "kind", "name", "vendor", "status"})
            self._line("competitors.jsonl", {"game": key, **about, "settings": each.spec})
        self._calls.clear()
        self._games.clear()
        return ranking

    def _add_match(self, tally: Tally, stored: Stored) -> None:
        result, record = stored.result, stored.result.record
        rebuilt, asked = prompts.rebuild(tally.game, result, stored.steps, stored.events)
        cause = tally.add(record, result.holders, rebuilt)
        document = records.document(result, stored.events)
        self._line("transcripts.jsonl", document)
        del document["events"]
        self._line("results.jsonl", {**document, "left_out": cause, "prompts": rebuilt})
        about = {**document, "left_out": cause, "prompts": rebuilt, "seed": _seed(record)}
        self._row("games.csv", about)
        for seat in record.seats:
            self._row("results.csv", {**about, **_seat(seat)})
        if cause:
            self._row("left-out.csv", {**about, "cause": cause})
        for each in asked:
            line = {
                "id": record.id,
                "seat": each.seat,
                "competitor": result.holders[each.seat].id,
                "decision": each.decision,
                "exact": rebuilt == prompts.Rebuilt.EXACT,
                "user_message": each.user_message,
                "answer": each.answer,
            }
            self._line("decisions.jsonl.gz", line)
        self._calls.update(stored.served)
        self._games.update(stored.served.keys())

    def _line(self, name: str, value: object) -> None:
        self._lines[name].write(to_json(value) + b"\n")

    def _row(self, name: str, values: Mapping[str, object]) -> None:
        self._rows[name]([_cell(values[column]) for column in COLUMNS[name].split()])


def _cell(value: object) -> Cell:
    if isinstance(value, bool):
        return int(value)
    return value if value is None or isinstance(value, int | float) else str(value)


def _seed(record: MatchRecord) -> str | None:
    """As text, since a spreadsheet keeps only 15 digits of a number."""
    return None if record.rules_version == IMPORTED_RULES else str(record.setup.seed)


def _seat(seat: SeatRecord) -> dict[str, object]:
    # No default is tallied until there is one. But a log with no count of decisions says nothing of them.
    none = {cause.value: 0 for cause in Cause} if "decisions" in seat.tallies else {}
    tallies = {key: int(value) if value % 1 == 0 else value for key, value in seat.tallies.items()}
    return {**dict.fromkeys(_TALLIES), **none, **tallies, **dict(seat), "seat": seat.name}


def _standing(board: Board, standing: Standing) -> dict[str, object]:
    best, worst = standing.ranks or (None, None)
    sides = zip(("hiding", "seeking"), standing.roles.values(), strict=True)
    roles = {f"{side}_{field}": value for side, role in sides for field, value in role}
    return {
        "game": board.game,
        "method": board.method,
        "best_rank": best,
        "worst_rank": worst,
        **dict(standing),
        **roles,
    }
