"""Works boards out again from their results, while play goes on."""

from dataclasses import dataclass, field
from functools import partial

from bot.arena.arena import Arena
from bot.ratings import ladder
from storage import ratings, results
from storage.database import Tx
from storage.ratings import Key, Rating
from storage.results import BoardKey

_ROWS_A_WRITE = 2000


@dataclass
class _Recount:
    board: BoardKey
    revision: int
    standing: dict[Key, Rating] = field(default_factory=dict)
    changes: list[tuple[float, float, int, int]] = field(default_factory=list)
    last: int = 0

    def store_some(self, tx: Tx) -> None:
        if results.staleness(tx, self.board) == self.revision:
            results.set_changes(tx, self.changes[-_ROWS_A_WRITE:])
        del self.changes[-_ROWS_A_WRITE:]

    def finish(self, tx: Tx) -> None:
        """Take in the results that came meanwhile and store the board, unless one was withdrawn meanwhile."""
        if results.staleness(tx, self.board) == self.revision:
            self.catch_up(tx)
            results.set_changes(tx, self.changes)
            results.clear_board(tx, self.board)
            ratings.save(tx, *self.board, self.standing)

    def catch_up(self, tx: Tx) -> None:
        for seats in results.in_order(tx, self.board, self.last):
            # Deleting a result that counts for nobody marks nothing stale, and the next may take its place.
            if any(seat.counted for seat in seats):
                self.last = seats[0].order
            for seat, moved in zip(seats, ladder.rate(self.standing, seats), strict=True):
                if moved and moved != (seat.mu_before, seat.mu_after):
                    self.changes.append((*moved, seat.match, seat.position))


async def recalculate(arena: Arena) -> list[BoardKey]:
    """Work out every board again, and say which there are."""
    boards = await arena.db.scan(results.boards)
    for board in boards:
        await arena.db.write(partial(results.mark_stale, board=board, owner=arena.owners.me))
        await refresh(arena, board)
    return boards


async def finish_abandoned(arena: Arena) -> None:
    """Mend the boards that a process left stale by ending half way."""
    for board, owner in (await arena.db.read(results.stale)).items():
        if arena.owners.is_gone(owner):
            await arena.db.write(partial(results.mark_stale, board=board, owner=arena.owners.me))
            await refresh(arena, board)


async def refresh(arena: Arena, board: BoardKey) -> None:
    """Return once the board matches its results. The long part holds no lock."""
    while revision := await arena.db.read(lambda tx: results.staleness(tx, board)):
        recount = _Recount(board, revision)
        await arena.db.grind(recount.catch_up)
        while len(recount.changes) > _ROWS_A_WRITE:
            await arena.db.write(recount.store_some)
        await arena.db.write(recount.finish)
