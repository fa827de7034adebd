"""Who is waiting for which game, who is playing, and whether a channel has room for one more."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.arena import lineup, starting
from bot.arena.arena import Arena
from bot.arena.runner import LiveMatch
from bot.arena.starting import MatchRequest, Person
from games.core import Pace, Refusal
from storage import lobbies, threads
from storage.competitors import Kind
from storage.database import Tx, Unwritable
from storage.lobbies import Lobby, Plan
from storage.matches import MatchRecord
from storage.servers import ServerSettings
from storage.spending import Payer
from storage.threads import Thread

CHANNEL_POSTS_A_MINUTE = 30
CHAT_POSTS_A_MINUTE = 22
"""One table's lines, leaving room in the channel for its narration."""
MOST_LOBBIES_A_CHANNEL = 10
MOST_WATCHED_A_HOST = 2
GRACE = timedelta(seconds=30)
"""What is left of a countdown after a restart, at least."""


@dataclass(frozen=True, slots=True)
class Playing:
    live: LiveMatch
    thread: Thread


class Lobbies:
    """Each change is made in memory before its first await, so that no two can interleave."""

    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self.open: dict[str, Lobby] = {}
        self.playing: dict[str, Playing] = {}
        self._starting: set[str] = set()

    async def load(self, now: datetime) -> None:
        for lobby in await self._arena.db.read(lobbies.load):
            if not (lobby.plan.watch or self.is_full(lobby)):
                lobby.closes_at = max(lobby.closes_at, now + GRACE)
            self.open[lobby.id] = lobby

    # Who is where.

    def find(self, lobby_id: str) -> Lobby:
        if lobby_id not in self.open or lobby_id in self._starting:
            raise Refusal("That lobby has closed. Open a new one with /play.")
        return self.open[lobby_id]

    def lobby_of(self, server: str, member: str) -> Lobby | None:
        return next((e for e in self.open.values() if e.server == server and member in e.people), None)

    def games_of(self, server: str, member: str, only: str | None = None) -> list[tuple[Playing, str]]:
        """Each match where the member has a seat, with that seat. One that they are still in comes first."""
        games = [self.playing[only]] if only else self.playing.values()
        here = (each for each in games if each.thread.server == server)
        seated = [(each, seat) for each in here if (seat := each.live.seat_of(member))]
        return sorted(seated, key=lambda found: found[0].live.is_out(found[1]))

    def room(self, lobby: Lobby) -> int:
        return 0 if lobby.plan.watch else self._arena.game(lobby.plan.game).room_for_people(lobby.plan.size)

    def is_full(self, lobby: Lobby) -> bool:
        return len(lobby.people) >= self.room(lobby)

    # Changes.

    async def create(
        self,
        plan: Plan,
        server: str,
        channels: Sequence[int],
        host: Person | None,
        rules: ServerSettings,
        now: datetime,
    ) -> Lobby:
        """Open a lobby in the first of these channels that has room, or else the quietest.

        Whatever would stop the game is refused now. The lobby is stored by `save`, once it has a thread.
        With no host it is an exhibition, which the server alone pays for.
        """
        lobby = Lobby(
            id=secrets.token_hex(6),
            plan=plan,
            pace=Pace(
                type_seconds=rules.type_seconds,
                tap_seconds=rules.tap_seconds,
                posts_a_minute=CHAT_POSTS_A_MINUTE,
            ),
            server=server,
            channel=channels[0],
            host=host.member if host else None,
            people={host.member: host.name} if host and not plan.watch else {},
            closes_at=now + timedelta(seconds=0 if plan.watch else rules.lobby_seconds),
        )
        await self._arena.db.read(lambda tx: _require_models(self._arena, tx, plan))
        await starting.check(self._arena, self._smallest_table(lobby))
        if host is None:
            self._require_no_exhibition(server)
        elif plan.watch:
            self._require_few_watched(server, host.member)
        else:
            self._require_free(server, host.member)
        lobby.channel = self._choose_channel(lobby, channels)
        self.open[lobby.id] = lobby
        return lobby

    async def save(self, lobby: Lobby) -> None:
        if lobby.id in self.open and lobby.id not in self._starting:
            copy = lobby.model_copy(deep=True)
            await self._arena.db.write(lambda tx: lobbies.save(tx, copy))

    async def join(self, lobby_id: str, person: Person) -> Lobby:
        lobby = self.find(lobby_id)
        if person.member in lobby.people:
            return lobby
        if self.is_full(lobby):
            raise Refusal("There is no seat left in that game. You can spectate, or open another with /play.")
        self._require_free(lobby.server, person.member)
        lobby.people[person.member] = person.name
        try:
            await self.save(lobby)
        except Unwritable:
            lobby.people.pop(person.member, None)
            raise
        return lobby

    async def leave(self, lobby_id: str, member: str) -> Lobby:
        """The next to have joined becomes the host. The last to leave closes the lobby."""
        lobby = self.find(lobby_id)
        if lobby.people.pop(member, None) is None:
            raise Refusal("You aren't in that lobby.")
        if lobby.people:
            lobby.host = next(iter(lobby.people))
            with suppress(Unwritable):  # Nobody is kept in a lobby by a full disk.
                await self.save(lobby)
        else:
            await self.close(lobby)
        return lobby

    async def hurry(self, lobby_id: str, now: datetime) -> None:
        """End the countdown, unless the game can't start with those who are here."""
        await starting.check(self._arena, _request(self.find(lobby_id)))
        if lobby := self.open.get(lobby_id):
            lobby.closes_at = min(lobby.closes_at, now)

    async def close(self, lobby: Lobby) -> None:
        self.open.pop(lobby.id, None)
        with suppress(Unwritable):
            await self._arena.db.write(lambda tx: lobbies.delete(tx, lobby.id))

    async def start(self, lobby: Lobby) -> Playing:
        """Turn the lobby into a match, in one transaction. After a refusal, the lobby is still open."""

        def thread_of(record: MatchRecord) -> Thread:
            blind = self._arena.game(record.game).blind
            return Thread(
                match=record.id, report_due=blind, **lobby.model_dump(include=set(Thread.model_fields))
            )

        def store(tx: Tx, record: MatchRecord) -> None:
            _require_models(self._arena, tx, lobby.plan)
            lobbies.delete(tx, lobby.id)
            threads.add(tx, thread_of(record))

        self._starting.add(lobby.id)
        try:
            live = await starting.start(self._arena, _request(lobby), also=store)
        finally:
            self._starting.remove(lobby.id)
        self.open.pop(lobby.id, None)
        self.playing[live.record.id] = playing = Playing(live, thread_of(live.record))
        return playing

    # Room in a channel.

    def is_admitted(self, lobby: Lobby) -> bool:
        """Whether the channel can carry this game's posts now. A game alone in its channel always fits."""
        load = self._load(lobby, lobby.channel, [self.open[each] for each in self._starting & set(self.open)])
        return not load or load + self._posts(lobby) <= CHANNEL_POSTS_A_MINUTE

    def _choose_channel(self, lobby: Lobby, channels: Sequence[int]) -> int:
        waiting = list(self.open.values())
        loads = {
            channel: self._load(lobby, channel, waiting)
            for channel in channels
            if sum(each.channel == channel for each in waiting) < MOST_LOBBIES_A_CHANNEL
        }
        if not loads:
            raise Refusal("Too many lobbies are open here already. Join one with /join, or try again soon.")
        spare = CHANNEL_POSTS_A_MINUTE - self._posts(lobby)
        return next((each for each in loads if loads[each] <= spare), min(loads, key=loads.__getitem__))

    def _load(self, lobby: Lobby, channel: int, coming: Sequence[Lobby]) -> int:
        def competes(other: Lobby | Thread) -> bool:
            # The posts of games with people go first, so a game without any takes no room from them.
            return other.channel == channel and (lobby.plan.watch or not other.plan.watch)

        running = (each.live for each in self.playing.values() if competes(each.thread))
        return sum(live.game.forecast(live.record.setup).posts_a_minute for live in running) + sum(
            self._posts(each) for each in coming if competes(each)
        )

    def _posts(self, lobby: Lobby) -> int:
        game = self._arena.game(lobby.plan.game)
        try:
            return game.forecast(starting.deal(game, self._smallest_table(lobby)).setup).posts_a_minute
        except Refusal:
            return 0  # It will never start.

    # Refusals.

    def _smallest_table(self, lobby: Lobby) -> MatchRequest:
        """The lobby's match, with stand-ins for as many more people as the rules need for its plan."""
        game, request, refusals = self._arena.game(lobby.plan.game), _request(lobby), []
        for extra in range(max(self.room(lobby) - len(lobby.people), 0) + 1):
            guests = tuple(Person(member=f"guest-{number}", name="Guest") for number in range(extra))
            padded = request.model_copy(update={"people": request.people + guests})
            try:
                starting.deal(game, padded)
            except Refusal as refusal:
                refusals.append(refusal)
            else:
                return padded
        raise refusals[0]

    def _require_free(self, server: str, member: str) -> None:
        if self.lobby_of(server, member):
            raise Refusal("You are already in a lobby. Use /leave first to play in another.")
        if any(not each.live.is_out(seat) for each, seat in self.games_of(server, member)):
            raise Refusal("You are still in a game. Finish it first, or give up your seat with /leave.")

    def _count_watched(self, server: str, host: str | None) -> int:
        games: list[Lobby | Thread] = [*self.open.values(), *(each.thread for each in self.playing.values())]
        return sum(each.plan.watch and (each.server, each.host) == (server, host) for each in games)

    def _require_no_exhibition(self, server: str) -> None:
        if self._count_watched(server, None):
            raise Refusal("The exhibition before it had not finished.")

    def _require_few_watched(self, server: str, host: str) -> None:
        if self._count_watched(server, host) >= MOST_WATCHED_A_HOST:
            raise Refusal(
                f"You already have {MOST_WATCHED_A_HOST} games to watch. Let one finish, or /stop it."
            )


async def check_exhibition(arena: Arena, server: str, plan: Plan) -> None:
    """Refuse now whatever would stop that game without people."""
    await arena.db.read(lambda tx: _require_models(arena, tx, plan))
    request = MatchRequest(**plan.model_dump(exclude={"watch"}), server=server, payer=Payer(server=server))
    await starting.check(arena, request)


def _require_models(arena: Arena, tx: Tx, plan: Plan) -> None:
    game = arena.game(plan.game)
    pool = lineup.named(arena, tx, plan.models) or lineup.regulars(arena, tx)
    if game.blind and any(each.kind == Kind.HOUSE for each in pool):
        others = " or ".join(f"/play {each.key}" for each in arena.games.values() if not each.blind)
        raise Refusal(
            f"{game.title} needs a real model: scripted players can't pass for people. "
            f"The bot's operator can add one with /models. Meanwhile, try {others}."
        )


def _request(lobby: Lobby) -> MatchRequest:
    return MatchRequest(
        **lobby.plan.model_dump(exclude={"watch"}),
        people=tuple(Person(member=member, name=name) for member, name in lobby.people.items()),
        pace=lobby.pace,
        server=lobby.server,
        payer=Payer(server=lobby.server, member=lobby.host),
        watched=True,
    )
