"""A seat's private screen: its card, the state of play and the list of locations."""

from collections.abc import Sequence

from games.core import Event, Panel, Section
from games.spyfall.facts import Accusations, Answered, Asked, Briefing


def draw_panel(seen: Sequence[Event], locations: Sequence[str]) -> Panel:
    card = next(briefing for event in seen if (briefing := event.read(Briefing)))
    if card.location:
        title = f"You are {card.seat}. Location: {card.location}"
        summary = (
            "You are not the spy. Show that you know the place without giving it away, and find who doesn't."
        )
    else:
        title = f"You are {card.seat}, the spy"
        summary = (
            "Blend in and work out the location. While accusations are open, you can guess it from here."
        )
    sections = [Section("At the table", tuple(_standing(name, card.seat, seen) for name in card.table))]
    sections.append(Section("Possible locations", (", ".join(locations),)))
    return Panel(title, summary, tuple(sections))


def _standing(name: str, me: str, seen: Sequence[Event]) -> str:
    spoken = [event for event in seen if event.speaker == name]
    asked = sum(event.kind == Asked.kind for event in spoken)
    answered = sum(event.kind == Answered.kind for event in spoken)
    line = f"{name}{' (you)' if name == me else ''}: asked {asked}, answered {answered}"
    latest = next((ballots for event in reversed(seen) if (ballots := event.read(Accusations))), None)
    if latest and (accusers := [voter for voter, target in latest.votes.items() if target == name]):
        line += f", accused by {', '.join(accusers)}"
    return line
