"""A masked guest for every name."""

import zlib
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from PIL import Image

from bot.pictures.canvas import Canvas, circle
from bot.pictures.costumes import EYES, FACE, HATS, MASKS, MOUTHS
from bot.pictures.lettering import spoken
from bot.pictures.picture import Picture
from bot.pictures.shapes import outline, placed
from bot.pictures.style import GOLD, INK, IVORY, MIST, ROSE, mix

SIZE = 128
UNIT = SIZE / 100
RINGS = {"you": GOLD, "alive": MIST, "hostile": ROSE, "body": IVORY}
COLOURS = {
    "red": "#e5303c",
    "blue": "#2f62f0",
    "green": "#1c9a4a",
    "pink": "#ff8fc8",
    "orange": "#ff8a1f",
    "yellow": "#ffe03d",
    "purple": "#9145e0",
    "cyan": "#3fe0ee",
    "white": "#f6f6fa",
    "brown": "#8d5a32",
    "black": "#26262c",
    "lime": "#a4f03c",
    "teal": "#12938f",
    "wine": "#96224f",
    "navy": "#27378a",
    "lilac": "#bfa4f7",
    "peach": "#ffb894",
    "sage": "#94c79c",
    "sky": "#8ac6ff",
    "slate": "#66759a",
    "coral": "#f96a5c",
    "ochre": "#d6a031",
}


@dataclass(frozen=True, slots=True)
class Look:
    ground: str
    accent: str
    hat: str
    mask: str
    eyes: str
    mouth: str


CAST = {
    "Arlo": Look("teal", "orange", "antlers", "fox", "wide", "smile"),
    "Bea": Look("yellow", "navy", "antennae", "owl", "wide", "grin"),
    "Cleo": Look("ochre", "black", "cat's ears", "winged", "sly", "pout"),
    "Dex": Look("red", "black", "horns", "bat", "sly", "grin"),
    "Esme": Look("lilac", "wine", "plume", "winged", "sleepy", "pout"),
    "Finn": Look("sky", "red", "tricorn", "domino", "sly", "smirk"),
    "Gus": Look("sage", "brown", "bear's ears", "owl", "sleepy", "smile"),
    "Hazel": Look("brown", "lime", "sprout", "fox", "merry", "smile"),
    "Ivo": Look("navy", "purple", "wizard's hat", "domino", "wide", "beard"),
    "Juno": Look("purple", "teal", "crown", "winged", "sleepy", "smirk"),
    "Kit": Look("lime", "purple", "jester's cap", "bat", "wide", "grin"),
    "Lola": Look("pink", "red", "bow", "domino", "merry", "pout"),
    "Milo": Look("blue", "coral", "chef's hat", "owl", "merry", "moustache"),
    "Nico": Look("white", "blue", "beret", "domino", "sleepy", "smirk"),
    "Otis": Look("orange", "teal", "bowler", "owl", "wide", "moustache"),
    "Pia": Look("green", "pink", "petals", "domino", "wide", "gasp"),
    "Quinn": Look("cyan", "wine", "top hat", "bat", "sly", "smirk"),
    "Rex": Look("black", "orange", "flame", "fox", "sly", "grin"),
    "Suki": Look("coral", "navy", "hare's ears", "fox", "merry", "gasp"),
    "Theo": Look("peach", "green", "fez", "domino", "sleepy", "moustache"),
    "Uma": Look("wine", "sky", "halo", "owl", "merry", "smile"),
    "Vera": Look("slate", "black", "crescent", "bat", "sleepy", "pout"),
    "Wren": Look("teal", "ochre", "wings", "winged", "wide", "gasp"),
    "Zara": Look("navy", "coral", "sun rays", "winged", "sly", "smile"),
    "Red": Look("red", "red", "cat's ears", "winged", "sly", "smirk"),
    "Blue": Look("blue", "blue", "crown", "domino", "sleepy", "smile"),
    "Green": Look("green", "green", "antlers", "fox", "wide", "smile"),
    "Pink": Look("pink", "pink", "hare's ears", "domino", "merry", "pout"),
    "Orange": Look("orange", "orange", "tricorn", "fox", "sly", "grin"),
    "Yellow": Look("yellow", "yellow", "antennae", "owl", "wide", "grin"),
    "Purple": Look("purple", "purple", "wizard's hat", "bat", "sleepy", "beard"),
    "Cyan": Look("cyan", "cyan", "jester's cap", "winged", "wide", "gasp"),
    "White": Look("white", "white", "top hat", "domino", "sleepy", "moustache"),
    "Brown": Look("brown", "brown", "bear's ears", "owl", "merry", "smile"),
    "Black": Look("black", "black", "crescent", "bat", "sly", "smirk"),
    "Lime": Look("lime", "lime", "sprout", "domino", "wide", "smirk"),
}


def _seed(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace"))


def _look(name: str) -> Look:
    if known := CAST.get(name.strip().title()):
        return known
    rng = Random(_seed(name))
    ground, accent = rng.sample(list(COLOURS), 2)
    return Look(ground, accent, *(rng.choice(list(rack)) for rack in (HATS, MASKS, EYES, MOUTHS)))


def _wear(canvas: Canvas, piece: str, paints: dict[str, str]) -> None:
    paint, shape = piece.split(" ", 1)
    colour = paints[paint.lower()]
    for side in (1, -1) if paint.isupper() else (1,):
        if " " in shape:
            points = placed(((x * side, y) for x, y in outline(shape)), (SIZE / 2, 0), UNIT)
            canvas.line([*points, points[0]], INK, 3.6)
            canvas.polygon(points, colour)
        else:
            x, y, radius = (float(number) * UNIT for number in shape.split(","))
            canvas.disc((SIZE / 2 + x * side, y), radius + 1.6, INK)
            canvas.disc((SIZE / 2 + x * side, y), radius, colour)


@lru_cache(maxsize=256)
def _portrait(look: Look) -> Image.Image:
    ground, hat = COLOURS[look.ground], HATS[look.hat]
    # A guest named for a colour wears it all over, so that it shows at any size.
    plain = look.ground == look.accent
    face = mix(ground, IVORY, 0.55 if plain else 0.92)
    accent = mix(ground, "black", 0.28) if plain else COLOURS[look.accent]
    paints = {"a": accent, "d": "#221c40", "g": GOLD, "i": IVORY, "r": "#f0506a", "f": face}
    canvas = Canvas.blank(SIZE, SIZE, ground)
    mask = f"a {MASKS[look.mask]}"
    for piece in (*hat.behind, f"f {FACE}", *hat.front, *MOUTHS[look.mouth], mask, *EYES[look.eyes]):
        _wear(canvas, piece, paints)
    return canvas.image


def avatar(name: str) -> Picture:
    look = _look(name)
    alt = f"{spoken(name)}: a masked face on {look.ground}. Mask: {look.accent}. Headwear: {look.hat}."
    return Canvas(_portrait(look)).picture(f"avatar-{_seed(name):08x}", alt)


def _round(name: str, radius: int) -> Image.Image:
    image = _portrait(_look(name)).resize((2 * radius, 2 * radius), Image.Resampling.LANCZOS)
    image.putalpha(circle(radius))
    return image


@lru_cache(maxsize=512)
def piece(seat: str, state: str, size: int) -> Image.Image:
    """A token with a ring, and a mark for a body or the side that hides. Shared, so never draw on it."""
    canvas, middle = Canvas(Image.new("RGBA", (size + 8, size + 8))), (size / 2 + 4, size / 2 + 4)
    canvas.disc(middle, size / 2, RINGS[state])
    face = _round(seat, size // 2 - (1 if state == "alive" else 3))
    inset = (canvas.image.width - face.width) // 2
    canvas.image.alpha_composite(face, (inset, inset))
    if state == "body":
        for colour, thickness in ((INK, 0.17), (IVORY, 0.08)):
            for stroke in (((-1, -1), (1, 1)), ((-1, 1), (1, -1))):
                canvas.line(placed(stroke, middle, size * 0.24), colour, size * thickness)
    if state == "hostile":
        corner = size - 3, size - 3
        canvas.disc(corner, 11, INK)
        canvas.mask(corner, 20)
    return canvas.image
