"""A Spyfall table with a known deal, played by hand."""

from games.core import Cause, Missed, Played, Setup
from games.spyfall.rules import Deal, SpyfallMatch

NAMES = ("Arlo", "Bea", "Cleo", "Dex", "Esme", "Finn", "Gus")


def table(game, size=4, people=(), location="Beach", spy="Dex", seed=0, **options):
    """Arlo asks first."""
    deal = Deal(NAMES[:size], frozenset(people), spy, location, "Arlo")
    return SpyfallMatch(
        Setup(seed=seed, size=size, people=len(people), options=options), deal, game.locations
    )


def play(match, seat, move, **arguments):
    match.apply(Played(at=match.now, seat=seat, decision=match.phase.id, move=move, arguments=arguments))


def miss(match, seat):
    match.apply(Missed(at=match.now, seat=seat, decision=match.phase.id, cause=Cause.TIMEOUT))


def talk(match, target, question="Well?", answer="Quite."):
    play(match, match.asker, "ask", target=target, question=question)
    play(match, target, "answer", answer=answer)


def vote(match, **targets):
    """Everyone left to choose abstains, unless given a target."""
    for seat in list(match.decisions):
        if seat in targets:
            play(match, seat, "accuse", target=targets[seat])
        else:
            play(match, seat, "abstain")
