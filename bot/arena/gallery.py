"""The spectators of a running match. They read the match, and nothing of theirs is ever given to it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.arena import detectives
from bot.arena.arena import Arena
from bot.arena.runner import LiveMatch
from bot.arena.starting import Person
from games.core import Ended, Event, Refusal, Thought, visible
from storage import competitors, matches, spectators
from storage.database import Tx
from storage.spectators import Call, Spectator

NOBODY = "Nobody"
"""Typed for a call, it withdraws it."""


@dataclass(frozen=True, slots=True)
class Stance:
    """Where one spectator stands."""

    call: Sequence[str]
    played: bool
    peeked: bool


@dataclass(frozen=True, slots=True)
class Secrets:
    """All that has happened, short of the ending."""

    events: list[Event]

    def thoughts(self, seat: str) -> list[Event]:
        return [event for event in self.events if event.kind == Thought.kind and event.speaker == seat]


def names_holders(live: LiveMatch) -> bool:
    """Whether everyone may see who holds each seat.

    Not where two competitors split the table as the sides might. It goes by their counts of seats alone,
    never by the roles, so that the answer is itself no clue.
    """
    counts = Counter(seat.competitor for seat in live.record.seats).values()
    most_sought = live.game.quarry(live.record.setup, len(live.record.seats)).most
    return not live.record.private and not (len(counts) == 2 and min(counts) <= most_sought)


class Gallery:
    def __init__(self, arena: Arena, live: LiveMatch, posted: Callable[[], int]) -> None:
        """`posted` gives how many events the audience has been shown, which may lag behind the match."""
        self._arena, self._live, self._posted = arena, live, posted
        self.quarry = live.game.quarry(live.record.setup, len(live.record.seats))
        self.allows_peeking = not live.record.private

    def suspects(self) -> list[str]:
        """The seats that are still in, as far as the audience knows."""
        seen = visible(self._live.events()[: self._posted()], None)
        gone = {seat for event in seen for seat in self._live.game.removed(event)}
        return [seat.name for seat in self._live.record.seats if seat.name not in gone]

    def is_playing(self, member: str) -> bool:
        seat = self._live.seat_of(member)
        return seat is not None and not self._live.is_out(seat)

    def completions(self, typed: str) -> list[str]:
        """The calls that a half-typed list could become."""
        *before, last = (name.strip().casefold() for name in typed.split(","))
        suspects = self.suspects()
        chosen = [seat for seat in suspects if seat.casefold() in before][: self.quarry.most - 1]
        fitting = [seat for seat in suspects if seat not in chosen and last in seat.casefold()]
        withdrawal = [NOBODY] if not chosen and last in NOBODY.casefold() else []
        return [", ".join([*chosen, seat]) for seat in fitting] + withdrawal

    async def stance(self, member: str) -> Stance:
        self._refuse_player(member)

        def read(tx: Tx) -> tuple[Spectator | None, list[Call]]:
            spectator = detectives.spectator_of(tx, self._live.record, member)
            return spectator, spectators.calls(tx, spectator) if spectator else []

        spectator, calls = await self._arena.db.read(read)
        call = _standing(calls, self.suspects())
        return Stance(call, self._has_played(member), bool(spectator and spectator.peeked))

    async def call(self, person: Person, typed: str) -> None:
        """Replace the call with these seats, which have commas between."""
        names = [name.strip() for name in typed.split(",") if name.strip()]
        withdraws = typed.strip().casefold() == NOBODY.casefold()
        seats = [] if withdraws else list(dict.fromkeys(map(self._suspect, names or [""])))
        if len(seats) > self.quarry.most:
            raise Refusal(f"A call names at most {self.quarry.most} here, and yours has {len(seats)}.")
        await self._change(person, lambda _: seats)

    async def toggle(self, person: Person, name: str) -> None:
        """Take a seat out of the call, or put it in. A full call gives up its oldest pick."""
        seat = self._suspect(name)

        def toggled(held: list[str]) -> list[str]:
            if seat in held:
                return [each for each in held if each != seat]
            return [*held, seat][-self.quarry.most :]

        await self._change(person, toggled)

    async def peek(self, person: Person) -> Secrets:
        """End that member's calls for good, and only once that is stored, give up the secrets."""
        if not self.allows_peeking:
            raise Refusal("People are playing in this game, so nobody may peek.")
        position = self._live.shown.events

        def write(tx: Tx) -> None:
            spectator = self._admit(tx, person)
            if not spectator.peeked:
                spectator.peeked = True
                spectators.save(tx, spectator)
                spectators.add_call(tx, spectator, Call(position, ()))

        await self._arena.db.write(write)
        return Secrets([event for event in self._live.events() if event.kind != Ended.kind])

    async def _change(self, person: Person, changed: Callable[[list[str]], list[str]]) -> None:
        self._refuse_player(person.member)
        if self._live.shown.deadline is None:
            raise Refusal("Calls have closed: this game is over.")
        # Dated by the match and not by its thread, since other front ends may be ahead of the thread.
        position, suspects = self._live.shown.events, self.suspects()

        def write(tx: Tx) -> None:
            spectator = self._admit(tx, person)
            if spectator.peeked:
                raise Refusal("You have peeked, so your calls in this game are over.")
            held = _standing(spectators.calls(tx, spectator), suspects)
            spectators.save(tx, spectator)
            spectators.add_call(tx, spectator, Call(position, changed(held)))

        await self._arena.db.write(write)

    def _admit(self, tx: Tx, person: Person) -> Spectator:
        record = self._live.record
        if not matches.is_running(tx, record.id, self._arena.owners.me):
            raise Refusal("This game is over.")
        who = competitors.enrol_person(tx, record.server or "", person.member, person.name)
        new = Spectator(match=record.number, competitor=who.id, played=self._has_played(person.member))
        return spectators.find(tx, record.number, who.id) or new

    def _suspect(self, name: str) -> str:
        suspects = self.suspects()
        if seat := next((each for each in suspects if each.casefold() == name.casefold()), None):
            return seat
        raise Refusal(f"{name[:40]!r} isn't a seat that is still in. Choose from {', '.join(suspects)}.")

    def _has_played(self, member: str) -> bool:
        return any(holder.member == member for holder in self._live.holders.values())

    def _refuse_player(self, member: str) -> None:
        if self.is_playing(member):
            raise Refusal("You are playing in this game. Press My role for your own panel.")


def _standing(calls: Sequence[Call], suspects: Sequence[str]) -> list[str]:
    return [seat for call in calls[-1:] for seat in call.seats if seat in suspects]
