"""What is on in a server. It holds only what the server's channels have already shown."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from bot.arena import records
from bot.arena.arena import Arena
from storage import exhibitions, threads
from storage.database import Tx
from storage.exhibitions import Exhibition
from storage.lobbies import Lobby
from storage.matches import MatchRecord, Viewer
from storage.threads import Thread

RECENT = 5


@dataclass(frozen=True, slots=True)
class Listing:
    lobbies: list[Lobby]
    live: list[tuple[Thread, MatchRecord]]
    """Every game whose ending is not yet posted, though its record may be over: show only when it began."""
    recent: list[tuple[Thread, MatchRecord]]
    exhibition: Exhibition | None


async def listing(arena: Arena, server: str, channels: Collection[int], lobbies: Iterable[Lobby]) -> Listing:
    """For a member who can see those channels of the server. Games come newest first."""
    waiting = [each for each in lobbies if each.channel in channels and each.thread]

    def read(tx: Tx) -> Listing:
        live, recent = (
            [
                (thread, records.find(tx, Viewer(server), thread.match))
                for thread in threads.in_channels(tx, server, channels, done=done, most=most)
            ]
            for done, most in ((False, -1), (True, RECENT))
        )
        started, booked = {thread.thread for thread, _ in live}, exhibitions.find(tx, server)
        return Listing(
            [each for each in waiting if each.thread not in started],
            live,
            recent,
            booked if booked and booked.schedule.channel in channels else None,
        )

    return await arena.db.read(read)


def outside(tx: Tx, found: Iterable[MatchRecord], channels: Collection[int]) -> list[MatchRecord]:
    """Those that were not played in one of these channels."""
    places = ((record, threads.find(tx, record.id)) for record in found)
    return [record for record, thread in places if not (thread and thread.channel in channels)]
