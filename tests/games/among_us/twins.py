"""Pairs of Among Us matches that differ only in secrets."""

from dataclasses import replace

from games.among_us.deal import CREWMATE, IMPOSTOR, draw
from games.among_us.match import AmongUsMatch
from games.core import Setup
from tests.games.among_us.staging import NAMES, eject, play, send, staged, turn


def twins(game, seed):
    yield _other_deal(game, seed)
    yield from _unseen_kill(seed)
    yield from _crowd_kill(seed)
    yield from _ejection(seed)


def _but(*seats):
    return [name for name in NAMES if name not in seats]


def _other_deal(game, seed):
    """An impostor and a crewmate swap roles and tasks."""
    setup = Setup(seed=seed, people=2)
    deal = draw(game.ship, setup)
    impostors = [seat.name for seat in deal.seats if seat.role == IMPOSTOR]
    swapped, *others = [seat.name for seat in deal.seats if seat.role == CREWMATE]
    roles = {impostors[0]: CREWMATE, swapped: IMPOSTOR}
    seats = tuple(replace(seat, role=roles.get(seat.name, seat.role)) for seat in deal.seats)
    tasks = {**deal.tasks, swapped: deal.tasks[impostors[0]], impostors[0]: deal.tasks[swapped]}
    other = replace(deal, seats=seats, tasks=tasks)
    return AmongUsMatch(setup, game.ship, deal), AmongUsMatch(setup, game.ship, other), others


def _unseen_kill(seed):
    """A kill and a vent happen in another room, or don't. Only the meeting would tell."""
    one, other = pair = (
        staged(seed=seed, people=("Green", "Pink")),
        staged(seed=seed, people=("Green", "Pink")),
    )
    for match in pair:
        send(match, Red="Medbay", Green="Medbay")
    for first, second in ((("kill", "Green"), "wait"), (("vent", "Security"), "wait")):
        turn(one, Red=first)
        turn(other, Red=second)
        yield one, other, _but("Red", "Blue", "Green")


def _crowd_kill(seed):
    """Either impostor kills in a crowd; then a meeting, in which held answers differ."""
    one, other = pair = staged(seed=seed), staged(seed=seed)
    crew = _but("Red", "Blue", "Green")
    turn(one, Red=("kill", "Green"))
    turn(other, Blue=("kill", "Green"))
    yield one, other, crew
    for match in pair:
        turn(match, Pink="report")
        # The claim is false only where Red killed, and nobody may learn that yet.
        turn(match, Red=("say", {"text": "Not me.", "rooms": ["Admin"]}))
    yield one, other, crew
    for match in pair:
        turn(match)
    play(one, "Red", "vote", target="Pink")
    play(other, "Red", "skip")
    yield one, other, crew


def _ejection(seed):
    """The ejected seat was an impostor, or wasn't."""
    one, other = pair = staged(seed=seed), staged(seed=seed, impostors=("Green", "Blue"))
    for caller, target in (("Pink", "Red"), ("Orange", None)):
        for match in pair:
            turn(match, **{caller: "button"})
            eject(match, target)
        yield one, other, _but("Red", "Blue", "Green")
