"""Small hand-dealt tables, and ways to act at them."""

from assets import read_text
from games.bot_among_us import BotAmongUs
from games.bot_among_us.match import BotAmongUsMatch
from games.core import Expired, Pace, Played, Seat, Setup

GAME = BotAmongUs(read_text)


def table(people="Ann Bob Cy Di", models="Max", seed=0, posts_a_minute=None):
    seats = [Seat(name, "human", True) for name in people.split()]
    seats += [Seat(name, "ai", False) for name in models.split()]
    setup = Setup(seed=seed, people=len(people.split()), pace=Pace(posts_a_minute=posts_a_minute))
    return BotAmongUsMatch(setup, seats)


def play(match, seat, move, at=None, thought="", **arguments):
    at = match.now if at is None else at
    match.apply(
        Played(at=at, seat=seat, decision=match.phase.id, move=move, arguments=arguments, thought=thought)
    )


def say(match, seat, line="hi", **how):
    play(match, seat, "send_message", message=line, **how)


def vote(match, **votes):
    for seat, target in votes.items():
        play(match, seat, "vote", target=target)


def tick(match):
    timer, at = match.next_timer()
    match.apply(Expired(at=at, timer=timer))


def run_until(match, done):
    """Let time pass with every model passing its free turns and leaving its vote unanswered."""
    while not done():
        free = [decision for decision in match.due() if len(decision.offers) > 1]
        if free:
            play(match, free[0].seat, "pass")
        else:
            tick(match)


def until_woken(match, seat="Max"):
    run_until(match, lambda: match.decisions[seat].due)
    return match.decisions[seat]


def close_phase(match):
    phase = match.phase.id
    run_until(match, lambda: match.outcome or match.phase.id != phase)


def settle(match, **votes):
    """Play one phase with these votes, and the break after it."""
    vote(match, **votes)
    close_phase(match)
    if not match.outcome:
        close_phase(match)
    return match


def facts(match, kind):
    return [fact for event in match.events if (fact := event.read(kind))]
