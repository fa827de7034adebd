"""One page of a leaderboard, with every rating's uncertainty on one scale."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.pictures.canvas import Canvas
from bot.pictures.chart import Scale
from bot.pictures.lettering import spoken, width
from bot.pictures.picture import Picture
from bot.pictures.sheet import LEFT, RIGHT, TOP, check_room, sheet
from bot.pictures.style import BODY, FELT, GOLD, INK, IVORY, MIST, RULE, SKY, SMALL, WIDTH, mix

MOST_ROWS = 10
ROW = 82
MEDALS = {1: GOLD, 2: "#d5d8e6", 3: "#e0a070"}


@dataclass(frozen=True, slots=True)
class Standing:
    rank: int
    name: str
    kind: str
    """Such as "scripted", "model" or "person"."""
    rating: float
    low: float
    high: float
    wins: int
    losses: int
    provisional: bool = False


@dataclass(frozen=True, slots=True)
class Board:
    title: str
    subtitle: str
    rows: Sequence[Standing]
    interval: str = "likely range"
    """What low to high means, such as "95% interval"."""


def _draw_mark(canvas: Canvas, at: tuple[float, float], provisional: bool) -> None:
    canvas.disc(at, 9, IVORY)
    if provisional:
        canvas.disc(at, 6, INK)


def _draw_row(canvas: Canvas, row: Standing, y: float, scale: Scale) -> None:
    canvas.card((LEFT, y - 38, RIGHT, y + 38), FELT)
    if medal := MEDALS.get(row.rank):
        canvas.disc((LEFT + 34, y), 22, medal)
    size = BODY if row.rank < 1000 else 18
    canvas.text((LEFT + 34, y), str(row.rank), size, INK if medal else MIST, align="m", room=64)
    x, rating = LEFT + 70, f"{row.rating:.0f}" + "?" * row.provisional
    taken = canvas.text((RIGHT - 14, y - 16), rating, BODY, GOLD, align="r")
    canvas.text((x, y - 16), row.name, BODY, room=RIGHT - 30 - taken - x)
    record = f"· {row.wins:,}–{row.losses:,}"
    taken = canvas.text((x, y + 17), row.kind, SMALL, MIST, room=scale.start - x - width(record, SMALL) - 22)
    canvas.text((x + taken + 6, y + 17), record, SMALL, MIST)
    y += 18
    canvas.line([(scale.start, y), (scale.end, y)], RULE, 2)
    for tick in scale.ticks:
        canvas.line([(scale(tick), y - 6), (scale(tick), y + 6)], RULE, 2)
    canvas.line([(scale(row.low), y), (scale(row.high), y)], mix(SKY, FELT, 0.35 * row.provisional), 9)
    _draw_mark(canvas, (scale(row.rating), y), row.provisional)


def _draw_key(canvas: Canvas, board: Board, y: float) -> None:
    canvas.line([(LEFT + 6, y), (LEFT + 50, y)], SKY, 9)
    _draw_mark(canvas, (LEFT + 28, y), provisional=False)
    x = LEFT + 100 + canvas.text((LEFT + 66, y), f"rating and {board.interval}", SMALL, MIST, room=380)
    if any(row.provisional for row in board.rows):
        _draw_mark(canvas, (x, y), provisional=True)
        canvas.text((x + 18, y), "? provisional", SMALL, MIST)


def _describe(row: Standing) -> str:
    rating = f"{row.rating:.0f} ({row.low:.0f} to {row.high:.0f}{', provisional' * row.provisional})"
    return f"{row.rank}. {spoken(row.name, 28)}, {spoken(row.kind, 10)}, {rating}, {row.wins}–{row.losses}."


def leaderboard(board: Board) -> Picture:
    check_room(board.rows, MOST_ROWS, "rows")
    heading = f"{spoken(board.title)}. {spoken(board.subtitle, 60)}".rstrip(". ")
    if not board.rows:
        canvas = sheet(TOP + 150, board.title, board.subtitle)
        canvas.mask((WIDTH / 2, TOP + 40), 80, RULE)
        canvas.text((WIDTH / 2, TOP + 98), "No rated games yet.", BODY, align="m")
        return canvas.picture("leaderboard", f"{heading}. No rated games yet.")
    foot = TOP + ROW * len(board.rows) + 16
    canvas = sheet(foot + 76, board.title, board.subtitle)
    values = [value for row in board.rows for value in (row.low, row.rating, row.high)]
    scale = Scale(min(values), max(values), 390, RIGHT - 24, steps=3)
    for index, row in enumerate(board.rows):
        _draw_row(canvas, row, TOP + ROW * (index + 0.5), scale)
    canvas.text((LEFT + 70, foot), "wins–losses", 20, MIST)
    for tick in scale.ticks:
        canvas.text((scale(tick), foot), str(tick), 20, MIST, align="m")
    _draw_key(canvas, board, foot + 40)
    return canvas.picture("leaderboard", f"{heading}. {' '.join(map(_describe, board.rows))}")
