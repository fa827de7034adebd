"""Outlines: a short notation for curved shapes, and the emblems that pictures share."""

from collections.abc import Iterable
from functools import cache

Point = tuple[float, float]


def between(start: Point, end: Point, share: float = 0.5) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def curve(start: Point, pull: Point, end: Point, steps: int = 7) -> list[Point]:
    shares = (step / steps for step in range(steps + 1))
    weights = (((1 - t) ** 2, 2 * t * (1 - t), t**2) for t in shares)
    return [
        (a * start[0] + b * pull[0] + c * end[0], a * start[1] + b * pull[1] + c * end[1])
        for a, b, c in weights
    ]


@cache
def outline(notation: str) -> tuple[Point, ...]:
    """A closed shape from "x,y" points. One marked "!" is a corner, and the others pull the edge into curves.

    After a leading "|" the points are the right half, top to bottom, of a shape mirrored about x = 0.
    """
    nodes = []
    for word in notation.removeprefix("|").split():
        x, y = word.removesuffix("!").split(",")
        nodes.append(((float(x), float(y)), word.endswith("!")))
    if notation.startswith("|"):
        nodes += [((-x, y), corner) for (x, y), corner in reversed(nodes) if x]
    points: list[Point] = []
    for index, (point, corner) in enumerate(nodes):
        neighbours = nodes[index - 1], nodes[(index + 1) % len(nodes)]
        start, end = (other if sharp else between(point, other) for other, sharp in neighbours)
        points += [point] if corner else curve(start, point, end)
    return tuple(points)


def placed(points: Iterable[Point], at: Point, scale: float) -> list[Point]:
    return [(at[0] + x * scale, at[1] + y * scale) for x, y in points]


# Emblems are 20 across, around the origin.
SPADE = "|0,-10! 4,-5 10,-1 9,6 3,6 1,3! 2,8 4,10!"
HEART = "|0,-5! 2,-10 10,-9 10,-1 4,5 0,10!"
DIAMOND = "|0,-10! 3,-4 8,0! 3,4 0,10!"
CLUB = "|0,-10! 5,-10 5,-4 3,-2! 9,-4 11,3 6,7 1,3! 2,8 4,10!"
SUITS = SPADE, HEART, CLUB, DIAMOND
CROWN = "|0,-9! 4,0! 10,-6! 8,8!"
STAR = "|0,-10! 3,-4! 10,-3! 5,2! 6,9! 0,6!"
CROSS = "|0,-3! 7,-10! 10,-7! 3,0! 10,7! 7,10! 0,3!"
UP = "|0,-8! 9,7!"
DOWN = "|9,-7! 0,8!"
SQUARE = "|8,-8! 8,8!"
DISC = "|9,-9 9,9"
DOMINO = "|0,-3! 5,-7 10,-6! 10,3 4,7 0,2!"
