import pytest

from games.core import Refusal, Setup
from tests.games.bot_among_us.table import GAME


def sides(seed=0, size=None, people=0, **options):
    seats = GAME.start(Setup(seed=seed, size=size, people=people, options=options)).seats.values()
    assert sum(seat.person for seat in seats) == people
    assert not any(seat.person and seat.role == "ai" for seat in seats)
    return sum(seat.role == "human" for seat in seats), sum(seat.role == "ai" for seat in seats)


@pytest.mark.parametrize(("people", "most"), [(2, 1), (3, 2), (4, 3), (5, 4), (6, 4), (7, 3), (8, 2)])
def test_the_hidden_number_of_models_is_below_the_people_and_fits_ten_seats(people, most):
    assert {sides(seed, people=people) for seed in range(40)} == {(people, n) for n in range(1, most + 1)}


@pytest.mark.parametrize(
    ("asked", "dealt"),
    [
        ({"people": 4, "models": 2}, (4, 2)),
        ({"people": 4, "size": 6}, (4, 2)),
        ({"people": 4, "size": 6, "models": 2}, (4, 2)),
        ({"people": 1}, (1, 4)),
        ({"people": 1, "models": 2}, (1, 2)),
        ({"people": 1, "size": 7}, (1, 6)),
        ({"models": 2}, (4, 2)),
        ({"models": 4}, (5, 4)),
        ({"size": 8, "models": 1}, (7, 1)),
    ],
)
def test_the_host_can_fix_the_table(asked, dealt):
    assert sides(**asked) == dealt


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"people": 2, "models": 2}, "win at once"),
        ({"people": 3, "size": 6}, "win at once"),
        ({"size": 4, "models": 2}, "win at once"),
        ({"size": 4, "models": 9}, "win at once"),
        ({"people": 8, "models": 3}, "10 seats"),
        ({"people": 4, "size": 6, "models": 1}, "don't add up"),
        ({"people": 4, "size": 4}, "room for 3"),
        ({"people": 1, "models": 1}, "at least 2"),
        ({"people": 4, "models": 0}, "Option models"),
    ],
)
def test_an_unplayable_table_is_refused_with_its_cause(asked, cause):
    with pytest.raises(Refusal, match=cause):
        sides(**asked)


def test_a_model_can_sit_anywhere_under_any_alias():
    matches = [GAME.start(Setup(seed=seed, people=4, size=5)) for seed in range(200)]
    models = [pair for match in matches for pair in enumerate(match.seats.values()) if not pair[1].person]
    assert {place for place, _ in models} == set(range(5))
    assert {seat.name for _, seat in models} == set(GAME.aliases)


def test_the_forecast_says_nothing_of_the_hidden_number():
    assert len({GAME.forecast(Setup(seed=seed, people=5)) for seed in range(20)}) == 1
