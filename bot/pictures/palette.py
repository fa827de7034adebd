"""The colours of the map, which is drawn for every seat at every move and must be quick to pack."""

from collections.abc import Iterable
from functools import cache

import numpy
from PIL import GifImagePlugin, Image, ImageColor

from bot.pictures.avatars import COLOURS
from bot.pictures.deck import CORRIDOR, HULL, LIT, OWN
from bot.pictures.style import FELT, GOLD, INK, IVORY, MINT, MIST, ROSE, RULE, mix

_CLEAR, _KEEP_THE_LAST = 255, 1
"""An index that no colour has, and GIF's word for drawing a frame over the one before."""


def _ramp(start: str, end: str, steps: int) -> list[str]:
    return [mix(start, end, step / steps) for step in range(steps + 1)]


@cache
def _palette() -> Image.Image:
    """The flat colours, and the shades of the smooth edges between them."""
    shades = [INK, HULL, FELT, LIT, OWN, RULE, CORRIDOR]
    for colour in (IVORY, GOLD, MIST, ROSE, MINT):
        shades += _ramp(INK, colour, 8)[1:] + _ramp(FELT, colour, 6)[1:]
    for colour in COLOURS.values():
        shades += _ramp(INK, colour, 5)[1:] + _ramp(colour, IVORY, 4)[1:-1]
    image = Image.new("P", (1, 1))
    image.putpalette([part for shade in dict.fromkeys(shades) for part in ImageColor.getrgb(shade)])
    return image


def indexed(image: Image.Image) -> Image.Image:
    """The same for every picture: a film doesn't flicker, and no colour hints at what isn't shown."""
    return image.quantize(palette=_palette(), dither=Image.Dither.NONE)


def gif(frames: Iterable[Image.Image], milliseconds: Iterable[int]) -> bytes:
    """A loop of indexed frames. Pillow's own writer holds them all at once; this holds two."""
    parts: list[bytes] = []
    last = None
    for frame, duration in zip(frames, milliseconds, strict=True):
        pixels = changed = numpy.asarray(frame)
        if last is None:
            parts += GifImagePlugin.getheader(frame, info={"loop": 0, "optimize": False})[0]
        else:
            changed = numpy.where(pixels == last, numpy.uint8(_CLEAR), pixels)
        parts += GifImagePlugin.getdata(
            Image.fromarray(changed), duration=duration, transparency=_CLEAR, disposal=_KEEP_THE_LAST
        )
        last = pixels
    return b"".join([*parts, b";"])
