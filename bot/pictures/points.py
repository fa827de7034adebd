"""The race for points between teams, game by game."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.pictures.chart import draw_axes
from bot.pictures.lettering import spoken
from bot.pictures.picture import Picture
from bot.pictures.shapes import CROSS, CROWN, DISC, DOMINO, DOWN, SQUARE, STAR, SUITS, UP
from bot.pictures.sheet import LEFT, RIGHT, TOP, check_room, sheet
from bot.pictures.style import GOLD, INK, IVORY, MINT, ROSE, SKY, SMALL
from games.core.wording import counted

EMBLEMS = *SUITS, STAR, UP, SQUARE, DISC, CROWN, CROSS, DOWN, DOMINO
COLOURS = (
    GOLD,
    ROSE,
    MINT,
    SKY,
    "#c49bff",
    "#ff9d4d",
    IVORY,
    "#b6e85a",
    "#f77fe0",
    "#4fd6e8",
    "#c9a184",
    "#8f9bff",
)
BOTTOM, LINE_END, GAP = 560, RIGHT - 62, 24


@dataclass(frozen=True, slots=True)
class Team:
    name: str
    totals: Sequence[float]
    """Its points so far, after each game."""


def _spread(heights: Sequence[float], lowest: float) -> list[float]:
    """Heights in order down the page, moved apart until their emblems don't touch."""
    spread: list[float] = []
    for height in heights:
        spread.append(max(height, spread[-1] + GAP) if spread else height)
    return [min(height, lowest - GAP * (len(spread) - 1 - index)) for index, height in enumerate(spread)]


def points_chart(title: str, teams: Sequence[Team], subtitle: str = "Points so far") -> Picture:
    check_room(teams, len(EMBLEMS), "teams")
    lines = sorted(((team.name, [0, *team.totals]) for team in teams), key=lambda line: -line[1][-1])
    columns = 1 if len(lines) <= 5 else 2
    rows, column_width = -(-len(lines) // columns), (RIGHT - LEFT + 28) / columns
    canvas = sheet(BOTTOM + 38 * rows + 30, title, subtitle)
    axes = draw_axes(canvas, (LEFT, TOP + 14, LINE_END, BOTTOM), [[0], *(totals for _, totals in lines)], 0)
    traces = [axes.trace(totals) for _, totals in lines]
    ends = _spread([trace[-1][1] for trace in traces], axes.y.start)
    # The leader is drawn last, on top.
    for trace, colour in reversed(list(zip(traces, COLOURS, strict=False))):
        canvas.line(trace, colour, 3.5)
    standings = []
    for index, (name, totals) in enumerate(lines):
        colour, emblem, trace, end = COLOURS[index], EMBLEMS[index], traces[index], ends[index]
        # From a line that stops early, a pointer to the margin would read as more games.
        if trace[-1][0] > LINE_END - 20:
            canvas.line([trace[-1], (LINE_END + 32, end)], colour, 1)
            canvas.emblem(emblem, (LINE_END + 46, end), 22, colour)
        midway = trace[int(len(trace) * (0.4 + 0.045 * index))]
        canvas.disc(midway, 11, INK)
        canvas.emblem(emblem, midway, 17, colour)
        x, y = LEFT + index // rows * column_width, BOTTOM + 24 + index % rows * 38
        total = f"{totals[-1]:,.1f}".removesuffix(".0")
        canvas.emblem(emblem, (x + 12, y), 22, colour)
        taken = canvas.text((x + column_width - 28, y), total, SMALL, colour, align="r")
        canvas.text((x + 34, y), name, room=column_width - 74 - taken)
        standings.append(f"{spoken(name)} {total}")
    games = counted(max((len(team.totals) for team in teams), default=0), "game")
    alt = f"{spoken(title)}: a line chart of points over {games}. {', '.join(standings)}"
    return canvas.picture("points", alt.strip())
