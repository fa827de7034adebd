import csv
import re

import pytest

from bot.arena.competition import interval
from tests.players.agents.teams import EXAMPLES, write_team


def add(bluffhouse, folder, *words):
    return bluffhouse("agents", "add", folder, "--trusted", "--json", *words)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_starter_plays_for_free_and_says_so(bluffhouse):
    assert bluffhouse("agents", "new", "owls", "--team", 'The "Owls"').status == 0
    assert "File exists" in bluffhouse("agents", "new", "owls").refusal
    ran = bluffhouse("agents", "test", "owls", "--trusted", "--seed", 1)

    assert ran.status == 0
    for words in ("offline stand-in", 'The "Owls" plays', "as a spy", "as a non-spy", "in round", "no move"):
        assert words in ran.words
    assert bluffhouse("games", "list", "--json").json == bluffhouse("agents", "list", "--json").json == []


def test_a_test_shows_prints_and_tracebacks(bluffhouse, tmp_path):
    methods = "async def accuse_player(self):\n    print('\\x1b[2Jhm')\n    1 / (self.n_players - 6)"
    ran = bluffhouse("agents", "test", write_team(tmp_path / "owls", methods), "--trusted", "--seed", 1)

    assert "Moves lost" in ran.refusal
    for words in ("accuse_player raised ZeroDivisionError", 'File "submission.py"', "1 / (self", "[2Jhm"):
        assert words in ran.words
    assert "\x1b" not in ran.out
    assert ran.words.count("1 / (self") == 2 < ran.words.count("accuse_player raised")
    assert ran.words.index("Round 1 ") < ran.words.index("ZeroDivisionError") < ran.words.index("Round 2 ")


def test_a_team_that_works_in_its_own_folder_keeps_its_data_folder(bluffhouse, tmp_path):
    write_team(tmp_path, top="open('data/lines.txt').close()", **{"data/lines.txt": ""})

    assert "no move" in bluffhouse("agents", "test", ".", "--trusted", "--games", 1).words
    assert "submission's own folders" in add(bluffhouse, ".").refusal
    assert [each.name for each in (tmp_path / "data").iterdir()] == ["lines.txt"]


def test_an_agent_that_needs_real_replies_is_tried_with_the_model(
    bluffhouse, model_server, monkeypatch, tmp_path
):
    methods = """
    async def accuse_player(self):
        assert "stand-in" not in await self.nlp.prompt_llm([(LLMRole.USER, "Who?")])
    """
    assert "set AGENT_MODEL" in add(bluffhouse, write_team(tmp_path / "owls", methods)).refusal
    monkeypatch.setenv("AGENT_MODEL", "local:alpha")
    add(bluffhouse, EXAMPLES / "interviewer")
    assert model_server.calls == 0
    assert (add(bluffhouse, tmp_path / "owls").json["id"], model_server.calls) == ("owls", 2)


def test_an_agent_is_added_replaced_and_removed(bluffhouse, tmp_path):
    folder = write_team(tmp_path / "team", name="Night Öwls!")
    shelf = tmp_path / "data" / "agents"

    assert add(bluffhouse, folder).json["id"] == "night-owls"
    [first] = shelf.iterdir()
    assert "--replace" in add(bluffhouse, folder).refusal
    rival = write_team(tmp_path / "rival", name="night owls")
    assert "belongs to Night Öwls!" in add(bluffhouse, rival, "--replace").refusal
    assert add(bluffhouse, folder, "--replace").json["id"] == "night-owls"
    assert [each == first for each in shelf.iterdir()] == [False]
    assert "only Spyfall" in bluffhouse("play", "among-us", "--models", "night-owls").refusal
    assert "not a submitted agent" in bluffhouse("agents", "remove", "house-easy").refusal
    assert bluffhouse("agents", "remove", "night-owls").status == 0
    assert (bluffhouse("agents", "list", "--json").json, list(shelf.iterdir())) == ([], [])


def test_a_competition_shares_seats_fairly_and_reports(bluffhouse, tmp_path):
    assert "no agents yet" in bluffhouse("tournament", "spyfall", "--agents", "--games", 1).refusal
    for name in ("wordsmith", "interviewer", "compass"):
        assert add(bluffhouse, EXAMPLES / name).status == 0
    add(bluffhouse, write_team(tmp_path / "team", name="=1+1", top='"""Member: Ada Example"""'))
    earlier = bluffhouse("tournament", "spyfall", "--games", 1, "--models", "wordsmith,interviewer")
    assert ("Winner: " in earlier.words or "A tie" in earlier.words) and "95%" in earlier.words  # noqa: PT018

    words = ["tournament", "spyfall", "--agents", "--games", 4, "--players", 4, "--report", "out", "--json"]
    end = bluffhouse(*words).json
    games = [
        bluffhouse("replay", row["game"].lstrip("'"), "--json").json
        for row in rows(tmp_path / "out/points.csv")
    ]

    assert [(each["seats"], each["spy_turns"], each["defaults"]) for each in end["standings"]] == [
        (4, 1, 0)
    ] * 4
    for each in end["standings"]:
        won = [
            s["tallies"]["points"] for game in games for s in game["seats"] if s["competitor"] == each["id"]
        ]
        assert each["low"] <= each["mean_points"] == sum(won) / 4 <= each["high"]
    assert end["winners"][0] == max(end["standings"], key=lambda each: each["mean_points"])["id"]
    assert {game["setup"]["options"]["rounds"] for game in games} == {20}
    assert sum(end["endings"].values()) == sum(end["lengths"].values()) == 4
    assert "'=1+1" in [row["team"] for row in rows(tmp_path / "out/standings.csv")]
    assert any(row["speech"] for row in rows(tmp_path / f"out/conversations/{games[0]['id']}.csv"))
    page = (tmp_path / "out/index.html").read_text("utf-8")
    assert re.findall(r'class="who"><bdi>(.*?)</bdi>', page)[:4] == [
        each["team"] for each in end["standings"]
    ]
    assert (tmp_path / "out/points.png").stat().st_size > 1000
    assert not any("Ada" in path.read_text("utf-8") for path in (tmp_path / "out").rglob("*.csv"))


def test_a_dry_run_prices_the_agents_that_prompt(bluffhouse, model_server, monkeypatch):
    monkeypatch.setenv("AGENT_MODEL", "local:alpha")
    for name in ("wordsmith", "interviewer"):
        add(bluffhouse, EXAMPLES / name)
    words = ["tournament", "spyfall", "--games", 10, "--budget", 1, "--dry-run", "--json"]

    costs = {each["id"]: each["usd"] for each in bluffhouse(*words).json["competitors"]}
    assert costs == {"wordsmith": 0, "interviewer": pytest.approx(30 * 20 * (760 + 2 * 240) / 1e6)}
    assert model_server.calls == 0
    monkeypatch.setenv("AGENT_EMBEDDER", "local:unpriced")
    assert "AGENT_EMBEDDER_PRICE" in bluffhouse(*words).refusal


def test_the_interval_is_students_and_takes_a_game_as_one_sample():
    points = [0, 1, 1, 4, 0, 1, 0, 2, 1, 0]
    assert interval(points, [1] * 10) == pytest.approx((1, 0.108, 1.892), abs=0.002)
    assert interval([2 * each for each in points], [2] * 10) == interval(points, [1] * 10)
    assert interval([4], [1]) == (4, 0, 4)
