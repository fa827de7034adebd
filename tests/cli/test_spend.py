import pytest


def test_spend_shows_what_a_game_cost(bluffhouse, model_server):
    bluffhouse("models", "add", "local:alpha")
    usd = bluffhouse("play", "spyfall", "--players", 4, "--json").json["usd"]
    assert bluffhouse("spend", "--json").json["models"]["local:alpha"]["usd"] == pytest.approx(usd)
    assert "of $5.00 left" in bluffhouse("spend").words
