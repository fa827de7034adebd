"""What one seat knows, from the events that it saw. Its panel and its house player both read this."""

from dataclasses import dataclass, field

from games.among_us import facts
from games.among_us.deal import PRESSES
from games.among_us.ship import Task
from games.core import Ended, Event, Fact

_READ: dict[str, type[Fact]] = {
    fact.kind: fact
    for fact in (
        *(facts.Briefed, facts.Boarded, facts.Ordered, facts.Progressed, facts.Cooling, Ended),
        *(facts.Looked, facts.Acted, facts.Crossed, facts.Watched, facts.Killed),
        *(facts.Called, facts.Said, facts.Counted, facts.Ejected),
    )
}


@dataclass(frozen=True, slots=True)
class Deed:
    """Something that only an impostor can do: a kill, or with no victim, a vent."""

    room: str
    victim: str | None = None


@dataclass(slots=True)
class Death:
    """A kill in the seat's own room."""

    room: str
    tick: int
    idle: list[str]
    """The others there who weren't seen doing something else."""


@dataclass(slots=True)
class Stretch:
    """What a seat saw from one meeting to the end of the next."""

    trail: dict[int, str] = field(default_factory=dict)
    """Its own room as each tick began."""
    sightings: dict[str, dict[int, str]] = field(default_factory=dict)
    """The same for the others, where it could tell."""
    bodies: dict[str, str] = field(default_factory=dict)
    deaths: dict[str, Death] = field(default_factory=dict)
    kills: int = 0
    """Impostors learn of each one from their shared cooldown."""
    meeting: facts.Called | None = None
    statements: list[tuple[facts.Said, str]] = field(default_factory=list)

    def rooms(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.trail.values()))

    def last_seen(self, seat: str) -> tuple[int, str] | None:
        return max(self.sightings.get(seat, {}).items(), default=None)


class Knowledge:
    def __init__(self, seat: str) -> None:
        self.seat = seat
        self.impostors: tuple[str, ...] = ()
        """The seat's own side, if it is one of them."""
        self.table = facts.Boarded(seats=(), impostors=0, cooldown=0, tick_limit=0, alarm=0)
        self.living: list[str] = []
        """Those not known to be dead or ejected."""
        self.tasks: dict[str, Task] = {}
        self.ticks_left: dict[str, int] = {}
        self.tick, self.ready = 0, 0
        self.room, self.order, self.ending = "", "", ""
        self.company: tuple[str, ...] = ()
        self.caught: dict[str, Deed] = {}
        self.ejected: dict[str, bool | None] = {}
        self.stretches = [Stretch()]
        self.news: list[str] = []
        """The narration since the tick before this one began."""
        self._this_tick = 0

    @property
    def stretch(self) -> Stretch:
        return self.stretches[-1]

    def todo(self) -> list[Task]:
        """The tasks left, or for an impostor those not yet faked."""
        return [task for label, task in self.tasks.items() if self.ticks_left[label]]

    def may_press(self) -> bool:
        pressers = [s.meeting.caller for s in self.stretches if s.meeting and not s.meeting.victims]
        return self.seat not in pressers and len(pressers) < PRESSES

    def observe(self, event: Event) -> None:
        if event.kind not in _READ:
            return
        fact = event.read(_READ[event.kind])
        self._note_own(fact)
        self._note_sight(fact)
        self._note_meeting(fact, event.speech)
        if event.text and not isinstance(fact, facts.Briefed | facts.Boarded | facts.Said | facts.Cooling):
            self.news.append(event.text)

    def _note_own(self, fact: Fact | None) -> None:
        match fact:
            case facts.Briefed():
                self.impostors = fact.impostors
                self.tasks = {task.label: task for task in fact.tasks}
                self.ticks_left = {task.label: task.ticks for task in fact.tasks}
            case facts.Boarded():
                self.table, self.living = fact, list(fact.seats)
            case facts.Ordered():
                self.order = fact.order
            case facts.Progressed():
                self.ticks_left[fact.task] = fact.ticks_left
            case facts.Cooling():
                self.ready = fact.ready
                self.stretch.kills += bool(self.stretch.trail)
            case Ended():
                self.ending = fact.summary

    def _note_sight(self, fact: Fact | None) -> None:
        match fact:
            case facts.Looked():
                self._enter(fact)
            case facts.Acted():
                self._saw(fact.leaving, self.tick + 1)
                self._catch(fact.venting, Deed(fact.room))
                for death in self.stretch.deaths.values():
                    if death.tick == self.tick:
                        death.idle = [s for s in death.idle if s not in (*fact.working, *fact.watching)]
            case facts.Crossed():
                self._saw(fact.heading, self.tick + 1)
            case facts.Watched():
                self._saw(dict.fromkeys(fact.seats, fact.room), self.tick)
                self._found(fact.bodies, fact.room)
            case facts.Killed():
                if fact.victim in self.living:
                    others = [seat for seat in self.company if seat != fact.victim]
                    self.stretch.deaths[fact.victim] = Death(fact.room, self.tick, others)
                self._found((fact.victim,), fact.room)
                self._catch((fact.killer,) if fact.killer else (), Deed(fact.room, fact.victim))

    def _note_meeting(self, fact: Fact | None, speech: str) -> None:
        match fact:
            case facts.Called():
                self.stretch.meeting, self.living, self.order = fact, list(fact.living), ""
            case facts.Said():
                self.stretch.statements.append((fact, speech))
            case facts.Ejected():
                if fact.seat:
                    self.living.remove(fact.seat)
                    self.ejected[fact.seat] = fact.impostor
                self.stretches.append(Stretch())

    def _enter(self, look: facts.Looked) -> None:
        self.news = self.news[self._this_tick :]
        self._this_tick = len(self.news) + 1
        self.tick, self.room = look.tick, look.room
        self.company = tuple(seat for seat in look.seats if seat != self.seat)
        self.stretch.trail[look.tick] = look.room
        self._saw({seat: origin for seat, origin in look.seats.items() if origin}, look.tick - 1)
        self._saw(dict.fromkeys(look.seats, look.room), look.tick)
        self._catch(look.vented, Deed(look.room))
        self._found(look.bodies, look.room)

    def _saw(self, places: dict[str, str], tick: int) -> None:
        for seat, room in places.items():
            if seat != self.seat:
                self.stretch.sightings.setdefault(seat, {})[tick] = room

    def _catch(self, seats: tuple[str, ...], deed: Deed) -> None:
        for seat in seats:
            if seat != self.seat and (deed.victim or seat not in self.caught):
                self.caught[seat] = deed

    def _found(self, bodies: tuple[str, ...], room: str) -> None:
        self.stretch.bodies.update(dict.fromkeys(bodies, room))
        self.living = [seat for seat in self.living if seat not in bodies]
