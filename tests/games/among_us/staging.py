"""Sets up a moment of Among Us with known roles, places and tasks."""

from dataclasses import replace

from assets import read_text
from games.among_us import AmongUs
from games.among_us.deal import COLOURS, CREWMATE, IMPOSTOR, STANDARD, Deal
from games.among_us.match import AmongUsMatch
from games.among_us.ship import Task
from games.core import Expired, Played, Seat, Setup, visible

GAME = AmongUs(read_text)
NAMES = COLOURS[:7]
"""Red, Blue, Green, Pink, Orange, Yellow, Purple."""
CARD = Task(name="Swipe Card", room="Admin", ticks=1)
GARBAGE = Task(name="Empty Garbage", room="Cafeteria", ticks=2)
REACTOR = Task(name="Start Reactor", room="Reactor", ticks=2)


def staged(
    *,
    impostors=("Red", "Blue"),
    names=NAMES,
    people=(),
    tasks=(CARD, GARBAGE, REACTOR),
    seed=0,
    options=None,
    **table,
):
    """A match at tick 1. Unless the table says otherwise, the kill is ready."""
    seats = tuple(Seat(name, IMPOSTOR if name in impostors else CREWMATE, name in people) for name in names)
    table = replace(STANDARD, **{"cooldown": 0, "impostors": len(impostors), **table})
    setup = Setup(seed=seed, people=len(people), options=options or {})
    return AmongUsMatch(setup, GAME.ship, Deal(table, seats, dict.fromkeys(names, tasks)))


def play(match, seat, move, **arguments):
    decision = match.decision(seat)
    match.apply(Played(at=match.now, seat=seat, decision=decision.id, move=move, arguments=arguments))


def expire(match):
    timer, at = match.next_timer()
    match.apply(Expired(at=at, timer=timer))


def turn(match, **moves):
    """Play one phase. A move is a name, or a name and its one value or its arguments; the others idle."""
    phase = match.phase.id
    # Seats that nobody is waiting for go first, before the last due move ends the tick.
    for seat in sorted(moves, key=lambda seat: match.decisions[seat].due):
        name, value = (moves[seat], {}) if isinstance(moves[seat], str) else moves[seat]
        if isinstance(value, str):
            (move,) = (move for move in GAME.moves if move.name == name)
            value = {move.arguments()[0].name: value}
        play(match, seat, name, **value)
    while not match.outcome and match.phase.id == phase:
        if due := match.due():
            idle = next(
                name for name in ("carry_on", "wait", "pass", "skip") if name in offered(match, due[0].seat)
            )
            play(match, due[0].seat, idle)
        else:
            expire(match)


def send(match, **rooms):
    """Walk seats to rooms, while the rest wait."""
    turn(match, **{seat: ("go", room) for seat, room in rooms.items()})
    while any(match.deck.living[seat].room != room for seat, room in rooms.items()):
        turn(match)


def eject(match, target):
    """End the meeting's talk, and have everyone else vote for the target, or skip for None."""
    while not match.meeting.voting:
        turn(match)
    turn(match, **{seat: ("vote", target) for seat in match.decisions if target not in (seat, None)})


def witnessed_kill():
    match = staged()
    send(match, Red="Admin", Green="Admin", Pink="Admin")
    turn(match, Red=("kill", "Green"))
    return match


def offered(match, seat):
    return {offer.move.name: offer.choices for offer in match.decisions[seat].offers}


def told(match, seat):
    return "\n".join(event.text for event in visible(match.events, seat) if event.text)


def due(match):
    return {decision.seat for decision in match.due()}


def panel(match, seat):
    return GAME.panel(seat, visible(match.events, seat))
