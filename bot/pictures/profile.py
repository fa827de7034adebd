"""One competitor's record: rating over time, roles, rivals and a few measures."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.pictures.avatars import piece
from bot.pictures.canvas import Canvas
from bot.pictures.chart import draw_axes
from bot.pictures.lettering import spoken, width, wrapped
from bot.pictures.picture import Picture
from bot.pictures.sheet import LEFT, RIGHT, check_room, frame
from bot.pictures.style import BODY, FELT, GOLD, INK, IVORY, LARGE, MINT, MIST, RULE, SKY, SMALL, WIDTH, mix
from games.core.wording import counted

MOST_RECORDS, MOST_FIGURES = 8, 9
HEADING, ROW, TILE, CHART, BANNER = 52, 42, 118, 290, 136


@dataclass(frozen=True, slots=True)
class Rating:
    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Record:
    label: str
    """A role, or a rival's name."""
    wins: int
    losses: int
    rating: float | None = None


@dataclass(frozen=True, slots=True)
class Figure:
    label: str
    value: str
    """As it should read, such as "64%"."""


@dataclass(frozen=True, slots=True)
class Profile:
    name: str
    subtitle: str
    """Such as "model · Spyfall · rank 3"."""
    wins: int = 0
    losses: int = 0
    history: Sequence[Rating] = ()
    """The rating after each game, oldest first. The last is today's."""
    roles: Sequence[Record] = ()
    rivals: Sequence[Record] = ()
    figures: Sequence[Figure] = ()
    provisional: bool = False
    rivals_title: str = "Head to head"


def _draw_banner(canvas: Canvas, profile: Profile) -> None:
    canvas.stamp(piece(profile.name, "you", 92), (LEFT + 46, 76))
    x, end = LEFT + 108, float(RIGHT)
    if profile.history:
        now = profile.history[-1]
        rating = f"{now.value:.0f}" + "?" * profile.provisional
        note = "provisional" if profile.provisional else f"±{(now.high - now.low) / 2:.0f}"
        end -= 16 + max(
            canvas.text((RIGHT, 54), rating, LARGE + 6, GOLD, align="r"),
            canvas.text((RIGHT, 94), note, SMALL, MIST, align="r"),
        )
    size = LARGE if width(profile.name, LARGE) <= end - x else BODY
    canvas.text((x, 54), profile.name, size, room=end - x)
    canvas.text((x, 94), profile.subtitle, SMALL, MIST, room=end - x)


def _draw_heading(canvas: Canvas, title: str, note: str, top: float) -> None:
    y = top + 26
    start = LEFT + canvas.text((LEFT, y), title, BODY, GOLD) + 14
    end = RIGHT - canvas.text((RIGHT, y), note, SMALL, MIST, align="r") - 14
    canvas.line([(start, y + 2), (end, y + 2)], RULE, 2)


def _draw_history(canvas: Canvas, history: Sequence[Rating], top: float) -> None:
    if not history:
        canvas.mask((WIDTH / 2, top + 34), 72, RULE)
        canvas.text((WIDTH / 2, top + 88), "No rated games yet.", BODY, align="m")
        return
    series = [
        [each.low for each in history],
        [each.value for each in history],
        [each.high for each in history],
    ]
    axes = draw_axes(canvas, (LEFT, top + 6, RIGHT - 20, top + CHART), series, 1)
    lows, line, highs = map(axes.trace, series)
    band = mix(INK, SKY, 0.26)
    if all(each.low == each.high for each in history[:-1]):  # Only today's range is known.
        canvas.line([lows[-1], highs[-1]], band, 22)
    else:
        canvas.polygon(lows + highs[::-1], band)
    canvas.line(line, GOLD, 3.5)
    canvas.disc(line[-1], 8, IVORY)


def _draw_record(canvas: Canvas, record: Record, y: float) -> None:
    start, end = 372, 532
    rating = "" if record.rating is None else f"{record.rating:.0f}"
    taken = canvas.text((start - 16, y), rating, SMALL, GOLD, align="r")
    canvas.text((LEFT, y), record.label, room=start - LEFT - 26 - taken)
    canvas.line([(start, y), (end, y)], RULE, 14)
    if record.wins:
        share = record.wins / (record.wins + record.losses)
        canvas.line([(start, y), (start + (end - start) * share, y)], MINT, 14)
    canvas.text((RIGHT, y), f"{record.wins:,}–{record.losses:,}", align="r")


def _draw_figures(canvas: Canvas, figures: Sequence[Figure], top: float) -> None:
    for first in range(0, len(figures), 3):
        row, y = figures[first : first + 3], top + first // 3 * TILE
        pitch = (RIGHT - LEFT + 8) / len(row)
        for index, figure in enumerate(row):
            left = LEFT + index * pitch
            middle, room = left + (pitch - 8) / 2, pitch - 24
            canvas.card((left, y, left + pitch - 8, y + TILE - 8), FELT)
            canvas.text((middle, y + 30), figure.value, 34, align="m", room=room)
            lines = wrapped(figure.label, SMALL, room, 2)
            for number, line in enumerate(lines):
                canvas.text(
                    (middle, y + 89 + 24 * number - 12 * len(lines)), line, SMALL, MIST, align="m", room=room
                )


def _describe(profile: Profile) -> str:
    parts = [f"Profile of {spoken(profile.name)}", spoken(profile.subtitle, 60)]
    if profile.history:
        now, peak = profile.history[-1], max(each.value for each in profile.history)
        parts += [
            f"Rated {now.value:.0f} ({now.low:.0f} to {now.high:.0f}{', provisional' * profile.provisional})"
            f" after {counted(len(profile.history), 'game')}, with a peak of {peak:.0f}",
            f"Won {profile.wins}, lost {profile.losses}",
        ]
    else:
        parts.append("No rated games yet")
    parts += [f"{spoken(figure.label)}: {spoken(figure.value)}" for figure in profile.figures]
    for lead, records in (("As", profile.roles), ("Against", profile.rivals)):
        parts += [f"{lead} {spoken(each.label)}: {each.wins}–{each.losses}" for each in records]
    return ". ".join(filter(None, parts)) + "."


def profile(profile: Profile) -> Picture:
    check_room(profile.figures, MOST_FIGURES, "measures")
    check_room(profile.roles, MOST_RECORDS, "roles")
    check_room(profile.rivals, MOST_RECORDS, "rivals")
    tables = [
        table for table in (("Roles", profile.roles), (profile.rivals_title, profile.rivals)) if table[1]
    ]
    top = BANNER + HEADING + (CHART if profile.history else 120) + 10
    tiles = TILE * -(-len(profile.figures) // 3)
    canvas = frame(top + tiles + sum(HEADING + ROW * len(records) for _, records in tables) + 24)
    _draw_banner(canvas, profile)
    _draw_heading(canvas, "Rating", f"{profile.wins:,} won, {profile.losses:,} lost", BANNER)
    _draw_history(canvas, profile.history, BANNER + HEADING)
    _draw_figures(canvas, profile.figures, top)
    top += tiles
    for title, records in tables:
        _draw_heading(canvas, title, "wins–losses", top)
        for index, record in enumerate(records):
            _draw_record(canvas, record, top + HEADING + ROW * (index + 0.5))
        top += HEADING + ROW * len(records)
    return canvas.picture("profile", _describe(profile))
