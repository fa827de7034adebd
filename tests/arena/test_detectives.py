from itertools import combinations, pairwise, product

import pytest

from bot.arena.detectives import Moment, moments, score
from games.core import Setup
from storage.spectators import Call
from tests.games.rough_play import rough_steps
from tests.games.test_conformance import GAMES

SEATS = "abcdef"


def timeline(*stretches):
    """Each stretch is a number of public events, and the seats that were in before each."""
    suspects = [frozenset(seats) for count, seats in stretches for _ in range(count)]
    return [Moment(position, each) for position, each in enumerate(suspects)]


STEADY = timeline((20, SEATS))
THINNING = timeline((10, SEATS), (10, "bcdef"))


def points(line, sought, *calls):
    return score(line, set(sought), [Call(*call) for call in calls]).points


def test_a_right_call_earns_the_share_of_the_game_that_it_was_held_for():
    assert [points(STEADY, "a", (at, "a")) for at in (0, 5, 19, 20)] == [100, 75, 5, 0]
    assert points(STEADY, "ab", (0, "a")) == 50
    assert points(STEADY, "ab", (0, "a"), (10, "ab")) == 75


def test_a_wrong_call_costs_while_it_is_held_and_withdrawing_it_takes_nothing_back():
    assert points(STEADY, "a", (0, "b")) == -20
    assert points(STEADY, "a", (0, "b"), (10, "")) == -10
    assert points(STEADY, "a", (0, "b"), (10, "a")) == 40


@pytest.mark.parametrize("sought", ["a", "ab", "ef"])
def test_calling_everyone_or_each_in_turn_earns_nothing(sought):
    assert points(THINNING, sought, (0, SEATS)) == 0
    assert points(timeline((18, SEATS)), sought, *enumerate(SEATS * 3)) == 0


@pytest.mark.parametrize("hidden", [1, 2])
def test_no_blind_plan_gains_on_average_even_after_a_seat_is_shown_innocent(hidden):
    deals = list(combinations("bcdef", hidden))
    for plan in product(["", "b", "bc", "def"], repeat=2):
        total = sum(points(THINNING, deal, (10, plan[0]), (15, plan[1])) for deal in deals)
        assert abs(total) <= len(deals) / 2  # Each game's points are rounded.


def test_a_seat_called_after_its_reveal_earns_nothing_and_one_called_before_is_remembered():
    assert score(THINNING, {"a", "b"}, [Call(10, "a")]) == score(THINNING, {"a", "b"}, [])
    early = score(THINNING, {"a", "b"}, [Call(0, "a"), Call(10, "b")])
    assert (early.points, early.named) == (75, {"a", "b"})


def test_a_tiny_game_is_worth_little():
    assert points(timeline((3, SEATS)), "a", (0, "a")) == 30


@pytest.mark.parametrize("key", ["among-us", "bot-among-us"])
def test_seats_stop_being_suspects_only_when_the_public_is_told(key):
    game, shrank = GAMES[key], False
    for seed in range(4):
        match = game.start(Setup(seed=seed))
        list(rough_steps(match, seed))
        line = moments(type(game), match.seats, match.events)
        assert line[0].suspects == set(match.seats)
        for before, after in pairwise(line):
            for seat in before.suspects - after.suspects:
                shrank = True
                assert seat in match.events[before.position].text
    assert shrank
