"""Printing. Nothing here reads markup, and `plain` makes any name or line safe to print."""

import errno
import json
import sys
from collections.abc import Iterable, Sequence

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from games.core import clean_text

WIDEST = 100
"""Longer lines of prose are hard to read."""


class Screen(Console):
    def __init__(self, *, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, emoji=False, highlight=False)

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
        """A header that starts with ">" is for a column of numbers."""
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for header in headers:
            justify = header.startswith(">")
            table.add_column(header.lstrip(">"), justify="right" if justify else "left", overflow="fold")
        for row in rows:
            table.add_row(*(plain(cell) if isinstance(cell, str) else cell for cell in row))
        self.print(table)


def plain(words: str, style: str = "") -> Text:
    return Text(clean_text(words), style)


def print_json(document: object) -> None:
    json.dump(document, sys.stdout, indent=2)
    typer.echo()
