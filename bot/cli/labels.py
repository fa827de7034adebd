"""`bluffhouse labels`: from suggested labels, through review, to a fine-tuning file."""

from pathlib import Path
from typing import Annotated

import typer

from bot.arena import analysis
from bot.cli import session
from bot.cli.screen import Screen
from bot.forensics.training import build_training, write_review

app = session.new_app("Make the files for fine-tuning a forensic judge. They hold model-written lines only.")
ReviewFile = Annotated[Path, typer.Argument(metavar="REVIEW.csv")]


@app.command()
def review(
    path: ReviewFile,
    games: Annotated[int, typer.Option(metavar="N", min=1, max=5000, help="How many recent games.")] = 200,
) -> None:
    """Write models' lines with suggested labels, to correct and approve in a spreadsheet."""
    rows = write_review(path, session.run(lambda arena: analysis.for_review(arena, games)))
    Screen().say(f'Wrote {rows:,} lines to {path}. Correct the labels, and put "yes" under "approved".')
    Screen().say(f"Then run: bluffhouse labels build {path} train.jsonl")


@app.command()
def build(reviewed: ReviewFile, path: Annotated[Path, typer.Argument(metavar="OUT.jsonl")]) -> None:
    """Write fine-tuning examples from the approved rows, one for each game."""
    Screen().say(f"Wrote {path}. Examples: {build_training(reviewed, path):,}.")
