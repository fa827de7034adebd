"""A seat's private panel, and the map with nothing hidden."""

from collections.abc import Sequence

from games.among_us import facts
from games.among_us.deal import CROWD
from games.among_us.knowledge import Knowledge
from games.among_us.ship import Ship, Task
from games.core import Event, Panel, Scene, Section, Token
from games.core.wording import counted, listed

GUIDED_TICKS = 3


def panel(ship: Ship, known: Knowledge) -> Panel:
    title = f"{known.seat}: {'impostor' if known.impostors else 'crewmate'}"
    news = ("Just now", known.news)
    if known.ending:
        return Panel(title, known.ending)
    if known.seat not in known.living:
        fate = "You were ejected." if known.seat in known.ejected else _last_moment(known)
        return Panel(title, f"{fate} You can't act or speak, but you still win if your side does.")
    if known.stretch.meeting:
        trail = ("Your rooms since the last meeting", [", ".join(known.stretch.rooms())])
        sections = _sections(trail, _proof(known), ("Last seen", _last_seen(known)), _side(known))
        return Panel(title, "A meeting is on. Here is what you know.", sections)
    tasks = list(known.tasks.values()) if known.impostors else known.todo()
    routes = [ship.route(known.room, task.room) for task in tasks]
    lines = [
        f"{number}. {task.label}: {ship.ways[known.room][task.room]}{_effort(known, task)}"
        for number, task in enumerate(tasks, 1)
    ]
    todo = ("Tasks to fake" if known.impostors else "Your tasks", lines or ["All done. Keep your eyes open."])
    caption = f"Tick {known.tick} of {known.table.tick_limit}"
    scene = ship.scene(caption, _tokens(known), vents=bool(known.impostors), routes=routes)
    # A phone shows the end of a panel, so what changes most comes last.
    sections = _sections(_guide(known), todo, _side(known), _proof(known), news)
    return Panel(title, f"{caption}. {_situation(known)}", sections, scene)


def scenes(ship: Ship, events: Sequence[Event]) -> list[Scene]:
    impostors = {name for event in events if (b := event.read(facts.Briefed)) for name in b.impostors}
    return [
        ship.scene(
            moment.caption,
            [
                Token(seat, room, "hostile" if seat in impostors else "alive")
                for seat, room in moment.living.items()
            ]
            + [Token(seat, room, "body") for seat, room in moment.bodies.items()],
            vents=True,
        )
        for event in events
        if (moment := event.read(facts.Located))
    ]


def _sections(*sections: tuple[str, list[str]]) -> tuple[Section, ...]:
    return tuple(Section(title, tuple(lines)) for title, lines in sections if lines)


def _guide(known: Knowledge) -> tuple[str, list[str]]:
    goal = (
        "Fake tasks, kill crewmates unseen, and lie at meetings."
        if known.impostors
        else "Finish your tasks, note who was where, and report any body."
    )
    moving = "A tick is one turn, taken by everyone at once. Pick a task, and you walk there and do it."
    return "How to play", [goal, moving] * (known.tick <= GUIDED_TICKS)


def _situation(known: Knowledge) -> str:
    company = f"with {listed(known.company)}" if known.company else "alone"
    bodies = [f" {seat}'s body is here." for seat, room in known.stretch.bodies.items() if room == known.room]
    order = f"Your order: {known.order}." if known.order else "Choose a move."
    return f"You are in {known.room}, {company}.{''.join(bodies)} {order}"


def _last_moment(known: Knowledge) -> str:
    killer, deed = next(each for each in known.caught.items() if each[1].victim == known.seat)
    return f"{killer} killed you in {deed.room}."


def _effort(known: Knowledge, task: Task) -> str:
    if task.ticks == 1:
        return ""
    return " (half done)" if known.ticks_left[task.label] == 1 else " (long)"


def _tokens(known: Knowledge) -> list[Token]:
    return [
        Token(known.seat, known.room, "you"),
        *(
            Token(seat, known.room, "hostile" if seat in known.impostors or seat in known.caught else "alive")
            for seat in known.company
        ),
        *(Token(seat, room, "body") for seat, room in known.stretch.bodies.items()),
    ]


def _proof(known: Knowledge) -> tuple[str, list[str]]:
    return "Caught in the act", [
        f"{seat} {f'killed {deed.victim}' if deed.victim else 'used the vent'} in {deed.room}."
        for seat, deed in known.caught.items()
        if seat in known.living and seat not in known.impostors
    ]


def _last_seen(known: Knowledge) -> list[str]:
    return [
        f"{seat}{'' if seat in known.living else ' (dead)'}: {seen[1]}, tick {seen[0]}"
        for seat in known.table.seats
        if (seen := known.stretch.last_seen(seat))
    ]


def _side(known: Knowledge) -> tuple[str, list[str]]:
    lines = [
        f"Your partner is {seat}." if seat in known.living else f"Your partner {seat} is out."
        for seat in known.impostors
        if seat != known.seat
    ]
    if known.impostors and not known.stretch.meeting:
        wait = known.ready - known.tick
        lines.append(f"You can kill in {counted(wait, 'tick')}." if wait > 0 else "Your kill is ready.")
        if wait == known.table.cooldown and known.stretch.kills and not _saw_a_kill(known):
            lines.append("Your partner has just killed, and you share one cooldown.")
        elif wait <= 0 and len(set(known.company) - set(known.impostors)) > 1:
            hidden = len(known.company) + 1 >= CROWD
            lines.append(
                "In this crowd, nobody would see who did it." if hidden else "A witness would see you."
            )
    return "Impostor", lines


def _saw_a_kill(known: Knowledge) -> bool:
    return any(death.tick == known.tick - 1 for death in known.stretch.deaths.values())
