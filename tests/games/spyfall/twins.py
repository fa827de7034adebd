"""Pairs of Spyfall matches that differ only in a secret."""

from dataclasses import replace
from random import Random

from games.core import Cause, Choice, Missed, Setup
from games.spyfall.moves import Abstain, Accuse, Guess
from games.spyfall.rules import SpyfallMatch
from tests.games.selfplay import RandomScript, step_for


def twins(game, seed):
    setup = Setup(seed=seed, people=1 + seed % 2, options={"rounds": 4})
    deal = game.start(setup).deal
    other_spy = next(name for name in deal.table if name != deal.spy)
    other_location = next(name for name in game.locations if name != deal.location)
    for secret, fooled in [
        ({"spy": other_spy}, [name for name in deal.table if name not in (deal.spy, other_spy)]),
        ({"location": other_location}, [deal.spy]),
        ({"people": frozenset(deal.table) - deal.people}, list(deal.table)),
    ]:
        one, other = (SpyfallMatch(setup, each, game.locations) for each in (deal, replace(deal, **secret)))
        yield from _in_step(one, other, fooled, Random(seed))
    yield from _secret_ballots(game, seed)


def _in_step(one, other, fooled, rng):
    while not one.outcome:
        yield one, other, fooled
        decision = one.due()[0]
        if rng.random() < 0.2:
            # Why a move was missed is a secret too.
            for match, cause in ((one, Cause.TIMEOUT), (other, Cause.OUTAGE)):
                match.apply(Missed(at=0, seat=decision.seat, decision=decision.id, cause=cause))
            continue
        offers = tuple(offer for offer in decision.offers if offer.move is not Guess)
        step = step_for(decision, RandomScript(rng).decide(replace(decision, offers=offers)), 0)
        one.apply(step)
        other.apply(step)


def _secret_ballots(game, seed):
    """The spy has guessed in one match, and abstained or accused in the other."""
    for accuses in (False, True):
        one, other = game.start(Setup(seed=seed)), game.start(Setup(seed=seed))
        spy = one.deal.spy
        rest = [name for name in one.seats if name != spy]
        ballot = Accuse(target=rest[0]) if accuses else Abstain()
        for match, move in ((one, Guess(location=one.deal.location)), (other, ballot)):
            script = RandomScript(Random(seed))
            for _ in ("question", "answer"):
                match.apply(step_for(match.due()[0], script.decide(match.due()[0]), 0))
            match.apply(step_for(match.decisions[spy], Choice(move, f"I choose to {move.name}."), 0))
        yield one, other, rest
