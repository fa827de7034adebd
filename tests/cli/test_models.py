def test_a_model_is_found_added_played_edited_and_removed(bluffhouse, model_server):
    assert "local:beta $1.00 in, $2.00 out" in bluffhouse("models", "search", "BET").words
    assert "Added local:beta" in bluffhouse("models", "add", "local:beta").out
    assert "model calls" in bluffhouse("play", "spyfall", "--models", "local:beta,house-easy").words
    edited = bluffhouse(
        "models", "edit", "local:beta", "--name", "B", "--price", 0, "--disable", "--json"
    ).json
    assert (edited["name"], edited["status"], edited["spec"]["price"]["input"]) == ("B", "disabled", 0)
    assert "local:beta B disabled free" in bluffhouse("models", "list").words
    assert "disabled" in bluffhouse("play", "spyfall", "--models", "local:beta").refusal
    assert bluffhouse("models", "remove", "local:beta").status == 0
    assert "local:beta" not in bluffhouse("models", "list").out
    assert bluffhouse("models", "list", "--all", "--json").json[-1]["status"] == "removed"
    assert "local:beta" in [each["id"] for each in bluffhouse("leaderboard", "spyfall", "--json").json]


def test_request_settings_reach_the_provider(bluffhouse, model_server):
    added = bluffhouse("models", "add", "local:alpha", "--id", "warm", "--temperature", 1.5, "--json").json
    assert (added["id"], model_server.requests[-1]["temperature"]) == ("warm", 1.5)
