"""What can happen, and how it is told.

A fact about a room goes to that room alone, so even its audience tells a seat nothing that it couldn't see.
"""

from games.among_us.ship import Task
from games.core import Ballots, Fact
from games.core.wording import counted, doing, grouped, listed


class Briefed(Fact):
    kind = "briefing"
    seat: str
    impostors: tuple[str, ...]
    """Empty for a crewmate."""
    tasks: tuple[Task, ...]

    def narrate(self) -> str:
        tasks = ", ".join(task.label + " [2 ticks]" * (task.ticks > 1) for task in self.tasks)
        if not self.impostors:
            return f"You are {self.seat}, a crewmate. Your tasks: {tasks}."
        partners = [name for name in self.impostors if name != self.seat]
        role = f"an impostor with {listed(partners)}" if partners else "the impostor"
        return f"You are {self.seat}, {role}. Tasks to fake: {tasks}."


class Boarded(Fact):
    kind = "boarded"
    seats: tuple[str, ...]
    impostors: int
    cooldown: int
    tick_limit: int
    alarm: int

    def narrate(self) -> str:
        return (
            f"{listed(self.seats)} are aboard, with {counted(self.impostors, 'impostor')} among them. "
            f"The crew have {self.tick_limit} ticks, and the kill cooldown is {self.cooldown}. "
            f"A body left for {self.alarm} ticks calls a meeting."
        )


class Ordered(Fact):
    """A seat's order as its panel shows it, or nothing once it is done."""

    kind = "ordered"
    order: str


class Looked(Fact):
    """A room as a tick begins."""

    kind = "looked"
    tick: int
    room: str
    seats: dict[str, str | None]
    """Each seat there, and the room that it has just walked in from, if any."""
    vented: tuple[str, ...]
    bodies: tuple[str, ...]

    def narrate(self) -> str:
        origins = grouped({seat: origin for seat, origin in self.seats.items() if seat not in self.vented})
        still = origins.pop(None, [])
        parts = [f"{listed(still)} {'are' if still[1:] else 'is'} here"] if still else []
        parts += [f"{doing(seats, 'arrive')} from {origin}" for origin, seats in origins.items()]
        parts += [f"{seat} climbs out of a vent" for seat in self.vented]
        parts += [f"{seat} lies dead" for seat in self.bodies]
        return f"Tick {self.tick}, {self.room}: {'; '.join(parts)}."


class Acted(Fact):
    """What those in a room did with a tick."""

    kind = "acted"
    room: str
    working: dict[str, str]
    watching: tuple[str, ...]
    leaving: dict[str, str]
    venting: tuple[str, ...]

    def narrate(self) -> str:
        parts = [f"{doing(seats, 'work')} on {task}" for task, seats in grouped(self.working).items()]
        parts += [f"{doing(self.watching, 'watch')} the cameras"] if self.watching else []
        parts += [f"{doing(seats, 'leave')} for {room}" for room, seats in grouped(self.leaving).items()]
        parts += [f"{doing(self.venting, 'climb')} into a vent"] if self.venting else []
        return f"In {self.room}, {'; '.join(parts)}."


class Crossed(Fact):
    """Seats that walked one corridor in opposite directions."""

    kind = "crossed"
    heading: dict[str, str]

    def narrate(self) -> str:
        one, other = grouped(self.heading).values()
        return f"{doing(one, 'pass')} {listed(other)} in the corridor."


class Watched(Fact):
    kind = "watched"
    room: str
    seats: dict[str, str | None]
    """Each seat there, and the task that it is working on, if any."""
    bodies: tuple[str, ...]

    def narrate(self) -> str:
        parts = [seat + (f" working on {task}" if task else "") for seat, task in self.seats.items()]
        parts += [f"{seat}'s body" for seat in self.bodies]
        return f"The camera in {self.room} shows {listed(parts or ['nobody'])}."


class Progressed(Fact):
    kind = "progressed"
    seat: str
    task: str
    ticks_left: int
    tasks_left: int | None
    """None for faked work."""

    def narrate(self) -> str:
        if self.ticks_left:
            return ""
        if self.tasks_left is None:
            return f"{self.seat} has finished faking {self.task}."
        return f"{self.seat} finishes a task, and has {self.tasks_left or 'none'} left."


class Killed(Fact):
    kind = "killed"
    killer: str | None
    """None as a crowd sees it."""
    victim: str
    room: str

    def narrate(self) -> str:
        if self.killer is None:
            return f"{self.victim} falls dead in the crowd in {self.room}."
        return f"{self.killer} kills {self.victim} in {self.room}."


class Cooling(Fact):
    kind = "cooling"
    ready: int

    def narrate(self) -> str:
        return f"Impostors can kill from tick {self.ready}."


class Located(Fact):
    """The whole map at one moment, for replays."""

    kind = "located"
    caption: str
    living: dict[str, str]
    bodies: dict[str, str]


class Called(Fact):
    kind = "meeting"
    tick: int
    caller: str | None
    """None when a body lay too long."""
    victims: tuple[str, ...]
    """The bodies found: none for the button."""
    room: str
    also_dead: tuple[str, ...]
    living: tuple[str, ...]
    task_bar: int

    def narrate(self) -> str:
        if not self.victims:
            cause = f"{self.caller} presses the emergency button."
        elif self.caller:
            cause = f"{self.caller} reports {listed(self.victims)} dead in {self.room}."
        else:
            cause = f"The alarm sounds: {doing(self.victims, 'lie')} dead in {self.room}."
        also = f" Also dead: {listed(self.also_dead)}." if self.also_dead else ""
        return f"{cause}{also} {listed(self.living)} meet. Tasks are about {self.task_bar}% done."


class Said(Fact):
    kind = "statement"
    seat: str
    suspect: str | None
    rooms: tuple[str, ...]

    def narrate(self) -> str:
        claims = [f"suspects {self.suspect}"] if self.suspect else []
        claims += [f"claims to have been in {listed(self.rooms)}"] if self.rooms else []
        return f"{self.seat} {' and '.join(claims) or 'says'}"


class FalseClaim(Fact):
    kind = "false_claim"
    seat: str
    invented: tuple[str, ...]
    concealed: tuple[str, ...]

    def narrate(self) -> str:
        lies = [f"had not been in {listed(self.invented, 'or')}"] if self.invented else []
        lies += [f"left out {listed(self.concealed)}, where they killed"] if self.concealed else []
        return f"False claim: {self.seat} {', and '.join(lies)}."


class Passed(Fact):
    kind = "passed"
    seats: tuple[str, ...]
    everyone: bool

    def narrate(self) -> str:
        return "Nobody has more to say." if self.everyone else f"{doing(self.seats, 'pass')}."


class Counted(Ballots):
    def narrate(self) -> str:
        groups = sorted(grouped(self.votes).items(), key=lambda group: -len(group[1]))
        parts = [
            f"{doing(voters, 'vote')} for {target}" if target else doing(voters, "skip")
            for target, voters in groups
        ]
        return f"{'; '.join(parts)}."


class Ejected(Fact):
    kind = "ejected"
    seat: str | None
    impostor: bool | None = None
    """None unless the host chose to reveal it."""

    def narrate(self) -> str:
        role = {None: "", True: ", and was an impostor", False: ", and was a crewmate"}[self.impostor]
        return f"{self.seat or 'Nobody'} is ejected{role}."
