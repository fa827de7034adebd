import os
import signal
import subprocess
import sys

import pytest

from games.registry import GAMES
from tests.model_server import error, hang, random_brain

KEYS = [game.key for game in GAMES]


@pytest.mark.parametrize("game", KEYS)
def test_a_game_needs_no_set_up_and_its_replay_is_the_same_document(bluffhouse, game):
    played = bluffhouse("play", game, "--seed", 1, "--json").json
    assert (played["game"], played["status"]) == (game, "completed")
    assert all({"name", "role", "competitor", "won", "defaults"} <= seat.keys() for seat in played["seats"])
    assert played["events"][-1]["kind"] == "ended"
    assert bluffhouse("replay", played["id"], "--json").json == played
    (listed,) = bluffhouse("games", "list", "--json").json
    assert listed.items() >= {key: played[key] for key in ("id", "game", "status", "rated")}.items()


@pytest.mark.parametrize("game", KEYS)
def test_every_screen_fits_80_columns(bluffhouse, game):
    played = bluffhouse("play", game, "--seed", 2)
    match_id = played.out.split()[-1]
    others = [("leaderboard", game), ("rules", game), ("replay", match_id), ("games", "show", match_id)]
    for ran in [played, *(bluffhouse(*words) for words in others)]:
        assert ran.status == 0
        assert max(map(len, ran.out.splitlines())) <= 80


def test_a_game_ends_with_roles_competitors_points_ratings_and_cost(bluffhouse):
    game, result = bluffhouse("play", "spyfall", "--seed", 1, "--option", "rounds=2").words.split("Result", 1)
    assert "Round 3" not in game
    assert "You are" not in game
    for part in ("non-spy", "House hard (scripted)", "Points", "2764 +264", "Free"):
        assert part in result
    assert "You are the spy" in bluffhouse("play", "spyfall", "--reveal").words


def test_the_board_follows_the_contract_overall_and_by_role(bluffhouse):
    assert "No rated games yet" in bluffhouse("leaderboard", "spyfall").out
    played = bluffhouse("play", "spyfall", "--seed", 1, "--json").json
    board = bluffhouse("leaderboard", "spyfall", "--json").json
    assert [each["rank"] for each in board] == [1, 2, 3]
    assert board[0].keys() >= {"id", "rating", "mu", "sigma", "games", "wins"}
    assert board[0]["roles"]["spy"].keys() == {"mu", "sigma", "games", "wins"}
    spies = bluffhouse("leaderboard", "spyfall", "--role", "spy", "--json").json
    assert [each["id"] for each in spies] == [s["competitor"] for s in played["seats"] if s["role"] == "spy"]
    assert all(part in bluffhouse("leaderboard", "spyfall").out for part in ("Mean points", "* Provisional"))


def test_games_are_filtered(bluffhouse):
    first = bluffhouse("play", "spyfall", "--models", "house-easy", "--json").json["id"]
    second = bluffhouse("play", "among-us", "--models", "house-hard, house-medium", "--json").json["id"]

    def ids(*filters):
        return [game["id"] for game in bluffhouse("games", "list", "--json", *filters).json]

    assert ids() == ids("--status", "completed") == [second, first]
    assert ids("--limit", 1) == ids("--model", "house-hard") == [second]
    assert ids("--game", "spyfall") == [first]
    assert ids("--status", "failed") == []


def test_one_seats_replay_holds_no_other_seats_secret(bluffhouse):
    played = bluffhouse("play", "spyfall", "--json").json
    spy = next(seat["name"] for seat in played["seats"] if seat["role"] == "spy")
    assert "The location is" in bluffhouse("replay", played["id"]).words
    assert "The location is" not in bluffhouse("replay", played["id"], "--seat", spy.lower()).words
    assert spy in bluffhouse("replay", played["id"], "--seat", "nobody").refusal


def test_a_replay_puts_each_held_line_beside_its_thought_and_markup_stays_text(bluffhouse, model_server):
    random = random_brain()

    def brain(body):
        name, arguments = random(body)
        if name == "say":
            return name, {"text": f"[red]\x1b[2J:smile: {model_server.calls}", "thought": "a bluff"}
        return name, arguments | {"thought": "hmm"}

    assert bluffhouse("models", "add", "local:alpha", "--name", "[b]A\x1b[0m", "--price", 0).status == 0
    model_server.brain = brain
    played = bluffhouse("play", "among-us", "--players", 5, "--seed", 1)
    replay = bluffhouse("replay", played.out.split()[-1]).out
    assert "a bluff" not in played.out
    assert "\x1b" not in played.out + replay
    assert "[b]A" in played.out
    lines = [line.split() for line in replay.splitlines()]
    said = [n for n, line in enumerate(lines) if "[red][2J:smile:" in line]
    assert said
    assert all(lines[n - 1] == [lines[n][0], "(thinks)", "a", "bluff"] for n in said)


def test_a_game_that_fails_says_why(bluffhouse, model_server):
    bluffhouse("models", "add", "local:alpha")
    model_server.brain = lambda _: error(401)
    assert "needs a key" in bluffhouse("play", "spyfall").refusal
    (game,) = bluffhouse("games", "list", "--json").json
    assert "needs a key" in bluffhouse("games", "show", game["id"]).words


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_game_was_shown_so_far_and_is_closed(bluffhouse, model_server, stop):
    bluffhouse("models", "add", "local:alpha")

    def interrupt(body):
        os.kill(os.getpid(), stop)
        return hang(body)

    model_server.faults.extend([random_brain(), random_brain(), interrupt])
    ran = bluffhouse("play", "spyfall")
    assert (ran.status, ran.err) == (128 + stop, "")
    assert " asks " in ran.out
    (game,) = bluffhouse("games", "list", "--json").json
    assert (game["status"], game["reason"]) == ("failed", "It was stopped in the terminal.")


def test_a_killed_game_is_closed_by_the_next_and_a_live_one_is_not(bluffhouse):
    command = [sys.executable, "-m", "bot", "play", "spyfall", "--human"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        match_id = process.stdout.readline().split()[-1].decode()
        bluffhouse("play", "spyfall")
        running = bluffhouse("games", "show", match_id, "--json").json
        process.kill()
    assert running["status"] == "running"
    assert "seats" not in running
    bluffhouse("play", "spyfall")
    assert bluffhouse("games", "show", match_id, "--json").json["status"] == "failed"


def test_models_may_be_named_in_several_lists_with_commas_or_spaces(bluffhouse):
    lists = "--models", "house-easy, house-hard", "--models", "house-medium house-easy"
    seats = bluffhouse("play", "spyfall", *lists, "--json").json["seats"]
    assert sorted(seat["competitor"][6:] for seat in seats) == ["easy", "easy", "hard", "medium"]
