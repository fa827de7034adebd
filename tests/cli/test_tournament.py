import json

import pytest

from tests.model_server import error


@pytest.fixture
def models(bluffhouse, model_server):
    for name in ("alpha", "beta"):
        assert bluffhouse("models", "add", f"local:{name}", "--id", name).status == 0
    return model_server


def test_a_tournament_ends_with_its_seasons_board(bluffhouse):
    shown = bluffhouse("tournament", "spyfall", "--games", 6, "--season", "Cup").words
    assert "completed, 6 of 6 games played, $0.00 spent" in shown
    assert "House hard (scripted)" in shown
    board = bluffhouse("leaderboard", "spyfall", "--season", "Cup", "--method", "fit", "--json").json
    assert sum(each["games"] for each in board) == 12
    assert bluffhouse("leaderboard", "spyfall", "--json").json == []


def test_a_dry_run_calls_no_model_and_says_what_the_budget_buys(bluffhouse, models):
    calls = models.calls
    quote = bluffhouse("tournament", "among-us", "--games", 100, "--budget", 2, "--dry-run", "--json").json
    assert [each["id"] for each in quote["competitors"]] == ["alpha", "beta"]
    assert quote["games_in_budget"] == int(2 / (quote["usd"] / 100))
    assert (models.calls, bluffhouse("tournament", "--list", "--json").json) == (calls, [])


def test_out_of_credit_pauses_it_and_resume_plays_the_rest(bluffhouse, models):
    playing, models.brain = models.brain, lambda body: error(402, "Insufficient credits.")
    assert "tournament --resume" in bluffhouse("tournament", "spyfall", "--games", 3, "--budget", 1).refusal
    assert [each["status"] for each in bluffhouse("tournament", "--list", "--json").json] == ["paused"]
    models.brain = playing
    (ended,) = json.loads(bluffhouse("tournament", "--resume", "--json").out)
    assert (ended["status"], ended["completed"], ended["failed"]) == ("completed", 3, 0)
    assert "No tournament is waiting" in bluffhouse("tournament", "--resume").out
    assert "already completed" in bluffhouse("tournament", "--cancel", ended["id"]).refusal


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["spyfall"], "--games N"),
        (["spyfall", "--games", 0], "--games"),
        (["spyfall", "--games", 2, "--resume"], "just one of"),
        (["chess", "--games", 2], "no game called 'chess'"),
        (["spyfall", "--games", 2, "--models", "nobody,house-easy"], "nobody"),
        (["spyfall", "--games", 2, "--players", 3], "3"),
        (["spyfall", "--games", 2, "--budget", "nan"], "udget"),
        (["spyfall", "--games", 2, "--rate-limit", "nowhere=5"], "no provider called nowhere"),
        (["--cancel", "nothing"], "no tournament"),
    ],
)
def test_a_bad_tournament_is_refused_and_plays_nothing(bluffhouse, words, cause):
    assert cause in bluffhouse("tournament", *words).refusal
    assert bluffhouse("games", "list", "--json").json == []
