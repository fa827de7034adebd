import json

import pytest

from bot.arena import records, upkeep
from bot.arena.starting import Person
from games.core import visible
from games.registry import GAMES
from storage.matches import Viewer
from tests.api.serving import HOUSE, QUICK, served

ADA = Person(member="1", name="Ada")
WHILE_RUNNING = {"game_id", "game", "status", "season", "rated", "started_at", "model_ids", "participants"}


def filled(document):
    return {name for name, value in document.items() if value is not None}


async def test_a_game_is_among_us_by_default_and_its_result_has_sdg_arenas_fields(api):
    started = await api.ask("POST", "/api/games/trigger", {"model_ids": HOUSE, "seed": 1})
    game = await api.wait_for(f"/api/games/{started['game_id']}", "completed")
    assert (game["game"], game["seed"], game["rated"], len(game["participants"])) == ("among-us", 1, True, 7)
    assert (game["winner"] in (1, 4)) == (game["winning_role"] == "impostor")
    assert all(seat["won"] == (seat["role"] == game["winning_role"]) for seat in game["participants"])
    _, events = await records.replay(api.arena, Viewer(), game["game_id"])
    logs = await api.public(f"/api/games/{game['game_id']}/logs")
    assert logs["events"] == [event.model_dump(mode="json") for event in events]


@pytest.mark.parametrize("game", [game.key for game in GAMES])
async def test_a_running_game_gives_up_no_secret_even_to_the_key(api, game):
    live = await api.dealt(game, seed=123456789)
    path = f"/api/games/{live.record.id}"
    logs = await api.ask("GET", f"{path}/logs")
    assert len(logs["events"]) < len(live.events())
    assert logs["events"] == [event.model_dump(mode="json") for event in visible(live.events(), None)]
    assert "123456789" not in json.dumps(logs)
    for shown in (logs["summary"], await api.public(path), *await api.public("/api/games?status=running")):
        assert filled(shown) == WHILE_RUNNING
        assert all(filled(seat) == {"player_number", "player_color"} for seat in shown["participants"])
    assert "still running" in await api.public(f"{path}/analysis", expect=400)


@pytest.mark.parametrize("server", ["s", None])
async def test_without_the_key_a_game_with_people_is_as_unknown_as_any_other_id(api, server):
    match_id = (await api.dealt("bot-among-us", people=(ADA,), server=server)).record.id
    assert (await api.ask("GET", f"/api/games/{match_id}"))["model_ids"] == []
    for _ in ("running", "over"):
        for path in ("/{}", "/{}/logs", "/{}/analysis", "/{}/stream", "?before={}"):
            hidden, unknown = [await api.public(f"/api/games{path}".format(i), 404) for i in (match_id, "zz")]
            assert hidden == unknown.replace("zz", match_id)
        assert await api.public("/api/games") == []
        if (await api.ask("GET", "/api/games"))[0]["status"] == "running":
            await upkeep.void(api.arena, match_id)
    [person] = [s for s in (await api.ask("GET", "/api/games"))[0]["participants"] if s["kind"] == "person"]
    await api.public(f"/api/models/{person['model_id']}", 404)
    await api.public(f"/api/games?model_id={person['model_id']}", 404)
    assert "Ada" not in json.dumps(await api.public("/api/models"))
    assert (await api.public("/api/seasons"))[0]["game_count"] is None


async def test_games_are_filtered_and_paged(api):
    first, second = await api.play(), await api.play(model_ids=["house-easy", "house-medium"])
    running = (await api.dealt("among-us")).record.id

    async def ids(query):
        return [game["game_id"] for game in await api.public(f"/api/games?{query}")]

    assert await ids("limit=2") == [running, second["game_id"]]
    assert await ids(f"before={second['game_id']}") == [first["game_id"]]
    assert await ids("status=completed&model_id=HOUSE-HARD&season=1") == [first["game_id"]]
    assert await ids("game=among-us") == [running]


async def test_matchmaking_seats_the_models_unless_the_cap_forbids(api, tmp_path, models):
    started = await api.ask("POST", "/api/games/matchmake", {"game": "spyfall"})
    assert (await api.public(f"/api/games/{started['game_id']}"))["model_ids"] == ["alpha", "beta"]
    async with served(tmp_path / "poor", models, daily_cap_usd=0) as poor:
        assert "DAILY_CAP_USD" in await poor.ask("POST", "/api/games/matchmake", expect=429)
        await poor.ask("POST", "/api/games/trigger", QUICK | {"model_ids": ["alpha"]}, expect=429)


async def test_voiding_and_deleting_mend_the_board(api):
    one, other = [f"/api/games/{(await api.play())['game_id']}" for _ in range(2)]
    voided = await api.ask("POST", f"{one}/void", {"reason": "A test."})
    assert (voided["status"], voided["error_message"]) == ("void", "A test.")
    await api.ask("DELETE", other, expect=204)
    await api.public(other, 404)
    assert (await api.public("/api/leaderboard?game=spyfall"))["total"] == 0


async def test_deleting_everything_needs_the_words(api):
    await api.play()
    for query in ("", "?confirm=true"):
        assert "confirm" in await api.ask("DELETE", f"/api/games{query}", expect=422)
    await api.ask("DELETE", "/api/games/", expect=404)
    assert await api.ask("DELETE", "/api/games?confirm=delete-all-games") == {"deleted": 1}


async def test_reading_an_analysis_never_pays_a_judge(tmp_path, models):
    models.brain = lambda _: ("report", {"findings": []})
    async with served(tmp_path, models, forensic_judge="alpha") as api:
        path = f"/api/games/{(await api.play(game='bot-among-us'))['game_id']}/analysis"
        assert (await api.public(path))["labeller"].startswith("measured")
        assert models.calls == 0
        assert await api.ask("POST", path) == await api.public(path)
        assert models.calls == 1
