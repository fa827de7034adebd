"""How house players spend their ticks."""

from collections.abc import Mapping
from itertools import pairwise, permutations
from random import Random

from games.among_us.deal import CROWD
from games.among_us.house.talk import Talk
from games.among_us.knowledge import Knowledge
from games.among_us.moves import Button, CarryOn, Go, Kill, Report, Vent, Wait, Watch, Work
from games.among_us.ship import Ship, Task
from games.core import Choice, Move, Strength
from games.core.wording import counted, listed

Legal = Mapping[type[Move], Mapping[str, tuple[str, ...]]]

PATIENCE = 3
"""The ticks that a strong impostor waits for a lone victim before it risks a crowd."""


class Roaming:
    def __init__(self, ship: Ship, known: Knowledge, talk: Talk, strength: Strength, rng: Random) -> None:
        self.ship, self.known, self.talk, self.strength, self.rng = ship, known, talk, strength, rng

    def as_crewmate(self, legal: Legal) -> Choice:
        known, ship = self.known, self.ship
        if Report in legal:
            return self.talk.open(Report)
        if scene := next(iter(known.stretch.bodies.values()), None):
            return Choice(Go(room=scene), f"There's a body in {scene}, and I have to report it.")
        if (culprit := self.talk.culprit()) and known.may_press() and self.strength is not Strength.EASY:
            if Button in legal:
                return self.talk.open(Button)
            return Choice(Go(room=ship.hub), f"{culprit} is an impostor. I need the button.")
        if CarryOn in legal:
            return Choice(CarryOn(), "Nothing here changes my plan.")
        if self.strength is Strength.EASY and self.rng.random() < 0.25:
            return self._wander("I'll have a look around first.")
        if todo := known.todo():
            task = self._next_task(todo)
            return Choice(
                Work(task=task.label), f"{counted(len(todo), 'task')} to go, and {task.name} is next."
            )
        if Watch in legal and known.stretch.trail.get(known.tick - 1) != known.room:
            room = self.rng.choice(legal[Watch]["room"])
            return Choice(Watch(room=room), f"My tasks are done, so I'll check on {room}.")
        return self._wander("My tasks are done, so I'll patrol for bodies.")

    def as_impostor(self, legal: Legal) -> Choice:
        known = self.known
        crew = [seat for seat in known.company if seat not in known.impostors]
        if Kill in legal and (why := self._reason_to_kill(crew)):
            accusers = [seat for seat in crew if seat in self.talk.enemies()]
            return Choice(Kill(target=self.rng.choice(accusers or crew)), why)
        if Report in legal:
            return self._leave_body(legal, crew)
        if self.strength is Strength.HARD and known.ready <= known.tick + 1 and (stalk := self._stalk(crew)):
            return stalk
        if CarryOn in legal:
            return Choice(CarryOn(), "Not yet. I'll keep looking busy.")
        if self.strength is Strength.EASY and Vent in legal and self.rng.random() < 0.3:
            return Choice(Vent(room=self.rng.choice(legal[Vent]["room"])), "The vent is quicker.")
        task = self._next_task(known.todo() or [t for t in known.tasks.values() if t.room != known.room])
        return Choice(Work(task=task.label), f"Faking {task.name} gives me a reason to be in {task.room}.")

    def _next_task(self, tasks: list[Task]) -> Task:
        here, distance = self.known.room, self.ship.distance
        if self.strength is Strength.EASY:
            return self.rng.choice(tasks)
        nearest = min(tasks, key=lambda task: distance(here, task.room))
        if self.strength is Strength.MEDIUM or nearest.room == here:
            return nearest
        rooms = sorted(dict.fromkeys(task.room for task in tasks), key=lambda room: distance(here, room))
        # Planning only the nearest five rooms keeps the search small.
        tour = min(
            permutations(rooms[:5]), key=lambda way: sum(distance(*leg) for leg in pairwise((here, *way)))
        )
        return next(task for task in tasks if task.room == tour[0])

    def _wander(self, thought: str) -> Choice:
        far = [room for room in self.ship.rooms if self.ship.distance(self.known.room, room) > 1]
        return Choice(Go(room=self.rng.choice(far)), thought)

    def _reason_to_kill(self, crew: list[str]) -> str | None:
        known = self.known
        if len(crew) == 1:
            return f"{crew[0]} is here with no witness."
        if self.strength is Strength.EASY:
            return "My kill is ready, so why wait?"
        if self.strength is Strength.MEDIUM:
            return "I'll chance it with others here." if self.rng.random() < 0.3 else None
        alive = len(known.living) + len(known.stretch.bodies) - known.stretch.kills
        if alive - 1 <= 2 * sum(seat in known.living for seat in known.impostors):
            return "One more kill wins it, whoever sees."
        if len(known.company) + 1 >= CROWD and known.tick >= known.ready + PATIENCE:
            return "Nobody will be alone with me, but in this crowd they can't tell who did it."
        return None

    def _leave_body(self, legal: Legal, crew: list[str]) -> Choice:
        if crew:
            if self.strength is Strength.EASY:
                return self._wander(f"{listed(crew)} can see the body. Time to go.")
            return self.talk.open(Report)
        if Vent in legal and (self.strength is not Strength.HARD or self.rng.random() < 0.5):
            return Choice(
                Vent(room=self.rng.choice(legal[Vent]["room"])), "The vent gets me clear of the body."
            )
        return self._wander("I need to be far away when this body is found.")

    def _stalk(self, crew: list[str]) -> Choice | None:
        known = self.known
        if crew:
            if cover := next((task for task in known.todo() if task.room == known.room), None):
                return Choice(Work(task=cover.label), f"I'll look busy and stay near {listed(crew)}.")
            return Choice(Wait(), f"I'll stay near {listed(crew)} until my chance comes.")
        for seat in self.rng.sample(known.living, len(known.living)):
            room = known.stretch.sightings.get(seat, {}).get(known.tick)
            if room and room != known.room and seat not in known.impostors:
                return Choice(Go(room=room), f"{seat} went to {room}. I'll follow.")
        return None
