"""Plays a match straight on its rules, with no runner, storage or clock."""

from random import Random

from games.core import Choice, Expired, Played, Strength, visible

MOST_STEPS = 20_000


class RandomScript:
    """Picks any legal move."""

    def __init__(self, rng):
        self.rng = rng

    def observe(self, event):
        pass

    def decide(self, decision):
        offer = self.rng.choice(decision.offers)
        values = {}
        for argument in offer.move.arguments():
            allowed = offer.choices.get(argument.name, ())
            if argument.limit is not None:
                values[argument.name] = f"words {self.rng.randrange(1000)}"
            elif argument.required or (allowed and self.rng.random() < 0.5):
                values[argument.name] = self.rng.choice(allowed)
        return Choice(decision.read(offer.move.name, values))


def house_scripts(game, match, strength_of=lambda seat: Strength.HARD):
    return {
        name: game.house(strength_of(seat), name, Random(f"house:{match.setup.seed}:{name}"))
        for name, seat in match.seats.items()
    }


def random_scripts(match):
    return {name: RandomScript(Random(f"random:{match.setup.seed}:{name}")) for name in match.seats}


def step_for(decision, choice, at):
    return Played(
        at=at,
        seat=decision.seat,
        decision=decision.id,
        move=choice.move.name,
        arguments=choice.move.model_dump(mode="json"),
        thought=choice.thought,
    )


def play_steps(match, scripts):
    """Play to the end, yielding each step once it has been applied."""
    shown = dict.fromkeys(scripts, 0)
    for _ in range(MOST_STEPS):
        if match.outcome:
            return
        if due := match.due():
            seat = due[0].seat
            for event in visible(match.events[shown[seat] :], seat):
                scripts[seat].observe(event)
            shown[seat] = len(match.events)
            step = step_for(due[0], scripts[seat].decide(due[0]), match.now)
        else:
            timer, at = match.next_timer()
            step = Expired(at=at, timer=timer)
        match.apply(step)
        yield step
    raise AssertionError(f"The match with seed {match.setup.seed} did not end.")


def play_out(match, scripts):
    return list(play_steps(match, scripts))
