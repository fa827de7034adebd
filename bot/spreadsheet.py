"""CSV files that people open in a spreadsheet, where text must stay text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from bot.textfile import read_text_file
from games.core import Refusal

Cell = str | int | float | None
ENCODING = "utf-8-sig"
"""Excel takes a file for UTF-8 only if it has a byte-order mark."""

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# What a spreadsheet would run, or turn into a number, a date or a truth value. An apostrophe stops that.
_AT_RISK = re.compile(
    rf"[\t\r\n]|\s*+[-+=@'#＝＋－＠]|\s*+(?:true|false)\s*+\Z"
    rf"|(?=\D*+\d)(?:[-+\d\s.,:/%$€£()e]|{_MONTH}|[ap]m)++\Z",
    re.IGNORECASE,
)


def row_writer(file: TextIO) -> Callable[[Sequence[Cell]], None]:
    """Writes a row at a time, to a file opened with ENCODING and no newline translation."""
    # Quoted, so that a spreadsheet that splits at semicolons can't start a cell in the middle of a text.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)

    def write(row: Sequence[Cell]) -> None:
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and _AT_RISK.match(cell) else cell for cell in row
        )

    return write


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write a table. Strings stay text, so pass numbers as numbers."""
    table = io.StringIO()
    write_row = row_writer(table)
    for row in (header, *rows):
        write_row(row)
    try:
        path.write_text(table.getvalue(), encoding=ENCODING, newline="")
    except OSError as error:
        raise Refusal(f"Can't write {path}: {error.strerror}.") from None


def read_csv(path: Path, header: Sequence[str], max_megabytes: int) -> Iterator[tuple[int, dict[str, str]]]:
    """Each filled row of a file from `write_csv` with its row number, however a spreadsheet saved it."""
    text = read_text_file(path, max_megabytes)
    # The header is known, so the delimiter is the one that stands beside its first column's name.
    first = re.escape(header[0])
    beside = re.search(rf'\b{first}"? *([,;\t|])|([,;\t|]) *"?{first}\b', text, re.IGNORECASE)
    rows = _rows(path, text, beside[1] or beside[2] if beside else ",")
    for _, cells in rows:
        columns = [cell.strip().casefold() for cell in cells]
        if set(header) <= set(columns):
            break
    else:
        raise Refusal(f"{path.name} needs a header row with the columns {', '.join(header)}. Save it as CSV.")
    if twice := [name for name in header if columns.count(name) > 1]:
        raise Refusal(f"{path.name} has two columns called {twice[0]}. Rename one.")
    places = {name: columns.index(name) for name in header}
    for number, cells in rows:
        if any(cell.strip() for cell in cells[len(columns) :]):
            raise Refusal(f"{path.name}, row {number}: it has more cells than the header. Check its quotes.")
        if any(cell.strip() for cell in cells):
            yield (
                number,
                {name: _unguard(cells[at]) if at < len(cells) else "" for name, at in places.items()},
            )


def _rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error as error:
        raise Refusal(f"{path.name}, row {number + 1}: it isn't valid CSV ({error}).") from None


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _AT_RISK.match(cell, 1) else cell
