"""Printing. Nothing here reads markup, and `plain` makes any name or line safe to print."""

import errno
import json
import sys
from collections.abc import Iterable, Sequence

import typer
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text
from rich.theme import Theme

from games.core import clean_text

WIDEST = 100
"""Longer lines of prose are hard to read."""
_SHORT_CELL, _LONGEST_WORD = 12, 32
"""In a table, neither is broken across lines."""
# Most terminals' own yellow can't be read on white.
_THEME = Theme({"yellow": "color(136)", "bold yellow": "bold color(136)"})


class Screen(Console):
    def __init__(self, *, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, emoji=False, highlight=False, theme=_THEME)

    def on_broken_pipe(self) -> None:
        # Rich would exit on the spot, and leave a game unclosed.
        self.quiet = True
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")

    def say(self, words: str, style: str = "") -> None:
        self.hang(Text(), plain(words, style))

    def hang(self, margin: Text, body: Text) -> None:
        """Print a paragraph that wraps clear of its margin."""
        for line in body.wrap(self, max(10, min(self.width, WIDEST) - margin.cell_len)):
            line.rstrip()
            self.print(Text.assemble(margin, line), soft_wrap=True)
            margin = Text(" " * margin.cell_len)

    def heading(self, words: str) -> None:
        title = plain(words, "bold")
        rule = "─" * (min(self.width, WIDEST) - title.cell_len - 4)
        self.print(Text.assemble("\n", ("── ", "dim"), title, (f" {rule}", "dim")), soft_wrap=True)

    def table(self, headers: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> None:
        """A header that starts with ">" is for a column of numbers.

        What is too wide for the screen goes on in another table below, which names each row again.
        """
        cells = [[plain(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
        columns = [_Column(header, [row[at] for row in cells]) for at, header in enumerate(headers)]
        naming = next((at for at, each in enumerate(columns) if not each.numbers), 0) + 1
        parts = [columns[: naming + 1]]
        for column in columns[naming + 1 :]:
            if _span(each.least for each in (*parts[-1], column)) > self.width:
                parts.append(columns[:naming])
            parts[-1].append(column)
        for part in parts:
            self.line(part is not parts[0])
            self.print(_fitted(part, self.width))


class _Column:
    def __init__(self, header: str, cells: list[Text]) -> None:
        self.title, self.numbers, self.cells = header.lstrip(">"), header.startswith(">"), cells
        longest = max((cell.cell_len for cell in cells), default=0)
        words = [*self.title.split(), *(word for cell in cells for word in cell.plain.split(" "))]
        self.most = max(1, longest, *map(cell_len, self.title.splitlines()))
        self.least = min(max(1, min(longest, _SHORT_CELL), *map(cell_len, words)), _LONGEST_WORD)


def _span(widths: Iterable[int]) -> int:
    return sum(width + 2 for width in widths) - 2


def _fitted(columns: list[_Column], room: int) -> Table:
    """Narrow the widest columns first, and break a word only when nothing else is left."""
    widths = {each: each.most for each in columns}
    while _span(widths.values()) > max(room, _span(1 for _ in columns)):
        slack = [each for each in columns if widths[each] > each.least]
        widths[max(slack or columns, key=widths.__getitem__)] -= 1
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for each, width in widths.items():
        table.add_column(
            each.title, justify="right" if each.numbers else "left", overflow="fold", width=width
        )
    for row in zip(*(each.cells for each in columns), strict=True):
        table.add_row(*row)
    return table


def plain(words: str, style: str = "") -> Text:
    return Text(clean_text(words), style)


def print_json(document: object) -> None:
    json.dump(document, sys.stdout, indent=2)
    typer.echo()
