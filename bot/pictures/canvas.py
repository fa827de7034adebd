"""A drawing surface with smooth edges, which Pillow's own shapes lack."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from itertools import product
from typing import Literal, Self

from PIL import Image, ImageDraw

from bot.pictures.lettering import advance, fitted, stencil
from bot.pictures.picture import Picture
from bot.pictures.shapes import DOMINO, Point, outline, placed
from bot.pictures.style import INK, IVORY, ROSE, SMALL, WIDTH

Box = tuple[float, float, float, float]
FINE = 3
"""Each shape is drawn this many times too large on a stencil of its own, then shrunk."""


@cache
def circle(radius: int) -> Image.Image:
    large = Image.new("L", (2 * radius * FINE,) * 2)
    ImageDraw.Draw(large).ellipse((0, 0, large.width - 1, large.height - 1), fill=255)
    return large.reduce(FINE)


class Canvas:
    def __init__(self, image: Image.Image) -> None:
        self.image = image

    @classmethod
    def blank(cls, width: int, height: int, colour: str = INK) -> Self:
        return cls(Image.new("RGB", (width, height), colour))

    @contextmanager
    def _stencil(
        self, points: Sequence[Point], reach: float, colour: str
    ) -> Iterator[tuple[ImageDraw.ImageDraw, list[Point]]]:
        xs, ys = zip(*points, strict=True)
        left, top = math.floor(min(xs) - reach), math.floor(min(ys) - reach)
        size = math.ceil(max(xs) + reach + 1 - left) * FINE, math.ceil(max(ys) + reach + 1 - top) * FINE
        large = Image.new("L", size)
        yield ImageDraw.Draw(large), placed(points, (-left * FINE, -top * FINE), FINE)
        self.image.paste(colour, (left, top), large.reduce(FINE))

    def polygon(self, points: Sequence[Point], colour: str) -> None:
        with self._stencil(points, 0, colour) as (pen, fine):
            pen.polygon(fine, fill=255)

    def line(self, points: Sequence[Point], colour: str, thickness: float) -> None:
        with self._stencil(points, thickness / 2 + 1, colour) as (pen, fine):
            pen.line(fine, fill=255, width=round(thickness * FINE))
            for point in dict.fromkeys(fine):
                pen.circle(point, (thickness * FINE - 1) / 2, fill=255)

    def disc(self, centre: Point, radius: float, colour: str) -> None:
        with self._stencil([centre], radius, colour) as (pen, fine):
            pen.circle(fine[0], radius * FINE, fill=255)

    def card(self, box: Box, colour: str, radius: int = 14, edge: str | None = None) -> None:
        left, top, right, bottom = map(round, box)
        if edge:
            self.card(box, edge, radius)
            self.card((left + 2, top + 2, right - 2, bottom - 2), colour, radius - 2)
            return
        # Only the corners need smoothing.
        for x, y in product((left + radius, right - radius), (top + radius, bottom - radius)):
            self.image.paste(colour, (x - radius, y - radius), circle(radius))
        self.image.paste(colour, (left + radius, top, right - radius, bottom))
        self.image.paste(colour, (left, top + radius, right, bottom - radius))

    def emblem(self, shape: str, centre: Point, size: float, colour: str) -> None:
        self.polygon(placed(outline(shape), centre, size / 20), colour)

    def mask(self, centre: Point, size: float, colour: str = ROSE) -> None:
        """The sign of the side that hides."""
        self.emblem(DOMINO, centre, size, colour)
        for side in (-1, 1):
            self.disc((centre[0] + side * size * 0.24, centre[1] - size * 0.02), size * 0.11, INK)

    def stamp(self, sprite: Image.Image, centre: Point) -> None:
        corner = round(centre[0] - sprite.width / 2), round(centre[1] - sprite.height / 2)
        self.image.paste(sprite, corner, sprite)

    def text(
        self,
        at: Point,
        text: str,
        size: int = SMALL,
        colour: str = IVORY,
        *,
        align: Literal["l", "m", "r"] = "l",
        room: float = WIDTH,
    ) -> float:
        """Write one line, centred on that height and cut to the room. Gives the width that it took."""
        line = fitted(text, size, room)
        taken = advance(line, size)
        x = at[0] - taken * "lmr".index(align) / 2
        for word in line.split():
            self.image.paste(colour, (round(x) - size // 2, round(at[1]) - size), stencil(word, size))
            x += advance(f"{word} ", size)
        return taken

    def picture(self, name: str, alt: str) -> Picture:
        file = BytesIO()
        self.image.save(file, "PNG", compress_level=1)
        return Picture(f"{name}.png", file.getvalue(), alt)
