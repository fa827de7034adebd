"""The matches of one game in one season, or in one tournament, read a few at a time."""

from dataclasses import asdict, dataclass

from storage import matches
from storage.database import Tx
from storage.matches import MatchRecord

_WHERE = "season = :season AND game = :game AND (:tournament IS NULL OR tournament = :tournament)"
_PEOPLE = "(private OR json_extract(setup, '$.people'))"


@dataclass(frozen=True, slots=True)
class Selection:
    season: str
    game: str
    tournament: str | None = None


@dataclass(frozen=True, slots=True)
class Census:
    games: int
    with_people: int
    unfinished: int
    """Of those without people, as are the rest."""
    rated_standard: int
    last_result: int


def census(tx: Tx, selection: Selection) -> Census:
    row = tx.execute(
        f"SELECT count(*), count(*) FILTER (WHERE {_PEOPLE}), "
        f"count(*) FILTER (WHERE NOT {_PEOPLE} AND result_order IS NULL), "
        f"count(*) FILTER (WHERE NOT {_PEOPLE} AND rated AND variant = 'standard'), "
        f"coalesce(max(result_order), 0) FROM matches WHERE {_WHERE}",
        asdict(selection),
    ).fetchone()
    return Census(*row)


def results(tx: Tx, selection: Selection, after: int, up_to: int, most: int) -> list[MatchRecord]:
    """The next finished matches without people, in the order of their results."""
    rows = tx.execute(
        f"SELECT id FROM matches WHERE {_WHERE} AND NOT {_PEOPLE} "
        "AND result_order > :after AND result_order <= :up_to ORDER BY result_order LIMIT :most",
        {**asdict(selection), "after": after, "up_to": up_to, "most": most},
    )
    return [record for (match_id,) in rows.fetchall() if (record := matches.find(tx, match_id))]
