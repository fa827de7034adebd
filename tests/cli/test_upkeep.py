import pytest


def play(bluffhouse, seed):
    return bluffhouse("play", "spyfall", "--seed", seed, "--json").json["id"]


def board(bluffhouse, *words):
    return bluffhouse("leaderboard", "spyfall", "--json", *words).json


@pytest.mark.parametrize(("command", "left"), [("void", ["void", "completed"]), ("delete", ["completed"])])
def test_a_withdrawn_game_leaves_the_board_as_it_was(bluffhouse, command, left):
    play(bluffhouse, 1)
    before, second = board(bluffhouse), play(bluffhouse, 2)
    assert board(bluffhouse) != before
    assert bluffhouse("games", command, second).status == 0
    assert board(bluffhouse) == before
    assert [game["status"] for game in bluffhouse("games", "list", "--json").json] == left
    assert second in bluffhouse("games", command, second).refusal


def test_deleting_every_game_must_be_confirmed(bluffhouse):
    play(bluffhouse, 1)
    assert "--yes" in bluffhouse("games", "delete", "--all").refusal
    assert bluffhouse("games", "delete", "--all", "--yes", "--json").json == {"deleted": 1}
    assert board(bluffhouse) == []


def test_a_new_season_keeps_the_old_board_and_recalculating_changes_neither(bluffhouse):
    play(bluffhouse, 1)
    first = board(bluffhouse)
    assert bluffhouse("seasons", "start", "Spring").status == 0
    assert board(bluffhouse) == []
    play(bluffhouse, 2)
    second = board(bluffhouse)
    assert len(bluffhouse("ratings", "recalculate", "--json").json) == 2
    assert (board(bluffhouse, "--season", "1"), board(bluffhouse)) == (first, second)
    assert bluffhouse("seasons", "--json").json == [
        {"name": "1", "current": False, "games": 1},
        {"name": "Spring", "current": True, "games": 1},
    ]
    assert "Choose from 1, Spring" in bluffhouse("leaderboard", "spyfall", "--season", "Fall").refusal
