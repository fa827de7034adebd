"""From suggested labels, through a person's review, to a fine-tuning file for the judge.

Both files hold model-written lines alone, since Discord's policy forbids training on members' messages.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from bot.forensics.judge import TOOL, Claim, Claims, judge_request
from bot.forensics.report import QUOTES_A_TELL, Label, Report
from bot.forensics.transcript import Line, Transcript, first_problem
from bot.providers.provider import Provider
from bot.providers.request import tool_body
from bot.providers.spec import ModelSpec
from bot.spreadsheet import Cell, read_csv, write_csv
from games.core import Refusal

HEADER = ("match", "round", "at", "speaker", "text", "labels", "approved")
MAX_MEGABYTES = 50
_YES = {"yes", "y", "x", "true", "1"}
_NO = {"", "no", "n", "false", "0"}


@dataclass(frozen=True, slots=True)
class Analysed:
    match: str
    transcript: Transcript
    report: Report
    models: Collection[str]
    """The seats that models held. No other seat's line is written."""


def write_review(path: Path, matches: Iterable[Analysed]) -> int:
    """Write each model's line with its suggested labels, none approved. Returns the number of rows."""
    _must_be_new(path)
    rows = [row for match in matches for row in _review_rows(match)]
    if not rows:
        raise Refusal("There are no model-written lines to review yet. Play a game of Bot Among Us first.")
    write_csv(path, HEADER, rows)
    return len(rows)


def _review_rows(match: Analysed) -> Iterator[tuple[Cell, ...]]:
    suggested = defaultdict(list)
    for seat in match.report.seats:
        for evidence in seat.evidence:
            suggested[seat.name, evidence.round, evidence.quote].append(evidence.label)
    for line in match.transcript.lines:
        if line.speaker in match.models:
            labels = " ".join(suggested[line.speaker, line.round, line.text])
            yield match.match, line.round, round(line.at), line.speaker, line.text, labels, ""


def build_training(review: Path, path: Path) -> int:
    """Write one example for each match with an approved row, from those rows only. Returns how many."""
    _must_be_new(path)
    matches: dict[str, list[tuple[Line, list[Label]]]] = defaultdict(list)
    for number, row in read_csv(review, HEADER, MAX_MEGABYTES):
        try:
            if _approved(row["approved"]):
                matches[row["match"].strip()].append((_line(row), _labels(row["labels"])))
        except Refusal as cause:
            raise Refusal(f"{review.name}, row {number}: {cause}") from None
    if not matches:
        raise Refusal(f'{review.name} has no approved rows. Put "yes" under "approved" in each row to keep.')
    try:
        path.write_text("".join(_example(matches[match]) for match in sorted(matches)), encoding="utf-8")
    except OSError as error:
        raise Refusal(f"Can't write {path}: {error.strerror}.") from None
    return len(matches)


def _must_be_new(path: Path) -> None:
    if path.exists():
        raise Refusal(f"{path} already exists, and may hold someone's review. Choose another name.")


def _approved(cell: str) -> bool:
    if (answer := cell.strip().casefold()) not in _YES | _NO:
        raise Refusal(f'"approved" must be yes, no or empty, not {cell[:40]!r}.')
    return answer in _YES


def _line(row: dict[str, str]) -> Line:
    if empty := [name for name in ("match", "text") if not row[name].strip()]:
        raise Refusal(f'"{empty[0]}" is empty.')
    try:
        return Line.model_validate(row)
    except ValidationError as error:
        raise Refusal(first_problem(error)) from None


def _labels(cell: str) -> list[Label]:
    names = re.findall(r"[^\s,;|]+", cell.casefold())
    if unknown := [name for name in names if name not in list(Label)]:
        raise Refusal(f"there is no label {unknown[0][:40]!r}. The labels: {', '.join(Label)}.")
    return [label for label in Label if label in names]


def _example(rows: list[tuple[Line, list[Label]]]) -> str:
    rows.sort(key=lambda row: (row[0].round, row[0].at))  # The reviewer may have sorted the sheet.
    quotes = defaultdict(list)
    for line, labels in rows:
        for label in labels:
            quotes[line.speaker, label].append(line.text)
    claims = [
        Claim(seat=seat, label=label, quotes=texts[:QUOTES_A_TELL]) for (seat, label), texts in quotes.items()
    ]
    request = judge_request(Transcript(tuple(line for line, _ in rows)))
    # Built as for a real call to a model with the default style, so that the two can't drift apart.
    body = tool_body(Provider("tuning", ""), ModelSpec(provider="tuning", model=""), request)
    function = {"name": TOOL.name, "arguments": Claims(findings=claims).model_dump_json()}
    answer = {"role": "assistant", "tool_calls": [{"id": "call_1", "type": "function", "function": function}]}
    return json.dumps({"messages": [*body["messages"], answer], "tools": body["tools"]}) + "\n"
