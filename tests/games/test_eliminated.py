import pytest

from assets import read_text
from games.core import Match, Played, Refusal, Setup
from games.registry import load_games
from tests.games.rough_play import rough_steps

ELIMINATING = {
    key: game
    for key, game in load_games(read_text).items()
    if type(game.start(Setup(seed=0))).is_out is not Match.is_out
}


@pytest.mark.parametrize("key", ELIMINATING)
def test_a_seat_that_is_out_can_make_no_move_and_is_told_why(key):
    game, refused = ELIMINATING[key], 0
    for seed in range(3):
        match = game.start(Setup(seed=seed, size=game.sizes[-1]))
        for _ in rough_steps(match, seed):
            for seat in filter(match.is_out, () if match.outcome else match.seats):
                assert seat not in match.decisions
                with pytest.raises(Refusal, match=r"\bout\b"):
                    match.apply(Played(at=match.now, seat=seat, decision=match.phase.id, move="vote"))
                refused += 1
    assert refused
