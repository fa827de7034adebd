"""Tells a logged game as events. It says only what the log says, and never runs the rules."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.arena.importing.spool import LoggedGame
from bot.arena.importing.summaries import Kill, Meeting, Vote
from bot.arena.importing.turns import Turn
from games.among_us import facts
from games.among_us.deal import IMPOSTOR
from games.among_us.ship import Ship
from games.core import Ended, Event, Fact, Thought
from games.core.wording import listed

_SPEECH = re.compile(r"\W{0,4}SPEAK\b[*:\s]*(.*)")
_AIMED = re.compile(r"\W{0,4}(KILL|VOTE) (?:for )?Player (\d{1,3})\b")
_SKIP = re.compile(r"\W{0,4}SKIP VOTE")
_WALK = re.compile(r"(MOVE|VENT) from (.{1,30}) to (.{1,30})")
_CALL = re.compile(r"\W{0,4}(CALL MEETING|REPORT DEAD BODY)")


class Logged(Fact):
    """Something in an imported log that has no counterpart in our rules. A player's words are the speech."""

    kind = "logged"
    tick: int


@dataclass(frozen=True, slots=True)
class _Act:
    seat: int
    action: str
    turn: Turn | None
    in_meeting: bool = False


def retell(game: LoggedGame, ship: Ship, ended: Ended) -> list[Event]:
    return _Teller(game, ship).tell(ended)


def _acts(game: LoggedGame) -> dict[int, list[_Act]]:
    """Each tick's acts: those that the engine executed if it says, and otherwise those that players wrote."""
    acts: dict[int, list[_Act]] = defaultdict(list)
    waiting: dict[tuple[int, int], list[Turn]] = defaultdict(list)
    rows = [(row, row.player) for row in game.summary.turn_log if row.player is not None]
    for turn in game.turns:
        waiting[turn.step, turn.player].append(turn)
    if not rows:
        # Only in a meeting does a seat have two turns in a tick.
        meetings = {step for (step, _), turns in waiting.items() if len(turns) > 1}
        for turn in game.turns:
            acts[turn.step].append(_Act(turn.player, turn.action, turn, turn.step in meetings))
    left = Counter((row.timestep, seat) for row, seat in rows)
    for row, seat in rows:
        turns = waiting[row.timestep, seat]
        # With a turn missing, order proves nothing, and a thought must not land beside the wrong line.
        fitting = (t for t in turns[:10] if len(turns) == left[row.timestep, seat] or row.action in t.action)
        if found := next(fitting, None):
            turns.remove(found)
        left[row.timestep, seat] -= 1
        acts[row.timestep].append(_Act(seat, row.action, found, row.phase == "meeting"))
    return acts


class _Teller:
    def __init__(self, game: LoggedGame, ship: Ship) -> None:
        self.summary, self.ship, self.acts = game.summary, ship, _acts(game)
        self.names = game.summary.seat_names()
        self.began: datetime | None = game.turns[0].timestamp if game.turns else None
        self.last_tick = {act.seat: tick for tick in sorted(self.acts) for act in self.acts[tick]}
        self.rooms = dict.fromkeys(self.names.values(), ship.hub)
        self.bodies: dict[str, str] = {}
        self.events: list[Event] = []
        self.chapter, self.now, self.tick = "Start", 0.0, 0

    def tell(self, ended: Ended) -> list[Event]:
        self._introduce()
        kills: dict[int, list[Kill]] = defaultdict(list)
        for kill in self.summary.kill_history or ():
            kills[kill.timestep].append(kill)
        meetings = {meeting.timestep: meeting for meeting in self.summary.voting_history or ()}
        held = 0
        for tick in sorted({*self.acts, *kills, *meetings}):
            self.tick, acts = tick, self.acts.get(tick, [])
            meets = self.tick in meetings or any(act.in_meeting for act in acts)
            held += meets
            if meets or not self.chapter.startswith("From"):
                self.chapter = f"Meeting {held}" if meets else f"From tick {self.tick}"
            for act in acts:
                self._act(act, kills[self.tick])
            for kill in kills[self.tick]:
                self._kill(kill)
            if meets:
                self._count(meetings.get(self.tick), acts)
            elif self.summary.turn_log:
                caption = f"Tick {self.tick}"
                self._emit(facts.Located(caption=caption, living=self.rooms, bodies=self.bodies), ())
        self._emit(ended, None)
        return self.events

    def _introduce(self) -> None:
        players = self.summary.players
        impostors = tuple(name for n, name in self.names.items() if players[n].identity == IMPOSTOR)
        for name in self.names.values():
            hides = name in impostors
            briefing = facts.Briefed(seat=name, impostors=impostors if hides else (), tasks=())
            self._emit(briefing, [name], f"You are {name}, {'an impostor' if hides else 'a crewmate'}.")
        cast = listed([f"{name} (Player {number})" for number, name in self.names.items()])
        bare = "" if self.acts else " The log has no turns for this game."
        self._note(f"Imported from AmongLLMs. {cast} are aboard.{bare}", None)

    def _act(self, act: _Act, kills: list[Kill]) -> None:
        name, turn = self.names[act.seat], act.turn
        if turn and turn.timestamp and self.began:
            self.now = max(self.now, (turn.timestamp - self.began).total_seconds())
        if turn and turn.thought:
            self._emit(Thought(), [name], speaker=name, speech=turn.thought)
        if said := _SPEECH.match(act.action):
            quoted = re.fullmatch(r'"([^"]*)"', said[1])
            fact = facts.Said(seat=name, suspect=None, rooms=())
            self._emit(fact, None if act.in_meeting else [name], speaker=name, speech=(quoted or said)[1])
        elif kill := self._kill_by(act, kills):
            self._kill(kill)
        elif (walk := _WALK.fullmatch(act.action)) and {walk[2], walk[3]} <= {*self.ship.rooms}:
            self._note(f"{name} {walk[1].lower()}s from {walk[2]} to {walk[3]}.", [name])
            if name in self.rooms:
                self.rooms[name] = walk[3]
        elif (call := _CALL.match(act.action)) and self._meeting_follows(act):
            self._note(f"{name} {'calls a meeting' if 'CALL' in call[1] else 'reports a body'}.", None)
        elif act.action:
            self._emit(Logged(tick=self.tick), [name], f"{name} acts", speaker=name, speech=act.action)

    def _meeting_follows(self, act: _Act) -> bool:
        following = self.acts.get(self.tick + 1, [])
        return act is self.acts[self.tick][-1] and any(each.in_meeting for each in following)

    def _kill_by(self, act: _Act, kills: list[Kill]) -> Kill | None:
        aimed = _AIMED.match(act.action)
        if not aimed or aimed[1] != "KILL":
            return None
        if self.summary.kill_history is not None:
            return next((kills.pop(n) for n, kill in enumerate(kills) if kill.killer == act.seat), None)
        # An old log has only the intention. It came true if the victim was alive, and never acts again.
        victim = int(aimed[2])
        gone = self.names.get(victim) in self.rooms and self.last_tick.get(victim, 0) <= self.tick
        if not gone or self.summary.players[act.seat].identity != IMPOSTOR or act.in_meeting:
            return None
        room = act.turn.room if act.turn else ""
        return Kill.model_construct(timestep=self.tick, killer=act.seat, victim=victim, location=room)

    def _kill(self, kill: Kill) -> None:
        victim, known = self.names[kill.victim], kill.location in self.ship.rooms
        room = kill.location if known else "an unknown room"
        seen = dict.fromkeys(self.names[seat] for seat in (kill.killer, kill.victim, *kill.witnesses))
        self._emit(facts.Killed(killer=self.names[kill.killer], victim=victim, room=room), seen)
        self.rooms.pop(victim, None)
        if known:
            self.bodies[victim] = room

    def _count(self, meeting: Meeting | None, acts: Sequence[_Act]) -> None:
        cast = meeting.votes if meeting else self._written_votes(acts)
        votes = {self.names[v.voter]: None if v.target is None else self.names[v.target] for v in cast}
        if votes:
            self._emit(facts.Counted(votes=votes), None)
        if meeting:
            ejected = None if meeting.eliminated is None else self.names[meeting.eliminated]
            self._emit(facts.Ejected(seat=ejected), None)
            self.rooms.pop(ejected or "", None)
        self.rooms, self.bodies = dict.fromkeys(self.rooms, self.ship.hub), {}

    def _written_votes(self, acts: Sequence[_Act]) -> Iterable[Vote]:
        """Each seat's last turn, where it is plainly a vote. An unclear one is left out, never guessed."""
        for act in {act.seat: act for act in acts}.values():
            if (aimed := _AIMED.match(act.action)) and aimed[1] == "VOTE" and int(aimed[2]) in self.names:
                yield Vote.model_construct(voter=act.seat, target=int(aimed[2]))
            elif _SKIP.match(act.action):
                yield Vote.model_construct(voter=act.seat, target=None)

    def _note(self, text: str, to: Iterable[str] | None) -> None:
        self._emit(Logged(tick=self.tick), to, text)

    def _emit(
        self,
        fact: Fact,
        to: Iterable[str] | None,
        text: str = "",
        speaker: str | None = None,
        speech: str = "",
    ) -> None:
        event = Event(
            kind=fact.kind,
            at=self.now,
            chapter=self.chapter,
            audience=None if to is None else tuple(to),
            text=text or fact.narrate(),
            speaker=speaker,
            speech=speech,
            fact=fact,
        )
        self.events.append(event)
