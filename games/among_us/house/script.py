"""A house player's mind."""

from random import Random

from games.among_us.knowledge import Knowledge
from games.among_us.moves import Go, Kill, Pass, Report, Say, Skip, Vote, Work
from games.among_us.ship import Ship
from games.core import Choice, Decision, Event, Strength


class HouseScript:
    def __init__(self, ship: Ship, strength: Strength, seat: str, rng: Random) -> None:
        self.ship, self.rng, self.known = ship, rng, Knowledge(seat)

    def observe(self, event: Event) -> None:
        self.known.observe(event)

    def decide(self, decision: Decision) -> Choice:
        known = self.known
        legal = {offer.move: offer.choices for offer in decision.offers}
        culprit = next((s for s in known.caught if s in known.living and s not in known.impostors), None)
        if Vote in legal:
            accused = [s.suspect for s, _ in known.stretch.statements if s.suspect in legal[Vote]["target"]]
            target = culprit or next(iter(accused), None)
            return Choice(Vote(target=target) if target else Skip())
        if Say in legal:
            if any(said.seat == known.seat for said, _ in known.stretch.statements):
                return Choice(Pass())
            text = f"I caught {culprit} in the act." if culprit else "I was doing my tasks."
            return Choice(Say(text=text, suspect=culprit, rooms=known.stretch.rooms()))
        if Kill in legal:
            return Choice(Kill(target=self.rng.choice(legal[Kill]["target"])))
        if Report in legal and not known.impostors:
            return Choice(Report())
        if todo := known.todo():
            return Choice(Work(task=min(todo, key=lambda t: self.ship.distance(known.room, t.room)).label))
        return Choice(Go(room=self.rng.choice(legal[Go]["room"])))
