"""Plays a match as real tables do: out of order, with missed moves, deadlines and restarts."""

from random import Random

from games.core import Cause, Expired, Missed, Refusal, Resumed
from tests.games.selfplay import MOST_STEPS, RandomScript, step_for


def rough_steps(match, seed):
    """Play to the end at random, yielding each step once it has been applied."""
    rng = Random(f"rough:{seed}")
    for _ in range(MOST_STEPS):
        if match.outcome:
            return
        step = _any_step(match, rng)
        try:
            match.apply(step)
        except Refusal:
            # Only a game's own check, such as a rate limit, may refuse a move that was on offer.
            assert step.kind == "played"
            match.decision(step.seat, step.decision).read(step.move, step.arguments)
            step = _expiry(match)
            match.apply(step)
        yield step
    raise AssertionError(f"The match with seed {match.setup.seed} did not end.")


def _expiry(match):
    timer, at = match.next_timer()
    return Expired(at=max(at, match.now), timer=timer)


def _any_step(match, rng):
    expiry = _expiry(match)
    at = match.now + (expiry.at - match.now) * rng.random() / 10
    roll = rng.random()
    if roll < 0.02:
        return Resumed(at=at)
    ready = list(match.decisions.values()) if rng.random() < 0.2 else match.due()
    if roll < 0.06 or not ready:
        return expiry
    decision = rng.choice(ready)
    if roll < 0.14 and decision.due:
        return Missed(at=at, seat=decision.seat, decision=decision.id, cause=rng.choice(list(Cause)))
    return step_for(decision, RandomScript(rng).decide(decision), at)
