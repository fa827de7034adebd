"""The card that closes a match: who was who, who won, and what it did to their ratings."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.pictures.avatars import piece
from bot.pictures.canvas import Canvas
from bot.pictures.lettering import spoken, width, wrapped
from bot.pictures.picture import Picture
from bot.pictures.shapes import CROWN, DOWN, UP
from bot.pictures.sheet import LEFT, RIGHT, check_room, sheet
from bot.pictures.style import BODY, FELT, GOLD, INK, MINT, MIST, ROSE, SMALL, mix

MOST_SEATS = 12
ROW = 80


@dataclass(frozen=True, slots=True)
class SeatResult:
    alias: str
    role: str
    holder: str
    won: bool
    kind: str = ""
    """Such as "scripted", "model" or "person"."""
    hidden: bool = False
    """On the side that hides."""
    points: int | None = None
    rating: int | None = None
    """As shown, after the match. None if it was unrated."""
    change: int | None = None


@dataclass(frozen=True, slots=True)
class EndCard:
    title: str
    ending: str
    seats: Sequence[SeatResult]
    cost: str = ""
    note: str = ""
    """For the foot of the card, such as the match's id or why it was unrated."""


def _draw_rating(canvas: Canvas, seat: SeatResult, y: float) -> None:
    x = RIGHT - 14
    if seat.rating is not None:
        canvas.text((x, y - 15), str(seat.rating), BODY, align="r")
    if seat.change is not None:
        colour = MINT if seat.change > 0 else ROSE if seat.change else MIST
        change = f"{seat.change:+}".replace("-", "−") if seat.change else "±0"
        taken = canvas.text((x, y + 16), change, SMALL, colour, align="r")
        if seat.change:
            canvas.emblem(UP if seat.change > 0 else DOWN, (x - taken - 12, y + 16), 14, colour)


def _draw_seat(canvas: Canvas, seat: SeatResult, y: float, rated: bool) -> None:
    box = LEFT, y - 37, RIGHT, y + 37
    canvas.card(
        box, mix(FELT, GOLD, 0.1) if seat.won else mix(FELT, INK, 0.25), edge=GOLD if seat.won else None
    )
    canvas.stamp(piece(seat.alias, "hostile" if seat.hidden else "alive", 58), (LEFT + 39, y))
    middle = RIGHT - (156 if rated else 60)
    x, end = LEFT + 82, middle - 52
    taken = canvas.text((x, y - 15), seat.alias, BODY, room=200) + 12
    canvas.text((x + taken, y - 14), seat.role, SMALL, ROSE if seat.hidden else MIST, room=end - x - taken)
    kind = f"· {seat.kind}" if seat.kind else ""
    taken = canvas.text((x, y + 16), seat.holder, room=end - x - min(width(kind, SMALL), 140) - 6)
    canvas.text((x + taken + 6, y + 16), kind, SMALL, MIST, room=140)
    verdict = y if seat.points is None else y - 15
    if seat.won:
        canvas.emblem(CROWN, (middle - 30, verdict - 1), 22, GOLD)
        canvas.text((middle - 13, verdict), "Won", SMALL, GOLD)
    else:
        canvas.text((middle, verdict), "Lost", SMALL, MIST, align="m")
    if seat.points is not None:
        points = f"{seat.points} pt" + "s" * (seat.points != 1)
        canvas.text((middle, y + 16), points, align="m", room=96)
    _draw_rating(canvas, seat, y)


def _describe(seat: SeatResult, name_length: int) -> str:
    parts = [spoken(seat.role, 16), spoken(seat.holder, name_length), "won" if seat.won else "lost"]
    if seat.points is not None:
        parts.append(f"{seat.points} pts")
    if seat.rating is not None:
        parts.append(f"{seat.rating}" + ("" if seat.change is None else f" ({seat.change:+})"))
    return f"{spoken(seat.alias, 12)}: {', '.join(parts)}."


def end_card(card: EndCard) -> Picture:
    check_room(card.seats, MOST_SEATS, "seats")
    lines = wrapped(card.ending, BODY, RIGHT - LEFT, 3)
    top = 92 + 34 * len(lines)
    foot = top + ROW * len(card.seats) + 24
    canvas = sheet(foot + 36, card.title)
    for index, line in enumerate(lines):
        canvas.text((LEFT, 96 + 34 * index), line, BODY, room=RIGHT - LEFT)
    rated = any(seat.rating is not None for seat in card.seats)
    for index, seat in enumerate(sorted(card.seats, key=lambda seat: not seat.won)):
        _draw_seat(canvas, seat, top + ROW * (index + 0.5), rated)
    taken = canvas.text((RIGHT, foot), card.cost, SMALL, MIST, align="r")
    canvas.text((LEFT, foot), card.note, SMALL, MIST, room=RIGHT - LEFT - taken - 16)
    seats = (_describe(seat, 240 // len(card.seats)) for seat in card.seats)
    alt = [f"{spoken(card.title)}.", spoken(card.ending, 160), *seats, card.cost]
    return canvas.picture("ending", " ".join(alt).strip())
