"""Pairs of matches in which one seat is a model in the first and a person in the second."""

from dataclasses import replace

from games.bot_among_us.facts import AI, HUMAN, Eliminated, Said, Voted
from games.bot_among_us.match import BotAmongUsMatch
from games.core import Expired, Played, Setup
from tests.games.selfplay import house_scripts, play_steps


def twins(game, seed):
    one = game.start(Setup(seed=seed, people=5, options={"models": 4}))
    changed = next(seat for seat in one.seats.values() if seat.role == AI)
    seats = [
        replace(seat, role=HUMAN, person=True) if seat is changed else seat for seat in one.seats.values()
    ]
    other = BotAmongUsMatch(Setup(seed=seed, people=6, options={"models": 3}), seats)
    rest = [name for name in one.seats if name != changed.name]
    shown = len(one.events)
    yield one, other, rest

    for step in play_steps(one, house_scripts(game, one)):
        new, shown = one.events[shown:], len(one.events)
        if one.outcome or any(event.read(Eliminated) and event.unmasks == changed.name for event in new):
            return
        owner = step.timer.partition(":")[2] if isinstance(step, Expired) else step.seat
        for copy in as_a_person(changed.name, other.phase.id, new) if owner == changed.name else [step]:
            other.apply(copy)
        if new:
            yield one, other, rest


def as_a_person(seat, phase, events):
    """The person makes each of the model's moves at the moment that it showed."""
    for event in events:
        played = {"at": event.at, "seat": seat, "decision": phase}
        if event.read(Said):
            yield Played(**played, move="send_message", arguments={"message": event.speech})
        elif voted := event.read(Voted):
            yield Played(**played, move="vote", arguments={"target": voted.target})
