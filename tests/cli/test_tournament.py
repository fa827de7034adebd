import json
import os
import signal

import pytest

from tests.model_server import error, hang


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
    paused = bluffhouse("tournament", "spyfall", "--games", 3, "--budget", 1, "--report", "my paper")
    assert "tournament --resume --report 'my paper'" in paused.refusal
    assert [each["status"] for each in bluffhouse("tournament", "--list", "--json").json] == ["paused"]
    models.brain = playing
    (ended,) = json.loads(bluffhouse("tournament", "--resume", "--json").out)
    assert (ended["status"], ended["completed"], ended["failed"]) == ("completed", 3, 0)
    assert "No tournament is waiting" in bluffhouse("tournament", "--resume").out
    assert "already completed" in bluffhouse("tournament", "--cancel", ended["id"]).refusal


def test_an_interrupted_tournament_says_how_to_continue(bluffhouse, models):
    models.faults.append(lambda body: os.kill(os.getpid(), signal.SIGTERM) or hang(body))
    stopped = bluffhouse("tournament", "spyfall", "--games", 1)
    assert (stopped.status, stopped.err) == (143, "Paused. Continue with: bluffhouse tournament --resume\n")


def test_models_may_be_given_more_than_once(bluffhouse):
    named = "--models", "house-easy,house-hard", "--models", "house-medium"
    quote = bluffhouse("tournament", "spyfall", "--games", 2, *named, "--dry-run", "--json").json
    assert [each["id"] for each in quote["competitors"]] == ["house-easy", "house-hard", "house-medium"]


def test_a_models_short_name_suggests_its_id(bluffhouse, model_server):
    for words in (["local:alpha"], ["local:beta", "--id", "alpha-2"]):
        bluffhouse("models", "add", *words)
    assert (
        "mean local:alpha?" in bluffhouse("tournament", "spyfall", "--games", 2, "--models", "alpha").refusal
    )


def test_two_models_never_share_a_name_by_default(bluffhouse, model_server):
    model_server.models["acme/alpha"] = None
    added = [bluffhouse("models", "add", each, "--json").json for each in ("local:alpha", "local:acme/alpha")]
    assert [each["name"] for each in added] == ["alpha", "local:acme/alpha"]


def test_games_that_cannot_be_rated_are_announced_before_and_counted_after(bluffhouse):
    plan, warning = ("tournament", "bot-among-us", "--games", 2), "will all be unrated: No people played."
    assert warning in bluffhouse(*plan, "--dry-run").words
    played = bluffhouse(*plan)
    assert warning in played.err
    assert "2 of 2 games played (2 unrated)" in played.words


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["spyfall"], "--games N"),
        (["spyfall", "--games", 0], "--games"),
        (["spyfall", "--games", 2, "--resume"], "just one of"),
        (["--resume", "--budget", 0], "--budget is only for a new tournament"),
        (["--resume", "--dry-run"], "--dry-run is only for a new tournament"),
        (["--resume", "--concurrency", 8], "--concurrency is only for a new tournament"),
        (["--list", "--report", "paper"], "--report is only for a new tournament"),
        (["spyfall", "--games", 2, "--seating", "x"], "'--seating': 'x' is not one of"),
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
