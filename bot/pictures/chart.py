"""Scales, axes and lines for any chart of a figure over games."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from bot.pictures.canvas import Box, Canvas
from bot.pictures.lettering import width
from bot.pictures.shapes import Point
from bot.pictures.style import FELT, MIST, SMALL

STRETCHES = 120
"""A longer series is drawn by the extremes of each of this many stretches."""


class Scale:
    """Places values between two pixels, and picks at most `steps` + 1 round ones to label."""

    def __init__(self, low: float, high: float, start: float, end: float, steps: int = 5) -> None:
        self.low, self.high = (low, high) if high - low >= 1 else (low - 1, high + 1)
        self.start, self.end = start, end
        sizes = (digit * 10**power for power in count() for digit in (1, 2, 5))
        step = next(size for size in sizes if (self.high - self.low) / size < steps + 1)
        self.ticks = range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step)

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)


@dataclass(frozen=True, slots=True)
class Axes:
    x: Scale
    y: Scale
    first: int
    """The number of the game that a series' first value follows."""

    def trace(self, values: Sequence[float]) -> list[Point]:
        """The series in pixels, thinned so that it keeps its ends, peaks and troughs."""
        kept, stride = {0, len(values) - 1}, math.ceil(len(values) / STRETCHES)
        for start in range(0, len(values), stride):
            stretch = range(start, min(start + stride, len(values)))
            kept |= {min(stretch, key=values.__getitem__), max(stretch, key=values.__getitem__)}
        return [(self.x(self.first + index), self.y(values[index])) for index in sorted(kept)]


def draw_axes(canvas: Canvas, box: Box, series: Sequence[Sequence[float]], first: int) -> Axes:
    """Draw a grid, with its labels inside the box, that fits series of one value or more."""
    left, top, right, bottom = box
    low, high = min(map(min, series)), max(map(max, series))
    air = (high - low) * 0.05
    y = Scale(low - air, high + air, bottom - 58, top)
    left += max((width(str(tick), 20) for tick in y.ticks), default=0) + 10
    games = range(first, first + max(map(len, series)))
    x = Scale(games[0], games[-1], left + 8, right, steps=4)
    for tick in y.ticks:
        canvas.line([(left, y(tick)), (right, y(tick))], FELT, 2)
        canvas.text((left - 10, y(tick)), str(tick), 20, MIST, align="r")
    for tick in x.ticks:
        if tick in games:
            canvas.text((x(tick), bottom - 40), f"{tick:,}", 20, MIST, align="m")
    canvas.text(((left + right) / 2, bottom - 12), "games", SMALL, MIST, align="m")
    return Axes(x, y, first)
