"""What a seat can do. Models pay for every docstring on every call, so each is a few words."""

from typing import Annotated

from games.core import Move, Pick, Text

STATEMENT_LIMIT = 400


class Work(Move):
    """Go and do a task, or fake it."""

    name = "task"
    label = "Do a task"
    task: Annotated[str, Pick("Task")]


class Go(Move):
    """Walk to any room."""

    name = "go"
    label = "Go to"
    room: Annotated[str, Pick("Room")]


class Wait(Move):
    """Stay one tick."""

    name = "wait"
    label = "Wait here"


class CarryOn(Move):
    """Keep your order."""

    name = "carry_on"
    label = "Carry on"


class Watch(Move):
    """See a room on camera."""

    name = "watch"
    label = "Watch cameras"
    room: Annotated[str, Pick("Room")]


class Kill(Move):
    """Kill a crewmate here."""

    name = "kill"
    label = "Kill"
    target: Annotated[str, Pick("Victim")]


class Vent(Move):
    """Take a vent."""

    name = "vent"
    label = "Vent to"
    room: Annotated[str, Pick("Room")]


class Statement(Move):
    text: Annotated[str, Text("Opening statement", STATEMENT_LIMIT)] = ""
    suspect: Annotated[str | None, Pick("Whom you suspect")] = None
    rooms: Annotated[tuple[str, ...], Pick("Rooms you were in")] = ()


class Report(Statement):
    """Report a body here."""

    name = "report"
    label = "Report the body"


class Button(Statement):
    """Call a meeting."""

    name = "button"
    label = "Call a meeting"


class Say(Statement):
    """Speak to the meeting."""

    name = "say"
    label = "Speak"
    command = "say"
    text: Annotated[str, Text("Your statement", STATEMENT_LIMIT)]


class Pass(Move):
    """Say nothing."""

    name = "pass"
    label = "Pass"


class Vote(Move):
    """Vote to eject."""

    name = "vote"
    label = "Vote"
    command = "vote"
    target: Annotated[str, Pick("Whom to eject")]


class Skip(Move):
    """Vote for no one."""

    name = "skip"
    label = "Skip"
    command = "vote"


MOVES = (Work, Go, Wait, CarryOn, Watch, Kill, Vent, Report, Button, Say, Pass, Vote, Skip)
