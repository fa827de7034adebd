"""`bluffhouse analyze`: the forensic report on a finished game, or on a chat from a file."""

import os
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from bot.arena import analysis, records
from bot.arena.arena import Arena
from bot.cli import session
from bot.cli.screen import Screen, plain, print_json
from bot.cli.session import JsonFlag
from bot.forensics.report import Report, SeatReport
from bot.forensics.transcript import read_transcript
from storage.matches import OPERATOR
from storage.spending import Payer

app = session.new_app()
_STYLES = {"high": "red", "medium": "color(208)", "low": "color(178)", "none": "green"}
_BAR = 10


@app.command()
def analyze(
    source: Annotated[
        str, typer.Argument(metavar="ID|FILE", help="A game's id, or JSON Lines of round, at, speaker, text.")
    ],
    judge: Annotated[
        str | None,
        typer.Option(metavar="ID", help=f"The model that judges, or {analysis.OFFLINE}. See FORENSIC_JUDGE."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show how much each seat read like an AI, with the lines that gave it away."""
    # No id has a dot or a slash, so a mistyped file name is refused as a file.
    is_file = bool({*source} & {".", "/", os.sep}) or os.path.isfile(source)  # noqa: PTH113
    transcript = read_transcript(Path(source)) if is_file else None

    async def work(arena: Arena) -> tuple[Report, dict[str, str]]:
        if transcript:
            return await analysis.analyse_transcript(arena, transcript, judge, Payer()), {}
        report = await analysis.analyse(arena, OPERATOR, source, judge, Payer())
        result = await records.result(arena, OPERATOR, source)
        return report, {seat: holder.name for seat, holder in result.holders.items()}

    report, holders = session.run(work)
    if as_json:
        print_json(report.model_dump(mode="json"))
        return
    screen = Screen()
    for seat in report.seats:
        screen.heading(f"{seat.name}, played by {holders[seat.name]}" if holders else seat.name)
        _show(screen, seat)
    screen.print()
    screen.say(f"A score orders suspects, and proves nothing. Labeller: {report.labeller}", "dim")


def _show(screen: Screen, seat: SeatReport) -> None:
    style, filled = _STYLES[seat.severity], round(seat.score * _BAR)
    score = f" {seat.score:.2f} {seat.severity}  "
    gauge = Text.assemble(("█" * filled, style), ("░" * (_BAR - filled), "dim"), (score, f"bold {style}"))
    screen.hang(gauge, plain(seat.verdict))
    for (headline, detail), quotes in groupby(seat.evidence, lambda each: (each.headline, each.detail)):
        screen.hang(Text("  "), Text.assemble(plain(f"{headline}.", "bold"), " ", plain(detail, "dim")))
        for each in quotes:
            screen.hang(Text(f"    Round {each.round}  "), plain(f"“{each.quote}”", "italic"))
