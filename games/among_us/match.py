"""A match: ticks, broken by meetings, until one side has won."""

from collections import Counter
from dataclasses import replace

from games.among_us import facts
from games.among_us.deal import CREWMATE, IMPOSTOR, AmongUsOptions, Deal
from games.among_us.deck import Deck, Figure, names
from games.among_us.meeting import Meeting
from games.among_us.moves import Button, CarryOn, Statement
from games.among_us.orders import describe, order_decision, order_prompt
from games.among_us.ship import Ship
from games.core import DEADLINE, Match, Move, Outcome, Phase, Setup
from games.core.wording import listed

SHORTEST_TICK = "shortest_tick"
SHARED_SECONDS = 15
"""Among several people, so that a tick's length doesn't show who had a choice."""
GLANCE_SECONDS = 4
"""For a lone person with no choice to make: time to see the panel and change their mind."""

TALLIES = ("votes", "votes_hit", "kills", "claims", "false_claims", "false_claims_unpunished")
ENDINGS = {
    "ejection": (CREWMATE, "The crew win: no impostor is left"),
    "numbers": (IMPOSTOR, "The crew lose: too few of them are left"),
    "tasks": (CREWMATE, "The crew win: the survivors have done all their tasks"),
    "time": (IMPOSTOR, "The crew lose: time has run out"),
}


class AmongUsMatch(Match):
    def __init__(self, setup: Setup, ship: Ship, deal: Deal) -> None:
        super().__init__(setup, deal.seats)
        self.options = AmongUsOptions.read(setup.options)
        table = deal.table
        self.variant = table.variant
        self.deck = Deck(ship, deal, setup.seed, self.emit)
        self.impostors = names(self.deck.side(impostor=True))
        self.meeting: Meeting | None = None
        self.meetings = 0
        self.tallies: dict[str, Counter[str]] = {name: Counter() for name in self.seats}
        for name, figure in self.deck.living.items():
            known = self.impostors if figure.impostor else ()
            self.emit(facts.Briefed(seat=name, impostors=known, tasks=deal.tasks[name]), to=[name])
        boarded = facts.Boarded(
            seats=tuple(self.deck.living),
            impostors=table.impostors,
            cooldown=table.cooldown,
            tick_limit=table.tick_limit,
            alarm=table.alarm,
        )
        self.emit(boarded, to=None)
        self._set_out()

    def on_move(self, seat: str, move: Move | None) -> None:
        if self.meeting:
            self._answer_meeting(self.meeting, seat, move)
            return
        figure = self.deck.living[seat]
        if move is not None and not isinstance(move, CarryOn) and move != figure.order:
            figure.order = move
            self.emit(facts.Ordered(order=describe(move)), to=[seat])
            self.decisions[seat] = replace(self.decisions[seat], prompt=order_prompt(self.deck, figure))
        self._run_ticks()

    def on_timer(self, name: str) -> None:
        if name == DEADLINE:
            self.timers.pop(SHORTEST_TICK, None)
        self._run_ticks()

    def is_out(self, seat: str) -> bool:
        return seat not in self.deck.living

    def why_idle(self, seat: str) -> str:
        if seat not in self.deck.living:
            return "You are out of this game, so you can't act or speak. You can still watch."
        if self.meeting and self.meeting.voting:
            return "Your ballot is in. It is shown once everyone has voted."
        return "You have had your turn this round. It is shown once everyone has had theirs."

    # Ticks.

    def _set_out(self) -> None:
        self.chapter = f"From tick {self.deck.tick + 1}"
        self.deck.gather()
        self._open_tick()

    def _open_tick(self) -> None:
        deck = self.deck
        deck.look()
        decisions = [order_decision(deck, f, f"orders-{self.meetings + 1}") for f in deck.living.values()]
        people = [decision for decision in decisions if self.seats[decision.seat].person]
        several = self.setup.people > 1
        seconds = max(self.setup.pace.tap_seconds, SHARED_SECONDS if several else 0)
        prompt = "Everyone is about the ship. Make your moves in your panel."
        self.open(Phase(f"tick-{deck.tick}", prompt, seconds, quiet=True), decisions)
        if people and (several or not people[0].due):
            self.timers[SHORTEST_TICK] = self.now + (SHARED_SECONDS if several else GLANCE_SECONDS)

    def _run_ticks(self) -> None:
        while not (self.outcome or self.due() or SHORTEST_TICK in self.timers):
            self._play_tick()

    def _play_tick(self) -> None:
        deck = self.deck
        if killer := deck.kill():
            self.tallies[killer.name]["kills"] += 1
            if self._settle():
                return
        if caller := deck.caller():
            self._call_meeting(caller, caller.room)
            return
        if body := deck.overdue_body():
            self._call_meeting(None, body.room)
            return
        busy = [figure for figure in deck.living.values() if figure.order]
        deck.act(held=killer.room if killer else None)
        for figure in busy:
            if figure.order is None:
                self.emit(facts.Ordered(order=""), to=[figure.name])
        if not self._settle(tick_over=True):
            self._open_tick()

    # Meetings.

    def _call_meeting(self, caller: Figure | None, room: str) -> None:
        deck = self.deck
        opening = caller.order if caller else None
        victims = () if isinstance(opening, Button) else deck.bodies_in(room)
        self.meetings += 1
        self.chapter = f"Meeting {self.meetings}"
        deck.locate(f"Meeting {self.meetings} is called")
        called = facts.Called(
            tick=deck.tick,
            caller=caller.name if caller else None,
            victims=victims,
            room=room,
            # Sorted, since the order of their deaths is a secret.
            also_dead=tuple(sorted(set(names(deck.bodies)) - set(victims))),
            living=tuple(deck.living),
            task_bar=deck.task_bar(),
        )
        self.emit(called, to=None)
        deck.tick += 1
        self.meeting = Meeting(deck, self.meetings, self.setup.pace, self.tallies)
        if caller and isinstance(opening, Statement) and (opening.text or opening.suspect or opening.rooms):
            self.meeting.state(caller.name, opening)
        self.open(self.meeting.phase(), self.meeting.decisions())

    def _answer_meeting(self, meeting: Meeting, seat: str, move: Move | None) -> None:
        meeting.answers[seat] = move
        if self.decisions:
            self.phase = meeting.phase()
        elif not meeting.voting:
            meeting.close_round()
            self.open(meeting.phase(), meeting.decisions())
        else:
            meeting.count(reveal=self.options.reveal_ejected)
            self.meeting = None
            if not self._settle(tick_over=True):
                self._set_out()

    # Endings.

    def _ending(self, tick_over: bool) -> str | None:
        impostors, crew = self.deck.side(impostor=True), self.deck.side(impostor=False)
        if not impostors:
            return "ejection"
        if len(impostors) >= len(crew):
            return "numbers"
        if not any(figure.tasks for figure in crew):
            return "tasks"
        return "time" if tick_over and self.deck.tick >= self.deck.table.tick_limit else None

    def _settle(self, *, tick_over: bool = False) -> bool:
        """End the match if a side has won, and say whether it did."""
        if (ending := self._ending(tick_over)) is None:
            return False
        winner, summary = ENDINGS[ending]
        who = "The impostors were" if len(self.impostors) > 1 else "The impostor was"
        tallies = {seat: {key: float(tally[key]) for key in TALLIES} for seat, tally in self.tallies.items()}
        self.deck.locate("The end")
        summary = f"{summary}. {who} {listed(self.impostors)}."
        self.finish(Outcome(ending=ending, summary=summary, winner=winner, tallies=tallies))
        return True
