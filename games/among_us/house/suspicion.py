"""Who the impostors probably are: every possible team, weighed against what a seat saw and heard.

An impostor runs the same reasoning as if it were crew, to find the most believable scapegoat.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from math import prod

from games.among_us.facts import Called
from games.among_us.knowledge import Knowledge, Stretch
from games.among_us.ship import Ship
from games.core import Strength
from games.core.wording import listed

_EYEWITNESS = re.compile(r"\b(saw|watched|caught)\b[^.!?]{0,40}\b(kill|vent)", re.IGNORECASE)

# How likely a charge is, by whether its maker and its target are impostors.
Odds = dict[tuple[bool, bool], float]
_TESTIMONY: Odds = {(False, True): 1, (False, False): 0.02, (True, False): 0.3, (True, True): 0.03}
_HUNCH: Odds = {(False, True): 1, (False, False): 0.5, (True, False): 0.7, (True, True): 0.2}


@dataclass(frozen=True, slots=True)
class Clue:
    seat: str
    weight: float
    """How many times likelier it is from an impostor."""
    reason: str


@dataclass(frozen=True, slots=True)
class Charge:
    accuser: str
    accused: str
    eyewitness: bool


def charges(stretch: Stretch) -> list[Charge]:
    """Each speaker's standing accusation: what it swore it saw, or else its latest."""
    latest: dict[str, Charge] = {}
    for said, speech in stretch.statements:
        if said.suspect and not (said.seat in latest and latest[said.seat].eyewitness):
            latest[said.seat] = Charge(said.seat, said.suspect, bool(_EYEWITNESS.search(speech)))
    return list(latest.values())


class Suspicion:
    def __init__(self, ship: Ship, known: Knowledge, strength: Strength) -> None:
        self.ship, self.known = ship, known
        self.careful = strength is Strength.HARD
        # The weakest player forgets earlier meetings.
        recalled = known.stretches[-1:] if strength is Strength.EASY else known.stretches
        self.clues: list[Clue] = []
        self._charges = [c for stretch in recalled for c in charges(stretch) if c.accuser != known.seat]
        self._kills: list[dict[str, float]] = []
        for stretch in recalled:
            if stretch is known.stretch:
                self.clues = [replace(clue, reason=f"earlier on, {clue.reason}") for clue in self.clues]
            if stretch.meeting and strength is not Strength.EASY:
                self.clues += self._doubt_claims(stretch, stretch.meeting)
                self._kills += self._weigh_kills(stretch, stretch.meeting)
        self.chances = self._chances()

    def reason(self, seat: str) -> str:
        """The best thing to say against a seat."""
        if clues := [clue for clue in reversed(self.clues) if clue.seat == seat]:
            return max(clues, key=lambda clue: clue.weight).reason
        against = [charge for charge in self._charges if charge.accused == seat]
        if witnesses := dict.fromkeys(charge.accuser for charge in against if charge.eyewitness):
            return f"{listed(witnesses)} caught {seat} in the act, and I believe it"
        if any(c.accuser == seat and c.accused == self.known.seat for c in self._charges):
            return f"I'm crew, yet {seat} is pushing the blame onto me"
        if against:
            return f"I share {against[-1].accuser}'s doubts about {seat}"
        seen = self.known.stretch.last_seen(seat)
        return f"I lost track of {seat} after {seen[1]}" if seen else f"I can't account for {seat}"

    def _chances(self) -> dict[str, float]:
        known = self.known
        others = [seat for seat in known.living if seat != known.seat]
        teams = combinations((*others, *known.ejected), known.table.impostors)
        weights = {team: self._weight(team) for team in teams if self._possible(team)}
        total = sum(weights.values()) or 1
        return {seat: sum(w for team, w in weights.items() if seat in team) / total for seat in others}

    def _possible(self, team: tuple[str, ...]) -> bool:
        known = self.known
        at_large = sum(seat in known.living for seat in team)
        return (
            0 < 2 * at_large < len(known.living)
            and all(role in (None, seat in team) for seat, role in known.ejected.items())
            and (bool(known.impostors) or all(seat in team for seat in known.caught))
        )

    def _weight(self, team: tuple[str, ...]) -> float:
        return (
            prod(clue.weight for clue in self.clues if clue.seat in team)
            * prod(0.01 + sum(kill.get(seat, 0) for seat in team) for kill in self._kills)
            * prod(
                (_TESTIMONY if c.eyewitness else _HUNCH)[c.accuser in team, c.accused in team]
                for c in self._charges
            )
        )

    def _doubt_claims(self, stretch: Stretch, meeting: Called) -> Iterator[Clue]:
        claims = {said.seat: said.rooms for said, _ in stretch.statements if said.rooms}
        scene = meeting.room
        for seat, rooms in claims.items():
            seen = stretch.sightings.get(seat, {}).values()
            if hidden := [room for room in seen if room not in (*rooms, self.ship.hub)]:
                yield Clue(seat, 8, f"I know {seat} was in {hidden[-1]}, and their story left it out")
            elif self.careful and not self.ship.joined(rooms):
                yield Clue(seat, 6, f"the rooms that {seat} listed didn't join up on foot")
            elif scene in rooms and scene != self.ship.hub and meeting.caller != seat:
                yield Clue(seat, 2, f"{seat} admitted being in {scene}, where {listed(meeting.victims)} died")

    def _weigh_kills(self, stretch: Stretch, meeting: Called) -> Iterator[dict[str, float]]:
        """For each death, how easily each seat could have been the killer."""
        for victim in (*meeting.victims, *meeting.also_dead):
            room = meeting.room if victim in meeting.victims else stretch.bodies.get(victim)
            if death := stretch.deaths.get(victim):
                why = f"was standing idle beside {victim}, who dropped dead in {death.room}"
                self.clues += [Clue(seat, 1, f"{seat} {why}") for seat in death.idle if len(death.idle) > 1]
                yield dict.fromkeys(death.idle, 1)
            elif self.careful:
                last = stretch.last_seen(victim) or (min(stretch.trail), self.ship.hub)
                first = last[0] + (self.ship.distance(last[1], room) if room else 0)
                first = max(first, min(stretch.trail) + self.known.table.cooldown)
                ticks = [t for t in range(first, meeting.tick + 1) if stretch.trail[t] != room]
                self.clues += self._near(stretch, victim, room, ticks)
                yield {
                    seat: sum(self._presence(path, room, tick) for tick in ticks) / (len(ticks) or 1)
                    for seat in self.known.table.seats
                    for path in [stretch.sightings.get(seat, {})]
                }

    def _presence(self, path: dict[int, str], room: str | None, tick: int) -> float:
        """Roughly the chance that a seat seen along this path was in the room, unseen, at the tick."""
        if tick in path:
            return float(path[tick] == room)
        if room is None or not path:
            return 0.12
        if any(self.ship.distance(place, room) > abs(tick - when) for when, place in path.items()):
            return 0.02  # Only by vent.
        return max(0.12, *(0.7 / abs(tick - when) for when, place in path.items() if place == room), 0)

    def _near(self, stretch: Stretch, victim: str, room: str | None, ticks: list[int]) -> Iterator[Clue]:
        """Reasons to give aloud. They weigh nothing, since the sightings behind them are already counted."""
        last = stretch.last_seen(victim)
        for seat, path in stretch.sightings.items():
            if room and ticks and any(place == room and when >= ticks[0] for when, place in path.items()):
                yield Clue(seat, 1, f"I can place {seat} in {room} around the time {victim} died")
            elif last and last[1] != self.ship.hub and path.get(last[0]) == last[1]:
                yield Clue(seat, 1, f"the last I knew of {victim}, they were with {seat} in {last[1]}")
