"""The playing card that every large picture is drawn on."""

from collections.abc import Sized

from bot.pictures.canvas import Canvas
from bot.pictures.shapes import SUITS
from bot.pictures.style import GOLD, INK, LARGE, MARGIN, MIST, SMALL, WIDTH, mix
from games.core import Refusal

LEFT, RIGHT = MARGIN, WIDTH - MARGIN
TOP = 118
"""Where a sheet's content starts, under its title and subtitle."""


def frame(height: int) -> Canvas:
    canvas = Canvas.blank(WIDTH, height)
    edge = mix(INK, GOLD, 0.45)
    for inset, colour in ((6, edge), (8, INK)):
        canvas.image.paste(colour, (inset, inset, WIDTH - inset, height - inset))
    for suit, x, y in zip(SUITS, (11, WIDTH - 11) * 2, (11, 11, height - 11, height - 11), strict=True):
        canvas.disc((x, y), 14, INK)
        canvas.emblem(suit, (x, y), 15, GOLD)
    return canvas


def sheet(height: int, title: str, subtitle: str = "") -> Canvas:
    canvas = frame(height)
    canvas.text((LEFT, 50), title, LARGE, GOLD, room=RIGHT - LEFT)
    canvas.text((LEFT, 92), subtitle, SMALL, MIST, room=RIGHT - LEFT)
    return canvas


def check_room(things: Sized, most: int, noun: str) -> None:
    if len(things) > most:
        raise Refusal(f"This picture has room for {most} {noun}, not {len(things)}.")
