"""The map: rooms, the ways between them, and the tasks in them."""

from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import BaseModel

from games.core import Place, Scene, Token
from games.core.wording import listed

Length = Literal["common", "short", "long"]
Link = tuple[str, str]


class Task(BaseModel, frozen=True):
    name: str
    room: str
    ticks: int

    @property
    def label(self) -> str:
        return f"{self.name} ({self.room})"


class Room(BaseModel, frozen=True):
    name: str
    x: float
    y: float
    common: tuple[str, ...]
    short: tuple[str, ...]
    long: tuple[str, ...]


class Plan(BaseModel, frozen=True):
    hub: str
    """Where the game starts, meetings are held and the button is."""
    cameras: str
    rooms: tuple[Room, ...]
    corridors: tuple[Link, ...]
    vents: tuple[Link, ...]


class Ship:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.hub, self.cameras = plan.hub, plan.cameras
        self.rooms = tuple(room.name for room in plan.rooms)
        self.exits = {room: _linked(room, plan.corridors) for room in self.rooms}
        self.vents = {room: _linked(room, plan.vents) for room in self.rooms}
        self._routes = {goal: self._routes_to(goal) for goal in self.rooms}
        self.ways = {room: self._ways_from(room) for room in self.rooms}
        """Directions from each room to every room, nearest first."""
        self._places = tuple(Place(room.name, room.x, room.y) for room in plan.rooms)

    def tasks(self, length: Length) -> list[Task]:
        return [
            Task(name=name, room=room.name, ticks=2 if length == "long" else 1)
            for room in self.plan.rooms
            for name in getattr(room, length)
        ]

    def route(self, start: str, goal: str) -> tuple[str, ...]:
        """Every room on the shortest walk, both ends included."""
        return self._routes[goal][start]

    def distance(self, start: str, goal: str) -> int:
        return len(self._routes[goal][start]) - 1

    def joined(self, rooms: Iterable[str]) -> bool:
        """Whether one could walk from the hub through all these rooms and no others."""
        left, reached = set(rooms) - {self.hub}, [self.hub]
        for room in reached:
            reached += left.intersection(self.exits[room])
            left.difference_update(self.exits[room])
        return not left

    def scene(
        self, caption: str, tokens: Iterable[Token], *, vents: bool, routes: Iterable[tuple[str, ...]] = ()
    ) -> Scene:
        secret = self.plan.vents if vents else ()
        return Scene(caption, self._places, self.plan.corridors, secret, tuple(tokens), tuple(routes))

    def _ways_from(self, start: str) -> dict[str, str]:
        routes = sorted((self.route(start, goal) for goal in self.rooms), key=len)
        return {route[-1]: _directions(route) for route in routes}

    def _routes_to(self, goal: str) -> dict[str, tuple[str, ...]]:
        # Searched from the goal, so the rest of a route is the route from its next room.
        routes: dict[str, tuple[str, ...]] = {goal: (goal,)}
        queue = [goal]
        for room in queue:
            for neighbour in self.exits[room]:
                if neighbour not in routes:
                    routes[neighbour] = (neighbour, *routes[room])
                    queue.append(neighbour)
        return routes


def _directions(route: Sequence[str]) -> str:
    if len(route) <= 2:
        return "here" if len(route) == 1 else "next door"
    return f"{len(route) - 1} ticks, via {listed(route[1:-1])}"


def _linked(room: str, links: Sequence[Link]) -> tuple[str, ...]:
    return tuple(a if b == room else b for a, b in links if room in (a, b))
