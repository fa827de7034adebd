"""A report's leaderboard as one HTML file, which needs no network and runs no script."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from hashlib import sha256

import assets
from bot.arena import boards
from bot.arena.competition import Results
from bot.arena.replay_page import templates
from bot.arena.reporting.folder import FILES, MANIFEST
from bot.arena.reporting.tally import LeftOut, Ranking
from bot.pictures.chart import Scale
from bot.providers.spending import dollars
from bot.ratings.fit import ROLE_CORRELATION, Z_90

_CAUSES = {
    LeftOut.PEOPLE: "People played",
    LeftOut.UNFINISHED: "Not finished",
    LeftOut.FAILED: "Failed before the end",
    LeftOut.VOID: "Voided by the operator",
    LeftOut.ONE_COMPETITOR: "One competitor held every seat",
    LeftOut.STAND_IN: "A house player took over a seat",
    LeftOut.OUTAGES: "Provider outages took over a fifth of a seat's decisions",
    LeftOut.NO_WINNER: "Neither side won",
    LeftOut.UNRATED: "Unrated for another reason",
    LeftOut.OTHER_TABLE: "Not at the standard table (the ladder counts these)",
}


def report_page(
    rankings: Sequence[Ranking],
    contest: Results | None,
    season: str,
    tournament: str | None,
    made: datetime,
    versions: Mapping[str, str],
) -> str:
    css = assets.read_text("pages/report.css")
    return (
        templates()
        .get_template("report.html")
        .render(
            css=css,
            css_digest=sha256(css.encode()).digest(),
            rankings=sorted(rankings, key=lambda ranking: not ranking.boards[0].standings),
            contest=contest,
            season=season,
            tournament=tournament,
            made=made,
            versions=versions,
            causes=_CAUSES,
            files=[*FILES[1:], MANIFEST],
            scale_of=_scale,
            dollars=dollars,
            points=boards.fit_points,
            z=Z_90,
            correlation=ROLE_CORRELATION,
            provisional_games=boards.PROVISIONAL_GAMES,
        )
    )


def _scale(ranking: Ranking) -> Scale:
    """In percent of the chart's width."""
    ends = [end for each in ranking.boards[0].standings for end in (each.low, each.high)] or [0]
    return Scale(min(ends), max(ends), 6, 94, steps=5)
