"""Adds up one game's matches as they pass, so that a report's boards come from its own results alone."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from pydantic import BaseModel

from bot.arena import boards, fitting
from bot.arena.boards import Board, Standing
from bot.arena.matchmaking import lineup_of
from bot.arena.reporting.prompts import Rebuilt
from bot.arena.results import why_unfair
from bot.ratings import ladder
from bot.ratings.fit import Lineup
from games.core import Game
from storage.competitors import Competitor
from storage.matches import MatchRecord, Status
from storage.ratings import Key, Rating
from storage.selection import Census


class LeftOut(StrEnum):
    PEOPLE = "people"
    UNFINISHED = "unfinished"
    FAILED = "failed"
    VOID = "void"
    ONE_COMPETITOR = "one-competitor"
    STAND_IN = "stand-in"
    OUTAGES = "outages"
    NO_WINNER = "no-winner"
    UNRATED = "unrated"
    OTHER_TABLE = "other-table"


class Summary(BaseModel, frozen=True):
    game: str
    games: int
    fitted: int
    standard_table: bool
    """False where no game was at the standard table, so that the fit counts the others."""
    left_out: dict[LeftOut, int]
    seatings: dict[str, int]
    """Of the games in the fit."""
    rules_versions: dict[int, int]
    prompts: dict[Rebuilt, int]
    first_day: date | None
    last_day: date | None
    """Of the games played here."""


@dataclass(frozen=True, slots=True)
class Row:
    competitor: Competitor
    ladder: Standing
    fit: Standing | None


@dataclass(frozen=True, slots=True)
class Ranking:
    game: Game
    summary: Summary
    boards: tuple[Board, Board]
    """The fit, then the ladder."""
    rows: list[Row]


class Tally:
    def __init__(self, game: Game, season: str, census: Census, seatings: Mapping[str, str]) -> None:
        """`seatings` has each tournament's."""
        self.game, self._season, self._seatings = game, season, seatings
        self.competitors: dict[str, Competitor] = {}
        self._standard = census.rated_standard > 0
        self._left_out = Counter({LeftOut.PEOPLE: census.with_people, LeftOut.UNFINISHED: census.unfinished})
        self._ratings: dict[Key, Rating] = {}
        self._lineups: dict[Lineup, list[int]] = defaultdict(lambda: [0, 0])
        self._seated: Counter[str] = Counter()
        self._versions: Counter[int] = Counter()
        self._prompts: Counter[Rebuilt] = Counter()
        self._days: set[date] = set()

    def add(self, record: MatchRecord, holders: Mapping[str, Competitor], prompts: Rebuilt) -> LeftOut | None:
        """Count a match, and say why the fit leaves it out, if it does."""
        for holder in holders.values():
            self.competitors.setdefault(holder.id, holder)
        self._versions[record.rules_version] += 1
        self._prompts[prompts] += 1
        if prompts != Rebuilt.IMPORTED:  # A log with no date gets the day of its import.
            self._days.add(record.started_at.date())
        if record.rated:
            ladder.rate(self._ratings, record.seats)
        if cause := self._why_left_out(record):
            self._left_out[cause] += 1
            return cause
        # The competitors' own strings, so that lineups share them.
        hiders, seekers = (
            tuple(sorted(self.competitors[each].id for each in side)) for side in lineup_of(self.game, record)
        )
        count = self._lineups[hiders, seekers]
        count[0] += 1
        count[1] += record.winner == self.game.roles[0].name
        by_default = "imported" if prompts == Rebuilt.IMPORTED else "single"
        self._seated[self._seatings.get(record.tournament or "", by_default)] += 1
        return None

    def ranking(self) -> Ranking:
        running = boards.ranked(self.game, self._season, None, self._ratings, self.competitors)
        seen = {each.id for each in running.standings}
        fit = boards.refitted(running, fitting.fit_counts(self.game, self._lineups, None, seen))
        fitted = {each.id: each for each in fit.standings}
        rows = [Row(self.competitors[each.id], each, fitted.get(each.id)) for each in running.standings]
        rows.sort(key=lambda row: row.fit.rank if row.fit else len(fitted) + row.ladder.rank)
        summary = Summary(
            game=self.game.key,
            games=self._seated.total() + self._left_out.total(),
            fitted=self._seated.total(),
            standard_table=self._standard or not self._seated,
            left_out=+self._left_out,
            seatings=self._seated,
            rules_versions=self._versions,
            prompts=self._prompts,
            first_day=min(self._days, default=None),
            last_day=max(self._days, default=None),
        )
        return Ranking(self.game, summary, (fit, running), rows)

    def _why_left_out(self, record: MatchRecord) -> LeftOut | None:
        if record.rated:
            return LeftOut.OTHER_TABLE if self._standard and record.variant != "standard" else None
        causes = {
            LeftOut.FAILED: record.status == Status.FAILED,
            LeftOut.VOID: record.status == Status.VOID,
            LeftOut.ONE_COMPETITOR: len({seat.competitor for seat in record.seats}) == 1,
            LeftOut.STAND_IN: any(seat.stand_in for seat in record.seats),
            LeftOut.OUTAGES: why_unfair(record) is not None,
            LeftOut.NO_WINNER: record.winner is None,
        }
        return next((cause for cause, holds in causes.items() if holds), LeftOut.UNRATED)
