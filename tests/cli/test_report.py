import pytest


@pytest.mark.parametrize("game", ["spyfall", "among-us"])
def test_a_tournament_writes_its_report_and_the_command_writes_it_again(bluffhouse, tmp_path, game):
    for _ in range(2):
        ended = bluffhouse("tournament", game, "--games", 2, "--report", "out", "--json").json
    assert (tmp_path / "out/index.html").is_file()
    assert (tmp_path / "out/standings.csv").is_file() == (game == "spyfall")
    assert (
        bluffhouse("report", "--tournament", ended["id"], "--out", "out", "--json").json["boards"][0]["games"]
        == 2
    )
    assert "4 of 4 games are in the fit" in bluffhouse("report", game, "--out", "out").words


@pytest.mark.parametrize("name", ["index.html", "standings.csv"])
def test_a_folder_in_use_is_refused_before_any_game_is_played(bluffhouse, tmp_path, name):
    (tmp_path / name).write_text("Mine.")
    assert name in bluffhouse("tournament", "spyfall", "--games", 2, "--report", ".").refusal
    assert "no games to report" in bluffhouse("report", "--out", "out").refusal
    assert not (tmp_path / "out").exists()
