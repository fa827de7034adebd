import gzip
import json

from tests.arena.importing import logs


def test_an_imported_game_lists_replays_and_ranks(bluffhouse, tmp_path):
    folder = logs.write(tmp_path / "exp", logs.GAME)
    assert "Would import 1 game into season imported" in bluffhouse("import", folder, "--dry-run").words
    assert "1 crewmate win; 1 rated" in bluffhouse("import", folder).words
    assert "Passed over 1 game already here" in bluffhouse("import", folder).words
    (game,) = bluffhouse("games", "list", "--json").json
    story = bluffhouse("replay", game["id"]).words
    assert "(thinks) Thought 5 Pink Player 1 did it." in story
    assert "Cost unknown" in story
    board = bluffhouse("leaderboard", "among-us", "--season", "imported", "--json").json
    assert {each["id"] for each in board} == set(logs.MODELS)
    assert "import-only" in bluffhouse("models", "list").out


def test_problems_go_to_standard_error_beside_one_json_document(bluffhouse, tmp_path):
    folder = logs.write(tmp_path / "exp", {"summary.json": logs.SUMMARY + "[red]oops\n"})
    ran = bluffhouse("import", folder, "--json")
    assert (ran.status, json.loads(ran.out)["imported"]) == (0, 1)
    assert ran.err.startswith("summary.json, line 2: it isn't valid JSON")
    assert "no file or folder" in bluffhouse("import", "nowhere").refusal


def test_a_compressed_log_is_refused_with_the_remedy(bluffhouse, tmp_path):
    (tmp_path / "summary.json.gz").write_bytes(gzip.compress(b"{}"))
    assert "unpack it first" in bluffhouse("import", "summary.json.gz").refusal
