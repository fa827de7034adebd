import asyncio
import json
from collections import Counter

import pytest

from bot.arena import boards, records, tournaments
from bot.arena.conducting import conduct
from bot.arena.floor import Floor
from bot.arena.journal import Journal
from bot.arena.starting import MatchRequest
from bot.providers.spec import Price
from games.core import Refusal
from storage import database
from storage.database import Unwritable
from storage.matches import Search, Status, Viewer
from storage.tournaments import Seating, State
from tests.arena.arenas import open_arena, until
from tests.arena.test_runner import patient
from tests.arena.test_spending import costly, spent
from tests.model_server import PRICE, ModelServer, completion, error, hang

SHORT = {"game": "spyfall", "options": {"rounds": 1}}


async def hold(arena, **plan):
    return await conduct(arena, await tournaments.create(arena, tournaments.plan(**SHORT | plan)))


async def stored(arena):
    return await records.search(arena, Viewer(operator=True), Search())


async def test_duels_have_one_competitor_a_side_and_a_season_of_their_own(tmp_path):
    async with open_arena(tmp_path) as arena:
        end = await hold(arena, games=12, season="trial")
        played = await stored(arena)
        assert (await boards.leaderboard(arena, "spyfall")).standings == []
    assert (end.tournament.status, end.completed) == (State.COMPLETED, 12)
    assert all(record.rated and record.season == "trial" for record in played)
    assert all(len({(seat.role, seat.competitor) for seat in record.seats}) == 2 for record in played)


async def test_a_seed_gives_the_same_games_at_any_concurrency(tmp_path):
    def games(played):
        return [
            (record.setup.seed, [seat.competitor for seat in record.seats], record.winner)
            for record in played
        ]

    async with open_arena(tmp_path / "a") as one, open_arena(tmp_path / "b") as other:
        await hold(one, games=8, seed=5, seating="least-played", concurrency=1)
        await hold(other, games=8, seed=5, seating="least-played", concurrency=8)
        assert games(await stored(one)) == games(await stored(other))


async def test_no_more_games_run_at_once_than_the_concurrency(tmp_path):
    async with ModelServer(patient, delay=0.02) as server, open_arena(tmp_path, server) as arena:
        await hold(arena, games=6, concurrency=2, size=4)
    assert 4 < server.most_in_flight <= 2 * 4


async def test_a_budget_replaces_the_daily_cap_and_is_never_passed(tmp_path):
    async with ModelServer(costly) as server, open_arena(tmp_path, server, daily_cap_usd=0) as arena:
        end = await hold(arena, games=100, budget=0.5)
        assert 0.4 < await spent(arena) == pytest.approx(end.usd)
    assert end.usd <= 0.5
    assert (end.tournament.status, end.tournament.reason) == (State.COMPLETED, "The budget is spent.")


async def test_a_provider_that_reports_no_usage_cannot_pass_the_budget(tmp_path):
    def silent(body):
        return completion(body, patient(body)) | {"usage": None}

    async with ModelServer(silent) as server, open_arena(tmp_path, server) as arena:
        end = await hold(arena, games=100, budget=0.3)
    billed = sum(PRICE.of(len(json.dumps(body)) / 2, body["max_tokens"]) for body in server.requests)
    assert 0.1 < billed <= end.usd <= 0.3


@pytest.mark.parametrize(("cap", "budget"), [(5, 0.5), (0.5, None)])
async def test_games_that_overrun_their_estimates_are_not_all_cut_short_together(tmp_path, cap, budget):
    async with ModelServer(costly) as server, open_arena(tmp_path, server, daily_cap_usd=cap) as arena:
        end = await hold(arena, games=100, budget=budget, concurrency=100)
        unrated = sum(not record.rated for record in await stored(arena))
    assert end.unrated == unrated <= 1
    assert end.completed > 5


async def test_calls_take_turns_when_the_budget_cannot_hold_them_all_at_once(tmp_path):
    models = {"alpha": Price(input=0, output=100), "beta": Price(input=0, output=100)}
    async with (
        ModelServer(patient, models=models, delay=0.01) as server,
        open_arena(tmp_path, server, list(models)) as arena,
    ):
        usual = (await tournaments.quote(arena, tournaments.plan(**SHORT, games=1))).total.usd
        end = await hold(arena, games=1, budget=usual)
    assert usual < 6 * server.spec().most(0).usd
    assert (end.completed, end.unrated) == (1, 0)


async def test_without_a_budget_the_daily_cap_pauses_it(tmp_path):
    async with ModelServer(costly) as server, open_arena(tmp_path, server, daily_cap_usd=0.2) as arena:
        end = await hold(arena, games=100)
    assert end.tournament.status == State.PAUSED
    assert "DAILY_CAP_USD" in end.tournament.reason
    assert end.usd <= 0.2


async def test_running_out_of_credit_pauses_it_and_spoils_no_game(tmp_path):
    async with (
        ModelServer(lambda _: error(402), faults=[patient] * 20) as server,
        open_arena(tmp_path, server) as arena,
    ):
        paused = await hold(arena, games=6, concurrency=2)
        assert await tournaments.take_up(arena, paused=False) == []
        server.brain = patient
        (tournament,) = await tournaments.take_up(arena, paused=True)
        end = await conduct(arena, tournament)
        assert [record.rated for record in await stored(arena)] == [True] * 6
    assert (paused.tournament.status, end.tournament.status) == (State.PAUSED, State.COMPLETED)
    assert "out of credit" in paused.tournament.reason


async def test_a_provider_that_is_down_is_refused_before_any_game(tmp_path):
    async with ModelServer() as server:
        pass
    async with open_arena(tmp_path, server) as arena:
        with pytest.raises(Refusal, match="local doesn't answer"):
            await hold(arena, games=2)
        assert await tournaments.list_all(arena) == []


async def test_only_a_tournament_whose_process_has_gone_is_taken_up(tmp_path):
    async with ModelServer(hang, faults=[patient] * 20) as server, open_arena(tmp_path, server) as second:
        async with open_arena(tmp_path, server) as first:
            playing = asyncio.create_task(hold(first, games=5, concurrency=2))
            await until(lambda: not server.faults)
            assert await tournaments.take_up(second, paused=True) == []
            assert (await tournaments.list_all(second))[0].tournament.reason is None
            playing.cancel()
            await asyncio.wait([playing])
        assert "waiting to be resumed" in (await tournaments.list_all(second))[0].tournament.reason
        server.brain = patient
        (tournament,) = await tournaments.take_up(second, paused=False)
        assert (await conduct(second, tournament)).completed == len(await stored(second)) == 5


async def test_another_process_can_cancel_it(tmp_path):
    async with (
        ModelServer(hang) as server,
        open_arena(tmp_path, server) as arena,
        open_arena(tmp_path) as other,
    ):
        playing = asyncio.create_task(hold(arena, games=50, concurrency=3))
        await until(lambda: server.calls == 3)
        (listed,) = await tournaments.list_all(other)
        await tournaments.cancel(other, listed.tournament.id)
        end = await playing
        assert [record.status for record in await stored(arena)] == [Status.FAILED] * 3
    assert (end.tournament.status, server.calls) == (State.CANCELLED, 3)


async def test_a_dry_run_prices_each_model_and_changes_nothing(tmp_path):
    async with ModelServer() as server, open_arena(tmp_path, server) as arena:
        plan = tournaments.plan(
            game="spyfall", games=10, models=("alpha", "house-hard"), budget=2, season="x"
        )
        quote = await tournaments.quote(arena, plan)
        assert await tournaments.list_all(arena) == await stored(arena) == []
    assert (quote.seats_each, quote.by_competitor["house-hard"].usd, server.calls) == (30, 0, 0)
    assert quote.by_competitor["alpha"] == quote.total
    assert quote.affordable == int(2 / (quote.total.usd / 10)) > 0


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"games": 0}, "Games: input should be greater than or equal to 1"),
        ({"budget": float("nan")}, "Budget: input should be a finite number"),
        ({"models": ("alpha", "alpha")}, "two competitors"),
        ({"budget": 1}, "unpriced has no known price"),
        ({"rate_limits": {"locl": 5}}, "no provider called locl"),
        ({"rate_limits": {"local": 0}}, "above 0"),
        ({"size": 3}, "4 to 12"),
        ({"season": " "}, "season's name"),
    ],
)
async def test_a_bad_plan_is_refused_and_stores_nothing(tmp_path, plan, cause):
    async with ModelServer() as server, open_arena(tmp_path, server, ["alpha", "unpriced"]) as arena:
        with pytest.raises(Refusal, match=cause):
            await hold(arena, **{"games": 2} | plan)
        assert await tournaments.list_all(arena) == []


async def test_matchmaking_counts_running_games_and_a_restart_finishes_them(tmp_path):
    models = dict.fromkeys("abcdefgh")
    async with ModelServer(hang, models=models) as server:
        async with open_arena(tmp_path, server, models) as arena:
            floor = Floor(arena)
            serving = asyncio.create_task(floor.run())
            request = MatchRequest(size=4, **SHORT)
            started = await asyncio.gather(
                *(floor.start_match(request, Seating.LEAST_PLAYED) for _ in range(2))
            )
            serving.cancel()
            await asyncio.wait([serving])
        assert Counter(seat.competitor for record in started for seat in record.seats) == Counter("abcdefgh")
        server.brain = patient
        async with open_arena(tmp_path, server, models) as arena, asyncio.timeout(20):
            serving = asyncio.create_task(Floor(arena).run())
            while not all(record.rated for record in await stored(arena)):  # noqa: ASYNC110
                await asyncio.sleep(0.01)
            serving.cancel()
            await asyncio.wait([serving])


async def test_a_serving_process_carries_on_by_itself_after_a_write_that_failed(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "RETRY_SECONDS", 0.01)
    check = Journal._check_owner

    def fails_once(journal, tx):
        monkeypatch.setattr(Journal, "_check_owner", check)
        raise Unwritable("The disk is full.")

    monkeypatch.setattr(Journal, "_check_owner", fails_once)
    async with open_arena(tmp_path) as arena:
        floor = Floor(arena)
        cup = await floor.start_tournament(tournaments.plan(**SHORT, games=3))
        await until(lambda: not floor._playing)
        end = await tournaments.progress(arena, cup.id)
    assert (end.tournament.status, end.completed) == (State.COMPLETED, 3)
