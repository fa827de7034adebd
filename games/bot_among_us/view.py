"""What one seat knows of the table, from the events that it saw."""

from games.bot_among_us.ballot import Ballot
from games.bot_among_us.facts import AI, Briefed, Elected, Eliminated, Opened, Voted
from games.core import Event, Panel, Section


class View:
    def __init__(self) -> None:
        self.briefing: Briefed | None = None
        self.round = 1
        self.living: list[str] = []
        self.mayor: str | None = None
        self.revealed: dict[str, str] = {}
        self.ballot = Ballot("mayor", ())

    def observe(self, event: Event) -> None:
        if briefing := event.read(Briefed):
            self.briefing = briefing
        elif opened := event.read(Opened):
            self.round, self.living = opened.round, list(opened.living)
            self.ballot = Ballot(opened.purpose, opened.living)
        elif voted := event.read(Voted):
            self.ballot.cast(voted.voter, voted.target)
        elif elected := event.read(Elected):
            self.mayor = elected.seat
        elif out := event.read(Eliminated):
            self.living.remove(out.seat)
            self.revealed[out.seat] = out.role

    def panel(self, seat: str) -> Panel:
        table = tuple(f"{name} (mayor)" if name == self.mayor else name for name in self.living)
        out = tuple(f"{name}: {'AI' if role == AI else 'human'}" for name, role in self.revealed.items())
        votes = "Votes for mayor" if self.ballot.purpose == "mayor" else "Votes to eliminate"
        sections = (
            Section("At the table", table),
            Section(f"{votes}, round {self.round}", self.ballot.tally()),
            Section("Out", out),
        )
        goal = self.briefing.goal if self.briefing else ""
        summary = "You're out, but you still win if your side does." if seat in self.revealed else goal
        return Panel(f"You are {seat}", summary, tuple(section for section in sections if section.lines))
