"""What house players say at meetings, and how they vote."""

from collections import Counter
from itertools import pairwise
from random import Random

from games.among_us.deal import CROWD
from games.among_us.house.suspicion import Suspicion, charges
from games.among_us.knowledge import Deed, Knowledge, Stretch
from games.among_us.moves import STATEMENT_LIMIT, Button, Pass, Report, Say, Skip, Statement, Vote
from games.among_us.ship import Ship
from games.core import Choice, Strength
from games.core.wording import listed

SURE_ENOUGH = {Strength.EASY: 0.3, Strength.MEDIUM: 0.5, Strength.HARD: 0.5}
"""The chance of guilt at which a crewmate names a seat and votes for it."""
NEAR_MISS = 2
"""A crewmate met within this many ticks of a kill may be able to place the killer."""
BRAZEN = 0.8
"""How many of a team's strong impostors, on average, will make up a sighting."""

_KILL = (
    "I saw {seat} kill {victim} in {room}.",
    "It's {seat}. I watched them kill {victim} in {room}.",
    "No doubt about it: I saw {seat} kill {victim}, right there in {room}.",
)
_VENT = ("I saw {seat} use the vent in {room}.", "I caught {seat} venting in {room}. Crew can't do that.")
_FOUND = ("I found {dead} dead in {room}.", "Bad news from {room}: I came across {dead}, dead.")
_ROUTE = ("I went through {rooms}.", "My route took in {rooms}.", "I've been in {rooms}.")
_COMPANY = ("{seat} was with me in {room}.", "I last ran into {seat} in {room}.", "I met {seat} in {room}.")
_SUSPECT = (
    "{Reason}. That's who I suspect.",
    "Here's what bothers me: {reason}.",
    "{Reason}, so they have my vote.",
    "I'm leaning towards {seat}. {Reason}.",
)
_UNSURE = (
    "I have nothing solid on anyone.",
    "I don't know who it is yet.",
    "Nobody stands out to me so far.",
)
_DENIAL = ("It wasn't me, {seat}.", "You have the wrong person, {seat}.", "{seat} is wrong about me.")


class Talk:
    def __init__(self, ship: Ship, known: Knowledge, strength: Strength, rng: Random) -> None:
        self.ship, self.known, self.strength, self.rng = ship, known, strength, rng
        self._caution = rng.random()
        self._denied: Stretch | None = None

    def culprit(self) -> str | None:
        """A living seat that this crewmate has caught in the act."""
        known = self.known
        return None if known.impostors else next((s for s in known.caught if s in known.living), None)

    def enemies(self) -> set[str]:
        known = self.known
        return {c.accuser for s in known.stretches for c in charges(s) if c.accused in known.impostors}

    def open(self, move: type[Report] | type[Button]) -> Choice:
        known = self.known
        dead = [seat for seat, room in known.stretch.bodies.items() if room == known.room]
        suspect, testimony = self._testimony()
        found = self._phrase(_FOUND, dead=listed(dead), room=known.room) if dead and not suspect else ""
        thought = "Calling it myself looks innocent." if known.impostors else "Everyone needs to hear this."
        return Choice(self._statement(move, suspect, [testimony, found], route=True), thought)

    def speak(self) -> Choice:
        known = self.known
        mine = [said for said, _ in known.stretch.statements if said.seat == known.seat]
        suspect, case = self._testimony()
        if not suspect:
            suspect, case = self._hunch()
        denial = self._denial()
        if mine and not denial and suspect in (None, *(said.suspect for said in mine)):
            return Choice(Pass(), "I have nothing to add.")
        if mine and suspect == mine[-1].suspect:
            case = f"I still say it's {suspect}." if suspect else ""
        sentences = [denial, case] if mine else [denial, case or self._phrase(_UNSURE), self._company()]
        if known.impostors:
            thought = f"{suspect} makes a good scapegoat." if suspect else "Best to keep a low profile."
        else:
            thought = f"The evidence points to {suspect}." if suspect else "I'll just say what I know."
        return Choice(self._statement(Say, suspect, sentences, route=not mine), thought)

    def vote(self) -> Choice:
        known = self.known
        if known.impostors:
            return self._vote_as_impostor()
        suspect, chance, _ = self._likeliest()
        # With one more death ending the game, a skip is as bad as a wrong guess.
        desperate = self.strength is Strength.HARD and len(known.living) <= 2 * known.table.impostors + 1
        if chance >= SURE_ENOUGH[self.strength] or desperate:
            return Choice(Vote(target=suspect), f"I put {suspect} at about {chance:.0%}.")
        return Choice(Skip(), f"{suspect} is my best guess, but {chance:.0%} isn't enough.")

    def _vote_as_impostor(self) -> Choice:
        known = self.known
        crew = [seat for seat in known.living if seat not in known.impostors]
        if self.strength is Strength.EASY:
            return Choice(Vote(target=self.rng.choice(crew)), "Any crewmate will do.")
        heat = Counter(charge.accused for charge in charges(known.stretch) if charge.accused in crew)
        if not heat:
            return Choice(Skip(), "No crewmate is under suspicion, so a vote would stand out.")
        target = heat.most_common(1)[0][0]
        return Choice(Vote(target=target), f"{target} is the easiest crewmate to get ejected.")

    def _likeliest(self) -> tuple[str, float, str]:
        suspicion = Suspicion(self.ship, self.known, self.strength)
        seats = [seat for seat in suspicion.chances if seat not in self.known.impostors]
        seat = self.culprit() or max(self.rng.sample(seats, len(seats)), key=suspicion.chances.__getitem__)
        return seat, suspicion.chances[seat], suspicion.reason(seat)

    def _hunch(self) -> tuple[str | None, str]:
        seat, chance, reason = self._likeliest()
        if chance < SURE_ENOUGH[self.strength]:
            return None, ""
        return seat, self._phrase(_SUSPECT, seat=seat, reason=reason, Reason=reason[0].upper() + reason[1:])

    def _testimony(self) -> tuple[str | None, str]:
        seat = self.culprit()
        found = (seat, self.known.caught[seat]) if seat else self._frame()
        if found is None:
            return None, ""
        seat, deed = found
        return seat, self._phrase(
            _KILL if deed.victim else _VENT, seat=seat, room=deed.room, victim=deed.victim
        )

    def _frame(self) -> tuple[str, Deed] | None:
        """A strong impostor who expects the blame gets in first, and accuses whoever could give it away."""
        known, stretch = self.known, self.known.stretch
        if not known.impostors or self.strength is not Strength.HARD:
            return None
        crew = [seat for seat in known.living if seat not in known.impostors]
        for victim, death in stretch.deaths.items():
            if len(death.idle) + 2 < CROWD and (witnesses := [seat for seat in crew if seat in death.idle]):
                return witnesses[0], Deed(death.room, victim)
        story = self._story()
        encounters = [
            (abs(tick - death.tick), seat, room)
            for death in stretch.deaths.values()
            for seat in crew
            for tick, room in stretch.sightings.get(seat, {}).items()
            if abs(tick - death.tick) <= NEAR_MISS and room in story and self.ship.vents[room]
        ]
        if not encounters or self._caution > BRAZEN / len(known.impostors):
            return None
        _, seat, room = min(encounters)
        return seat, Deed(room)

    def _denial(self) -> str:
        """One a meeting is enough, however many pile on."""
        known = self.known
        accusers = [charge.accuser for charge in charges(known.stretch) if charge.accused == known.seat]
        if not accusers or self._denied is known.stretch:
            return ""
        self._denied = known.stretch
        return self._phrase(_DENIAL, seat=accusers[0])

    def _company(self) -> str:
        known, rooms = self.known, self._story()
        meetings = [
            (tick, seat, room)
            for seat in known.living
            for tick, room in known.stretch.sightings.get(seat, {}).items()
            if known.stretch.trail.get(tick) == room != self.ship.hub and room in rooms
        ]
        if not meetings:
            return ""
        _, seat, room = max(meetings)
        return self._phrase(_COMPANY, seat=seat, room=room)

    def _story(self) -> tuple[str, ...]:
        """The rooms that the seat claims: the truth, unless it has a kill or a vent to hide."""
        known, stretch = self.known, self.known.stretch
        rooms = stretch.rooms()
        if not known.impostors:
            return rooms
        scenes = {death.room for death in stretch.deaths.values()} - {self.ship.hub}
        if self.strength is not Strength.HARD:
            return tuple(room for room in rooms if room not in scenes)
        seen_in = {
            room
            for seat, path in stretch.sightings.items()
            if seat in known.living and seat not in known.impostors
            for tick, room in path.items()
            if room in (stretch.trail.get(tick - 1), stretch.trail.get(tick), stretch.trail.get(tick + 1))
        } | ({known.room} if not stretch.meeting or stretch.meeting.caller == known.seat else set())
        kept = [room for room in rooms if room not in scenes - seen_in]
        # Fill each gap with the rooms that an honest walk would have crossed.
        walk = [room for leg in pairwise(kept) for room in self.ship.route(*leg)]
        return tuple(dict.fromkeys(kept if self.ship.joined(kept) else walk))

    def _statement(
        self, move: type[Statement], suspect: str | None, sentences: list[str], *, route: bool
    ) -> Statement:
        rooms = self._story() if route else ()
        if rooms[1:]:
            sentences.insert(2, self._phrase(_ROUTE, rooms=listed(rooms[1:])))
        elif rooms:
            sentences.insert(2, f"I stayed in {rooms[0]}.")
        return move(text=" ".join(filter(None, sentences))[:STATEMENT_LIMIT], suspect=suspect, rooms=rooms)

    def _phrase(self, forms: tuple[str, ...], **words: str | None) -> str:
        return self.rng.choice(forms).format(**words)
