"""The ship's map: one moment for a seat's panel, or a whole match as a film."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from PIL import Image

from bot.pictures.avatars import RINGS, piece
from bot.pictures.canvas import Box, Canvas
from bot.pictures.deck import AREA, CORRIDOR, LIT, OWN, Deck, centre, deck, draw_room, draw_vent
from bot.pictures.lettering import spoken, width, wrapped
from bot.pictures.palette import gif, indexed
from bot.pictures.picture import Picture
from bot.pictures.shapes import Point, between
from bot.pictures.sheet import LEFT, RIGHT
from bot.pictures.style import BODY, GOLD, INK, MIST, SMALL, WIDTH
from games.core import Refusal, Scene, Token

MOST_SCENES = 100
STATES = {"you": "you", "alive": "", "hostile": "impostor", "body": "body"}
ROSTER_TOP, ROSTER_ROW, ROSTER_COLUMNS = AREA[3] + 16, 54, 4


def _occupy(canvas: Canvas, name: str, box: Box, tokens: Sequence[Token]) -> Box:
    """Draw a room with its tokens, made taller if they need more rows. Gives the box that it took."""
    rows = math.ceil(len(tokens) / 4)
    size, across = 50 if len(tokens) <= 3 else 40, math.ceil(len(tokens) / rows)
    more = (rows - 1) * 17
    left, top, right, bottom = box = box[0], box[1] - more, box[2], box[3] + more
    if any(each.state == "you" for each in tokens):
        canvas.card((left - 3, top - 3, right + 3, bottom + 3), GOLD, 19)
        draw_room(canvas, name, box, GOLD, OWN)
    else:
        draw_room(canvas, name, box, MIST, LIT)
    for row in range(rows):
        line = tokens[row * across : (row + 1) * across]
        y = (top + 31 + bottom) / 2 + (row - (rows - 1) / 2) * size
        for index, each in enumerate(line):
            x = centre(box)[0] + (index - (len(line) - 1) / 2) * (size + (across < 4) * 3)
            canvas.stamp(piece(each.seat, each.state, size), (x, y))
    return box


def _draw_route(canvas: Canvas, way: Sequence[Point]) -> None:
    canvas.line(way, GOLD, 7)
    if length := math.dist(way[0], way[-1]):
        x, y = way[len(way) // 2]
        dx, dy = (way[-1][0] - way[0][0]) / length, (way[-1][1] - way[0][1]) / length
        tips = (13, 0), (-8, 13), (-8, -13)
        canvas.polygon([(x + on * dx - off * dy, y + on * dy + off * dx) for on, off in tips], GOLD)


def _draw_number(canvas: Canvas, at: Point, number: int) -> None:
    canvas.disc(at, 18, INK)
    canvas.disc(at, 16, GOLD)
    canvas.text(at, str(number), SMALL, INK, align="m")


def _by_place(scene: Scene) -> dict[str, list[Token]]:
    places = defaultdict(list)
    for each in sorted(scene.tokens, key=lambda each: each.state != "you"):
        places[each.place].append(each)
    return places


def _draw_action(canvas: Canvas, ship: Deck, scene: Scene) -> None:
    for leg in dict.fromkeys(leg for route in scene.routes for leg in pairwise(route)):
        _draw_route(canvas, ship.corridors.get(leg) or [centre(ship.rooms[name]) for name in leg])
    taken = {name: _occupy(canvas, name, ship.rooms[name], here) for name, here in _by_place(scene).items()}
    goals = defaultdict(list)
    for number, route in enumerate(scene.routes, 1):
        if route:
            goals[route[-1]].append(number)
    for name, numbers in goals.items():
        box = taken.get(name, ship.rooms[name])
        y = box[3] + 11 if name in taken else box[3] - 28
        for index, number in enumerate(numbers):
            _draw_number(canvas, (centre(box)[0] + (index - (len(numbers) - 1) / 2) * 34, y), number)


def _draw_key(canvas: Canvas, scene: Scene) -> None:
    for index, each in enumerate(scene.tokens):
        row, column = divmod(index, ROSTER_COLUMNS)
        x, y = LEFT + column * (RIGHT - LEFT) / ROSTER_COLUMNS, ROSTER_TOP + (row + 0.5) * ROSTER_ROW
        canvas.stamp(piece(each.seat, each.state, 44), (x + 22, y))
        note = STATES[each.state]
        canvas.text((x + 54, y - 11 * bool(note)), each.seat, room=108)
        canvas.text((x + 54, y + 12), note, 20, RINGS[each.state])
    x, y = float(LEFT), canvas.image.height - 32
    canvas.line([(x + 6, y), (x + 38, y)], CORRIDOR, 12)
    x += 76 + canvas.text((x + 54, y), "corridor", colour=MIST)
    if scene.secret_paths:
        draw_vent(canvas, [between((x - 6, y), (x + 38, y), step / 4) for step in range(5)])
        x += 76 + canvas.text((x + 50, y), "vent", colour=MIST)
    if any(scene.routes):
        _draw_route(canvas, [(x + step, y) for step in (0, 20, 40)])
        _draw_number(canvas, (x + 60, y), 1)
        canvas.text((x + 86, y), "the way to each task", colour=MIST)


def _draw(scene: Scene, most_tokens: int) -> Canvas:
    height = ROSTER_TOP + math.ceil(most_tokens / ROSTER_COLUMNS) * ROSTER_ROW + 60
    ship = deck(scene.places, scene.paths, scene.secret_paths, height)
    canvas = Canvas(ship.image.copy())
    size = 30 if width(scene.caption, 30) <= RIGHT - LEFT else SMALL
    lines = wrapped(scene.caption, size, RIGHT - LEFT, 2)
    for index, line in enumerate(lines):
        y = 42 + (index - (len(lines) - 1) / 2) * BODY
        canvas.text((WIDTH / 2, y), line, size, GOLD, align="m", room=RIGHT - LEFT)
    _draw_action(canvas, ship, scene)
    _draw_key(canvas, scene)
    return canvas


def _describe(scene: Scene) -> str:
    parts = [spoken(scene.caption, 200).rstrip(".")]
    for place, here in _by_place(scene).items():
        names = (f"{spoken(each.seat)} ({STATES[each.state]})".removesuffix(" ()") for each in here)
        parts.append(f"In {place}: {', '.join(names)}")
    for number, route in enumerate(scene.routes, 1):
        if route:
            parts.append(f"Task {number}: {', then '.join(route[1:]) or 'here'}")
    return ". ".join(filter(None, parts)) + "."


def scene(scene: Scene) -> Picture:
    image = indexed(_draw(scene, len(scene.tokens)).image)
    return Canvas(image).picture("map", f"Map of the ship. {_describe(scene)}")


def _frames(scenes: Sequence[Scene]) -> Iterator[Image.Image]:
    most_tokens = max(len(moment.tokens) for moment in scenes)
    for number, moment in enumerate(scenes, 1):
        canvas = _draw(moment, most_tokens)
        y = canvas.image.height - 32
        start, end = (RIGHT - 130, y), (RIGHT - 6, y)
        canvas.line([start, end], CORRIDOR, 6)
        canvas.line([start, between(start, end, number / len(scenes))], GOLD, 10)
        yield indexed(canvas.image)


def animation(scenes: Sequence[Scene]) -> Picture:
    """A looping GIF, which every Discord client and browser plays."""
    if not 0 < len(scenes) <= MOST_SCENES:
        raise Refusal(f"An animated map shows 1 to {MOST_SCENES} moments, not {len(scenes)}.")
    film = gif(_frames(scenes), [1100] * (len(scenes) - 1) + [4000])
    alt = f"Animated map of the ship over {len(scenes)} moments. First: {_describe(scenes[0])}"
    return Picture("map.gif", film, f"{alt} Last: {_describe(scenes[-1])}")
