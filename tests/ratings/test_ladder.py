import json
from pathlib import Path

import pytest

from bot.ratings import ladder
from storage.matches import SeatRecord
from storage.ratings import Rating

# The figures that SDG Arena's rating code gives, on openskill 6.2.0.
CASES = [
    json.loads(line) for line in Path(__file__).with_name("sdg_arena_vectors.jsonl").read_text().splitlines()
]


def seat(competitor, role, won, counted=True, **tallies):
    return SeatRecord(name="", role=role, competitor=competitor, won=won, counted=counted, tallies=tallies)


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_ratings_equal_sdg_arenas(case):
    ratings = {}
    for competitor, figures in case["start"].items():
        for name, value in figures.items():
            role, figure = name.split("_")
            setattr(ratings.setdefault((competitor, role), Rating()), figure, value)
    for game in case["games"]:
        seats = [seat(each, "impostor", game["impostors_won"]) for each in game["impostors"]]
        seats += [seat(each, "crewmate", not game["impostors_won"]) for each in game["crewmates"]]
        ladder.rate(ratings, seats)
        for competitor, figures in game["after"].items():
            for name, value in figures.items():
                role, figure = name.split("_")
                held = ratings.get((competitor, role), Rating())
                assert getattr(held, figure) == pytest.approx(value, abs=1e-9, rel=0)


def test_a_competitor_in_two_seats_counts_one_game_and_both_seats_tallies():
    ratings = {}
    ladder.rate(ratings, [seat("a", "spy", False), *[seat("b", "non-spy", True, points=1)] * 2])
    rating = ratings["b", "non-spy"]
    assert (rating.games, rating.wins, rating.tallies) == (1, 1, {"seats": 2, "points": 2})


def test_one_who_forfeits_loses_while_their_side_wins():
    ratings = {}
    ladder.rate(ratings, [seat("a", "spy", False), seat("b", "non-spy", True), seat("c", "non-spy", False)])
    assert ratings["c", "non-spy"].mu == ratings["a", "spy"].mu < 25 < ratings["b", "non-spy"].mu


def test_a_seat_that_does_not_count_keeps_its_rating():
    ratings = {}
    ladder.rate(ratings, [seat("a", "spy", None, counted=False), seat("b", "non-spy", False)])
    assert list(ratings) == [("b", "non-spy")]


def test_overall_weights_roles_by_games():
    whole = ladder.overall([Rating(30, 4, games=1, wins=1), Rating(20, 8, games=3, wins=1)])
    assert whole == Rating(22.5, 7, games=4, wins=2)
