def test_html_saves_one_page_or_says_why_not(bluffhouse, tmp_path):
    played = bluffhouse("play", "spyfall", "--json").json
    assert "Saved" in bluffhouse("replay", played["id"], "--html", "game.html").words
    assert f"game {played['id']}" in (tmp_path / "game.html").read_text(encoding="utf-8")
    assert bluffhouse("replay", played["id"], "--html", "game.html", "--json").json == played
    assert "Can't write" in bluffhouse("replay", played["id"], "--html", "no/such/game.html").refusal
    assert "--seat" in bluffhouse("replay", played["id"], "--html", "game.html", "--seat", "Kit").refusal
