from collections import Counter
from random import Random

import numpy as np
import pytest

from bot.ratings.fit import estimates, fit
from bot.ratings.matchmakers import Duel, LeastPlayed


def duel(hider, seeker):
    return (hider,) * 2, (seeker,) * 5


def test_the_fit_is_the_peak_of_the_posterior():
    results = {duel("a", "b"): (9, 7), duel("b", "a"): (5, 1), (("a", "c"), ("b", "b", "c")): (4, 2)}

    def log_posterior(point):
        hiding, seeking, edge = (
            dict(zip("abc", point[:3], strict=True)),
            dict(zip("abc", point[3:6], strict=True)),
            point[6],
        )
        total = -(edge**2) / 2 - sum(
            (hiding[c] ** 2 - hiding[c] * seeking[c] + seeking[c] ** 2) / 1.5 for c in "abc"
        )
        for (hiders, seekers), (games, wins) in results.items():
            odds = np.mean([hiding[c] for c in hiders]) - np.mean([seeking[c] for c in seekers]) + edge
            total += wins * odds - games * np.log1p(np.exp(odds))
        return total

    peak = fit(results).mean
    for nudge in np.eye(7) * 1e-5:
        assert log_posterior(peak + nudge) - log_posterior(peak - nudge) == pytest.approx(0, abs=1e-9)


def test_the_order_of_games_changes_nothing():
    results = {duel("a", "b"): (3, 2), duel("c", "a"): (2, 1), duel("b", "c"): (7, 1)}
    shares = dict.fromkeys("abc", 2 / 7)
    assert estimates(fit(results), shares) == estimates(fit(dict(reversed(results.items()))), shares)


def test_a_competitor_that_never_loses_gets_a_finite_skill_and_a_sure_rank():
    results = {duel("a", "b"): (100_000, 100_000), duel("b", "a"): (100_000, 0)}
    board = estimates(fit(results), dict.fromkeys("ab", 2 / 7))
    assert 2 < board["a"].low < board["a"].high < 10
    assert (board["a"].best_rank, board["a"].worst_rank) == (1, 1)


def test_one_game_settles_no_rank():
    board = estimates(fit({duel("a", "b"): (1, 1)}), dict.fromkeys("ab", 2 / 7))
    assert (board["a"].best_rank, board["a"].worst_rank) == (1, 2)


def test_a_duel_goes_to_the_newcomer_and_never_sets_one_against_itself():
    results = {duel(a, b): (50, 25) for a in "abc" for b in "abc" if a != b}
    matchmaker = Duel(list("abcd"), Random(0), fit(results, ["d"]), 2 / 7)
    hiders, seekers = matchmaker.pick(2, 5)
    assert seekers == ("d",) * 5
    assert set(hiders) in ({"a"}, {"b"}, {"c"})


def test_duels_under_way_count_so_that_the_next_looks_elsewhere():
    matchmaker = Duel(list("abcdef"), Random(0), fit({}, list("abcdef")), 2 / 7)
    seekers = set()
    for _ in range(6):
        lineup = matchmaker.pick(2, 5)
        matchmaker.book(lineup)
        seekers.add(lineup[1][0])
    assert len(seekers) == 6


@pytest.mark.parametrize("field", [3, 6, 7, 11])
def test_least_played_shares_games_and_roles_evenly(field):
    games, hidden = Counter(), Counter()
    matchmaker = LeastPlayed([f"m{n}" for n in range(field)], Random(1), games, hidden)
    for _ in range(200):
        matchmaker.book(matchmaker.pick(2, 5))
    assert len(games) == len(hidden) == field
    assert max(games.values()) - min(games.values()) <= 1
    assert max(hidden.values()) - min(hidden.values()) <= 2
