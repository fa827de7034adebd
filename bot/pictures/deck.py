"""The ship with nobody aboard: where its rooms stand and how its corridors run. Worked out once a map."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from PIL import Image

from bot.pictures.canvas import Box, Canvas
from bot.pictures.lettering import width
from bot.pictures.shapes import Point, between, curve, placed
from bot.pictures.sheet import frame
from bot.pictures.style import FELT, GOLD, INK, IVORY, MINT, MIST, RULE, SMALL, WIDTH, mix
from games.core import Place

Paths = tuple[tuple[str, str], ...]
ROOM_WIDTH, WIDEST_ROOM, ROOM_HEIGHT = 168, 204, 88
AREA = 22, 84, WIDTH - 22, 820
BENDS = 0, 30, -30, 60, -60, 90, -90, 130, -130
CORRIDOR, HULL = mix(RULE, IVORY, 0.12), mix(INK, FELT, 0.45)
LIT, OWN = mix(FELT, MIST, 0.14), mix(FELT, GOLD, 0.16)
"""A room with someone in it, and the viewer's own."""


@dataclass(frozen=True, slots=True)
class Deck:
    image: Image.Image
    rooms: Mapping[str, Box]
    corridors: Mapping[tuple[str, str], list[Point]]
    """The visible stretch between two rooms, under both orders of their names."""


def centre(box: Box) -> Point:
    return between(box[:2], box[2:])


def draw_room(canvas: Canvas, name: str, box: Box, edge: str = CORRIDOR, fill: str = FELT) -> None:
    canvas.card(box, fill, 16, edge)
    canvas.text((centre(box)[0], box[1] + 19), name, SMALL, align="m", room=box[2] - box[0] - 12)


def draw_vent(canvas: Canvas, way: list[Point]) -> None:
    walked = 7.0
    for start, end in pairwise(way):
        walked += math.dist(start, end)
        if walked >= 10:
            canvas.disc(end, 3.2, MINT)
            walked -= 10


def _rooms(places: tuple[Place, ...]) -> dict[str, Box]:
    left, top, right, bottom = AREA
    rooms: dict[str, Box] = {}
    for place in places:
        across = min(max(ROOM_WIDTH, width(place.name, SMALL) + 20), WIDEST_ROOM)
        x, y = left + place.x * (right - left - across), top + place.y * (bottom - top - ROOM_HEIGHT)
        rooms[place.name] = round(x), round(y), round(x + across), round(y + ROOM_HEIGHT)
    return rooms


def _inside(point: Point, box: Box, margin: float = 0) -> bool:
    return box[0] - margin < point[0] < box[2] + margin and box[1] - margin < point[1] < box[3] + margin


def _way(rooms: Mapping[str, Box], path: tuple[str, str], taken: Sequence[Point] = ()) -> list[Point]:
    """The straightest line between two rooms' walls that keeps clear of other rooms and of taken points."""
    ends = [rooms[name] for name in path]
    start, end = map(centre, ends)
    middle, length = between(start, end), math.dist(start, end) or 1
    across = (start[1] - end[1]) / length, (end[0] - start[0]) / length
    reach = (length + WIDEST_ROOM) / 2
    others = [
        box for name, box in rooms.items() if name not in path and math.dist(centre(box), middle) < reach
    ]
    near = [point for point in taken if math.dist(point, middle) < length / 2]

    def bent(bend: int) -> list[Point]:
        way = curve(start, placed([across], middle, bend)[0], end, int(length / 3) + 2)
        return [point for point in way if not any(_inside(point, box) for box in ends)] or [middle]

    def clashes(way: list[Point]) -> int:
        return sum(
            any(_inside(point, box, 9) for box in others)
            or any(math.dist(point, other) < 15 for other in near)
            for point in way[::3]
        )

    clear = next((way for way in map(bent, BENDS) if not clashes(way)), None)
    return clear or min(map(bent, BENDS), key=clashes)


def _coarse(way: list[Point]) -> list[Point]:
    return [*way[::8], way[-1]]


@lru_cache(maxsize=8)
def deck(places: tuple[Place, ...], paths: Paths, secret_paths: Paths, height: int) -> Deck:
    canvas, rooms = frame(height), _rooms(places)
    corridors = {path: _way(rooms, path) for path in paths}
    corridors |= {(end, start): way[::-1] for (start, end), way in corridors.items()}
    for path in paths:
        canvas.line(_coarse(corridors[path]), HULL, 44)
    for left, top, right, bottom in rooms.values():
        canvas.card((left - 10, top - 10, right + 10, bottom + 10), HULL, 24)
    for path in paths:
        canvas.line(_coarse(corridors[path]), CORRIDOR, 12)
    taken = [point for path in paths for point in corridors[path][::3]]
    for path in secret_paths:
        draw_vent(canvas, _way(rooms, path, taken))
    for name, box in rooms.items():
        draw_room(canvas, name, box)
    return Deck(canvas.image, rooms, corridors)
