"""A folder's records, kept in a temporary file while summaries are paired with their turns."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256

from pydantic import BaseModel

from bot.arena.importing.summaries import MAX_TURNS, Summary, colour_in
from bot.arena.importing.turns import Moment, Turn

_SCHEMA = """
CREATE TABLE games (source TEXT, uploaded TEXT, game TEXT);
CREATE TABLE turns (source TEXT, game INTEGER, time TEXT, digest TEXT, place TEXT, turn TEXT,
    UNIQUE (source, digest));
CREATE INDEX turns_in_order ON turns (source, game, time);
CREATE TABLE seen (digest TEXT PRIMARY KEY);
"""
_NO_INDEX = -1


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:24]


class LoggedGame(BaseModel):
    place: str
    """Its summary's file and line."""
    source: str
    """The SDG Arena object that it came in, or nothing for a folder's own files."""
    index: int | None
    summary: Summary
    digest: str
    arena_id: str | None = None
    experiment: str | None = None
    date: Moment | None = None
    """When it was uploaded, or its experiment began."""
    turns: list[Turn] = []

    def models(self) -> dict[int, str | None]:
        """Each seat's model. None for one that the summary doesn't name, and that never had a turn."""
        logged = {turn.player: turn.model for turn in self.turns if turn.model}
        return {number: each.model or logged.get(number) for number, each in self.summary.players.items()}


@dataclass
class _Run:
    """The turns of one playing. A restarted experiment uses the same game numbers again."""

    first: tuple[str, int]
    last: tuple[str, int]
    turns: list[Turn] = field(default_factory=list)
    length: int = 0


class Spool:
    def __init__(self) -> None:
        # With no name, SQLite keeps a few pages in memory and the rest in a file that it deletes.
        self._db = sqlite3.connect("")
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def add_game(self, game: LoggedGame) -> None:
        uploaded = game.date.isoformat() if game.source and game.date else ""
        self._db.execute(
            "INSERT INTO games VALUES (?, ?, ?)", [game.source, uploaded, game.model_dump_json()]
        )

    def add_turn(self, source: str, place: str, turn: Turn) -> None:
        """The same turn in a second file is kept once."""
        text, time = turn.model_dump_json(), turn.timestamp.isoformat() if turn.timestamp else ""
        index = _NO_INDEX if turn.game_index is None else turn.game_index
        row = [source, index, time, digest(text), place, text]
        self._db.execute("INSERT OR IGNORE INTO turns VALUES (?, ?, ?, ?, ?, ?)", row)

    def is_new(self, name: str) -> bool:
        return bool(self._db.execute("INSERT OR IGNORE INTO seen VALUES (?)", [name]).rowcount)

    def games(self) -> Iterator[tuple[LoggedGame, int]]:
        """Take out each game in finishing order, with how many turns it had before any were cut."""
        alone = self._db.execute("SELECT count(*) = 1 FROM games WHERE source = ''").fetchone()[0]
        for (text,) in self._db.execute("SELECT game FROM games ORDER BY uploaded, rowid"):
            game = LoggedGame.model_validate_json(text)
            indexes = [game.index]
            if game.source or alone:
                sql = "SELECT DISTINCT game FROM turns WHERE source = ?"
                indexes += [index for (index,) in self._db.execute(sql, [game.source])]
            yield game, next(filter(None, (self._claim(game, index) for index in indexes)), 0)
        self._db.execute("DELETE FROM games")

    def leftovers(self) -> Iterator[tuple[str, int | None]]:
        """Take out the turns that no summary claimed, giving where each such game starts, and its number."""
        sql = "SELECT place, nullif(game, ?), min(rowid) FROM turns GROUP BY source, game ORDER BY 3"
        yield from (row[:2] for row in self._db.execute(sql, [_NO_INDEX]))
        self._db.execute("DELETE FROM turns")

    def _claim(self, game: LoggedGame, index: int | None) -> int:
        colours = {number: colour_in(player.name) for number, player in game.summary.players.items()}
        for run in self._runs(game.source, index):
            own = [turn for turn in run.turns if colours.get(turn.player) == turn.colour]
            if 2 * len(own) > len(run.turns):
                game.turns = own
                self._db.execute(
                    "DELETE FROM turns WHERE source = ? AND game = ? "
                    "AND (time, rowid) BETWEEN (?, ?) AND (?, ?)",
                    [game.source, index, *run.first, *run.last],
                )
                return run.length
        return 0

    def _runs(self, source: str, index: int | None) -> Iterator[_Run]:
        sql = "SELECT time, rowid, turn FROM turns WHERE source = ? AND game = ? ORDER BY time, rowid"
        run, step = None, 0
        for time, rowid, text in self._db.execute(sql, [source, index]):
            turn = Turn.model_validate_json(text)
            if run and step > turn.step == 0:
                yield run
                run = None
            run = run or _Run((time, rowid), (time, rowid))
            run.last, run.length, step = (time, rowid), run.length + 1, turn.step
            if run.length <= MAX_TURNS:
                run.turns.append(turn)
        if run:
            yield run
