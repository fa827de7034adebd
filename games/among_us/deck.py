"""Where everyone is and what they are doing, and the steps of a tick that change it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random
from typing import Protocol

from games.among_us import facts
from games.among_us.deal import CROWD, IMPOSTOR, PRESSES, Deal
from games.among_us.moves import Button, Go, Kill, Report, Vent, Watch, Work
from games.among_us.ship import Ship, Task
from games.core import Fact, Move


class Emit(Protocol):
    def __call__(
        self, fact: Fact, *, to: Iterable[str] | None, speaker: str | None = None, speech: str = ""
    ) -> None: ...


@dataclass(slots=True, eq=False)
class Figure:
    """A seat as it stands on the ship."""

    name: str
    impostor: bool
    room: str
    tasks: dict[str, Task]
    """Those still to do, by label. An impostor's never run out."""
    progress: dict[str, int] = field(default_factory=dict)
    order: Move | None = None
    pressed: bool = False
    startled: bool = False
    """Has just seen something that could change its mind."""
    came_from: str | None = None
    vented: bool = False
    company: tuple[str, ...] = ()
    bodies_seen: set[str] = field(default_factory=set)
    visited: set[str] = field(default_factory=set)
    killed_in: list[str] = field(default_factory=list)
    """Like `visited`, since the last meeting."""


@dataclass(frozen=True, slots=True)
class Body:
    name: str
    room: str
    tick: int


def names(figures: Iterable[Figure | Body]) -> tuple[str, ...]:
    return tuple(figure.name for figure in figures)


class Deck:
    def __init__(self, ship: Ship, deal: Deal, seed: int, emit: Emit) -> None:
        self.ship, self.table, self.seed, self.emit = ship, deal.table, seed, emit
        # By name, so that seat order reaches neither a draw nor a sentence.
        self.living = {
            seat.name: Figure(
                seat.name, seat.role == IMPOSTOR, ship.hub, {t.label: t for t in deal.tasks[seat.name]}
            )
            for seat in sorted(deal.seats, key=lambda seat: seat.name)
        }
        self.bodies: list[Body] = []
        self.tick = 0
        self.presses = 0
        self.ready = 0
        """The first tick with the kill off cooldown."""

    def lots(self, purpose: str) -> Random:
        """A draw that depends on nothing but the seed and the moment."""
        return Random(f"{purpose}:{self.seed}:{self.tick}")

    def side(self, *, impostor: bool) -> list[Figure]:
        return [figure for figure in self.living.values() if figure.impostor == impostor]

    def within(self, room: str) -> list[Figure]:
        return [figure for figure in self.living.values() if figure.room == room]

    def occupied(self) -> dict[str, list[Figure]]:
        return {room: present for room in self.ship.rooms if (present := self.within(room))}

    def bodies_in(self, room: str) -> tuple[str, ...]:
        return names(body for body in self.bodies if body.room == room)

    def prey(self, figure: Figure) -> tuple[str, ...]:
        if not figure.impostor or self.tick < self.ready:
            return ()
        return names(other for other in self.within(figure.room) if not other.impostor)

    def may_press(self, figure: Figure) -> bool:
        return figure.room == self.ship.hub and not figure.pressed and self.presses < PRESSES

    def must_ask(self, figure: Figure) -> bool:
        return figure.order is None or figure.startled or bool(self.prey(figure))

    def task_bar(self) -> int:
        """Coarse, since an exact share would give away the total, and with it an ejected seat's role."""
        crew = self.side(impostor=False)
        total = len(crew) * (1 + self.table.short_tasks + self.table.long_tasks)
        return min(90, round(10 * (1 - sum(len(figure.tasks) for figure in crew) / total)) * 10)

    def overdue_body(self) -> Body | None:
        return next((body for body in self.bodies if self.tick - body.tick >= self.table.alarm), None)

    def gather(self) -> None:
        """Start afresh from the hub, as the game opens and after each meeting."""
        self.bodies.clear()
        for figure in self.living.values():
            figure.room, figure.order, figure.came_from, figure.vented = self.ship.hub, None, None, False
            figure.visited, figure.killed_in = set(), []
        self._cool()

    def locate(self, caption: str) -> None:
        living = {name: figure.room for name, figure in self.living.items()}
        bodies = {body.name: body.room for body in self.bodies}
        self.emit(facts.Located(caption=caption, living=living, bodies=bodies), to=())

    # The steps of a tick, in order.

    def look(self) -> None:
        self.tick += 1
        self.locate(f"Tick {self.tick}")
        for room, present in self.occupied().items():
            company, bodies = names(present), self.bodies_in(room)
            vented = names(figure for figure in present if figure.vented)
            seats = {figure.name: figure.came_from for figure in present}
            self.emit(
                facts.Looked(tick=self.tick, room=room, seats=seats, vented=vented, bodies=bodies), to=company
            )
            for figure in present:
                paired = len(company) == 2 and company != figure.company
                figure.startled |= paired or bool(vented) or not figure.bodies_seen.issuperset(bodies)
                figure.company, figure.bodies_seen = company, set(bodies)
                figure.came_from, figure.vented = None, False
                figure.visited.add(room)

    def kill(self) -> Figure | None:
        """Play at most one kill, and give the killer."""
        attempts = [(f, f.order.target) for f in self.living.values() if isinstance(f.order, Kill)]
        if not attempts:
            return None
        killer, victim = self.lots("kill").choice(attempts)
        room = killer.room
        witnesses = names(self.within(room))
        if len(witnesses) >= CROWD:
            self.emit(facts.Killed(killer=None, victim=victim, room=room), to=witnesses)
            witnesses = (killer.name, victim)
        self.emit(facts.Killed(killer=killer.name, victim=victim, room=room), to=witnesses)
        del self.living[victim]
        self.bodies.append(Body(victim, room, self.tick))
        killer.killed_in.append(room)
        self._cool()
        return killer

    def caller(self) -> Figure | None:
        """Who calls a meeting. A body comes before the button, and a press that loses isn't spent."""
        for move in (Report, Button):
            if callers := [figure for figure in self.living.values() if isinstance(figure.order, move)]:
                caller = self.lots("call").choice(callers)
                if move is Button:
                    caller.pressed = True
                    self.presses += 1
                return caller
        return None

    def act(self, held: str | None) -> None:
        """Work, watch, then move. Nobody leaves the held room, where there has just been a kill."""
        everyone = self.living.values()
        tasks = {f.name: task for f in everyone if (task := self._task_at_hand(f))}
        steps = {f.name: room for f in everyone if f.room != held and (room := self._next_room(f))}
        for room, present in self.occupied().items():
            self._show(room, present, tasks, steps)
        for figure in everyone:
            if isinstance(figure.order, Watch):
                self._watch(figure, figure.order.room, tasks)
            if figure.name in tasks:
                self._work(figure, tasks[figure.name])
        self._move(steps)

    def _cool(self) -> None:
        self.ready = self.tick + self.table.cooldown + 1
        self.emit(facts.Cooling(ready=self.ready), to=names(self.side(impostor=True)))

    def _task_at_hand(self, figure: Figure) -> Task | None:
        if isinstance(figure.order, Work) and figure.tasks[figure.order.task].room == figure.room:
            return figure.tasks[figure.order.task]
        return None

    def _next_room(self, figure: Figure) -> str | None:
        match figure.order:
            case Vent(room=room):
                return room
            case Go(room=room):
                return self.ship.route(figure.room, room)[1]
            case Work(task=task) if figure.tasks[task].room != figure.room:
                return self.ship.route(figure.room, figure.tasks[task].room)[1]
        return None

    def _show(self, room: str, present: list[Figure], tasks: dict[str, Task], steps: dict[str, str]) -> None:
        venting = names(f for f in present if f.name in steps and isinstance(f.order, Vent))
        leaving = {name: steps[name] for name in names(present) if name in steps and name not in venting}
        for figure in present:
            figure.startled = bool(venting)
        if len(leaving) == len(present) and len(set(leaving.values())) == 1:
            return  # They all walk on together, and the next room's line says so.
        acted = facts.Acted(
            room=room,
            working={name: tasks[name].name for name in names(present) if name in tasks},
            watching=names(figure for figure in present if isinstance(figure.order, Watch)),
            leaving=leaving,
            venting=venting,
        )
        if acted.working or acted.watching or leaving or venting:
            self.emit(acted, to=names(present))

    def _watch(self, figure: Figure, room: str, tasks: dict[str, Task]) -> None:
        seats = {name: tasks[name].name if name in tasks else None for name in names(self.within(room))}
        self.emit(facts.Watched(room=room, seats=seats, bodies=self.bodies_in(room)), to=[figure.name])

    def _work(self, figure: Figure, task: Task) -> None:
        done = figure.progress.pop(task.label, 0) + 1
        if done < task.ticks:
            figure.progress[task.label] = done
        else:
            figure.order = None
            if not figure.impostor:
                del figure.tasks[task.label]
        left = None if figure.impostor else len(figure.tasks)
        self.emit(
            facts.Progressed(
                seat=figure.name, task=task.label, ticks_left=task.ticks - done, tasks_left=left
            ),
            to=[figure.name],
        )

    def _move(self, steps: dict[str, str]) -> None:
        corridors: dict[frozenset[str], dict[str, str]] = {}
        for name, room in steps.items():
            figure = self.living[name]
            if isinstance(figure.order, Vent):
                figure.vented = True
            else:
                figure.came_from = figure.room
                corridors.setdefault(frozenset((figure.room, room)), {})[name] = room
            figure.room = room
        for heading in corridors.values():
            if len(set(heading.values())) == 2:
                self.emit(facts.Crossed(heading=heading), to=heading)
        for figure in self.living.values():
            order = figure.order
            if not (isinstance(order, Work) or (isinstance(order, Go) and order.room != figure.room)):
                figure.order = None
