import pytest

from bot.arena import boards
from bot.arena.starting import Person
from tests.api.serving import QUICK
from tests.model_server import error, random_brain

BULK = "POST", "/api/games/trigger-bulk"
BOARD = "/api/leaderboard?game=spyfall"


async def test_a_model_is_added_edited_and_removed_under_an_id_with_a_slash(api):
    new = {"model": "local:gamma", "model_id": "lab/gamma", "model_name": "G", "release_date": "2026-01-01"}
    added = await api.ask("POST", "/api/models", new, expect=201)
    assert (added["model"], added["price"]["input"]) == ("local:gamma", 1)
    assert "127.0.0.1" not in str(added)
    changes = {"provider": "Lab", "avatar_color": "#10a37f"}
    assert await api.ask("PATCH", "/api/models/lab/gamma", changes) == added | changes
    assert await api.public("/api/models/lab%2Fgamma") in await api.public("/api/models")
    await api.ask("DELETE", "/api/models/lab/gamma", expect=204)
    assert "lab/gamma" not in [each["model_id"] for each in await api.public("/api/models")]


async def test_a_tournament_fills_a_season_whose_board_is_paged_and_survives_recalculation(api):
    plan = {"game": "spyfall", "model_ids": ["house-easy", "house-medium", "house-hard"], "season": "cup"}
    started = await api.ask(*BULK, plan | {"num_games": 6, "rate_limit": 2, "seating": "least-played"})
    done = await api.wait_for(f"/api/tournaments/{started['tournament_id']}", "completed")
    assert (done["completed"], done["plan"]["concurrency"]) == (6, 2)
    assert await api.ask("GET", "/api/tournaments") == [done]
    assert len(await api.public(f"/api/games?tournament_id={done['tournament_id']}")) == 6
    page = await api.public(f"{BOARD}&season=cup&page=2&per_page=2")
    [row], last = page["data"], (await boards.leaderboard(api.arena, "spyfall", season="cup")).standings[2]
    assert (page["total"], page["total_pages"], row["current_rank"], row["model_id"]) == (3, 2, 3, last.id)
    assert row["overall_sigma"] == round(100 * last.sigma)
    assert row["impostor_rating"] == round(100 * last.roles["spy"].mu)
    assert row["win_rate"] == pytest.approx(100 * last.wins / last.games, abs=0.05)
    assert all(each["ranks"] for each in (await api.public(f"{BOARD}&season=cup&method=fit"))["data"])
    redone = await api.ask("POST", "/api/ratings/recalculate")
    assert redone == {"boards": [{"season": "cup", "game": "spyfall"}]}
    assert await api.public(f"{BOARD}&season=cup&page=2&per_page=2") == page
    analytics = await api.public("/api/analytics/models?game=spyfall&season=cup")
    assert analytics["data"][2]["measures"] == last.measures


async def test_a_budget_is_quoted_and_never_passed(api, models):
    plan = {"game": "spyfall", "num_games": 1000, "budget": 0.001}
    assert (await api.ask("POST", "/api/tournaments/quote", plan))["games_in_budget"] == 0
    started = await api.ask(*BULK, plan)
    done = await api.wait_for(f"/api/tournaments/{started['tournament_id']}", "completed")
    assert (done["reason"], done["usd"], models.calls) == ("The budget is spent.", 0, 0)


async def test_a_paused_tournament_is_resumed_and_cancelled(api, models):
    models.brain = lambda _: error(402)
    path = f"/api/tournaments/{(await api.ask(*BULK, {'game': 'spyfall', 'num_games': 99}))['tournament_id']}"
    assert "credit" in (await api.wait_for(path, "paused"))["reason"]
    models.brain = random_brain()
    assert [each["status"] for each in await api.ask("POST", "/api/tournaments/resume")] == ["running"]
    assert (await api.ask("POST", f"{path}/cancel"))["status"] == "cancelled"
    await api.ask("POST", "/api/tournaments/unknown/cancel", expect=404)


async def test_a_new_season_keeps_the_old_board(api):
    await api.play(**QUICK)
    seasons = await api.ask("POST", "/api/seasons", {"name": "2"})
    assert [tuple(each.values()) for each in seasons] == [("1", False, 1), ("2", True, 0)]
    assert [(await api.public(BOARD + more))["total"] for more in ("", "&season=1")] == [0, 2]


async def test_people_are_on_a_board_only_for_the_key(api):
    live = await api.dealt(people=(Person(member="1", name="Ada"),), server="s")
    live.stop("Stopped.", live.seat_of("1"))
    await live.run()
    assert [row["model_name"] for row in (await api.ask("GET", f"{BOARD}&server=s"))["data"]] == ["Ada"]
    await api.public(f"{BOARD}&server=s", 401)
    for path in (BOARD, f"{BOARD}&method=fit&every_game=true", "/api/analytics/models?game=spyfall"):
        assert (await api.public(path))["data"] == []
