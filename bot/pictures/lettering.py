"""Any text, as one line that the bundled font can draw in the room that there is."""

import unicodedata
from bisect import bisect_right
from functools import cache, lru_cache
from io import BytesIO

from anyascii import anyascii
from PIL import Image, ImageDraw, ImageFont

from assets import read_bytes

LONGEST = 240
"""More characters than any line can show, so that a huge name costs no more than a long one."""


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    # Basic layout draws the same with or without libraqm. Pillow keeps the GIL while it uses a face.
    face = BytesIO(read_bytes("fonts/Manrope-Bold.ttf"))
    return ImageFont.truetype(face, size, layout_engine=ImageFont.Layout.BASIC)


def _glyph(character: str) -> bytes:
    return bytes(font(24).getmask(character))


@lru_cache(maxsize=4096)
def _spelt(character: str) -> str:
    if character.isspace():
        return " "
    if unicodedata.category(character)[0] in "CM" or _glyph(character) == _glyph("\uffff"):
        # Stray accents and controls vanish, but the vowel signs of Indic scripts are part of the name.
        dropped = unicodedata.combining(character) or unicodedata.category(character)[0] == "C"
        return "" if dropped else anyascii(character)
    return character


def drawable(text: str) -> str:
    """The text with whatever the font lacks spelt in Latin letters, or "?" if nothing visible is left."""
    composed = unicodedata.normalize("NFC", text[: LONGEST * 4])
    pieces = list(map(_spelt, composed))
    # An emoji is spelt like ":fox:", which would crowd out the name that it decorates.
    words = "".join(" " if len(piece) > 2 and piece[0] == ":" else piece for piece in pieces).split()
    return " ".join(words or "".join(pieces).split())[:LONGEST] or ("?" if text else "")


@lru_cache(maxsize=1024)
def stencil(word: str, size: int) -> Image.Image:
    """A drawable word, starting at `size` // 2 across, with the middle of its capitals at `size` down."""
    image = Image.new("L", (round(advance(word, size)) + size, size * 2))
    ImageDraw.Draw(image).text((size // 2, round(size * 1.36)), word, 255, font(size), anchor="ls")
    return image


@lru_cache(maxsize=4096)
def advance(line: str, size: int) -> float:
    """The width of a drawable line. The font's own spaces are too narrow for a phone, so they are widened."""
    return font(size).getlength(line) + line.count(" ") * size * 0.1


def width(text: str, size: int) -> float:
    return advance(drawable(text), size)


def fitted(text: str, size: int, room: float) -> str:
    """The drawable text, cut with an ellipsis if it is wider than the room."""
    line = drawable(text)
    if advance(line, size) <= room:
        return line
    kept = bisect_right(range(1, len(line)), room, key=lambda count: advance(line[:count] + "…", size))
    return line[:kept].rstrip() + "…"


def wrapped(text: str, size: int, room: float, most: int) -> list[str]:
    """Up to `most` lines, broken between words. The last holds all that is left, for `fitted` to cut."""
    lines: list[str] = []
    for word in drawable(text).split():
        if lines and (len(lines) == most or width(f"{lines[-1]} {word}", size) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def spoken(text: str, most: int = 40) -> str:
    """A name for alt text: its own script on one line, short enough to leave room for the rest."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[: LONGEST * 4]).split())
    return line if len(line) <= most else line[: most - 1] + "…"
