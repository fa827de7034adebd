import asyncio
from datetime import UTC, datetime

import pytest
from pydantic_core import to_json

from bot.arena import starting, tournaments, upkeep
from bot.arena.arena import DATABASE_FILE
from bot.arena.conducting import conduct
from bot.arena.starting import MatchRequest
from bot.providers.meter import CapReached
from storage import files, servers, spending
from storage.matches import Status
from storage.servers import ServerSettings
from storage.spending import Payer
from tests.arena.arenas import open_arena, play, until
from tests.arena.test_runner import patient
from tests.model_server import ModelServer, completion, hang

HOST = Payer(server="s", member="1")


def costly(body):
    """Bills each call for all that it could have used."""
    reply = completion(body, patient(body))
    return reply | {"usage": {"prompt_tokens": 3000, "completion_tokens": body["max_tokens"]}}


async def spent(arena):
    return await arena.db.read(lambda tx: tx.execute("SELECT total(usd) FROM calls").fetchone()[0])


@pytest.mark.parametrize(
    ("cap", "named"),
    [
        ("daily_cap_usd", "DAILY_CAP_USD"),
        ("server_cap_usd", "SERVER_CAP_USD"),
        ("member_cap_usd", "MEMBER_CAP_USD"),
    ],
)
async def test_a_refusal_says_when_the_cap_resets_and_who_can_raise_it(tmp_path, cap, named):
    async with ModelServer() as server, open_arena(tmp_path, server, **{cap: 0.001}) as arena:
        with pytest.raises(CapReached, match=rf"resets in .* 00:00 UTC.*operator can raise {named}"):
            await play(arena, payer=HOST)
        assert server.calls == 0
        assert (await play(arena, payer=HOST, models=("house-easy", "house-hard"))).rated


async def test_a_server_can_lower_its_cap_but_not_raise_it(tmp_path):
    async with ModelServer() as server, open_arena(tmp_path, server, server_cap_usd=0.001) as arena:
        for own, remedy in [(0.0005, "/settings"), (50, "SERVER_CAP_USD")]:
            await arena.db.write(lambda tx, own=own: servers.save(tx, "s", ServerSettings(daily_cap_usd=own)))
            with pytest.raises(CapReached, match=remedy):
                await play(arena, payer=HOST)


async def test_a_model_with_no_price_is_capped_in_tokens(tmp_path):
    async with (
        ModelServer() as server,
        open_arena(tmp_path, server, ["unpriced"], daily_cap_tokens=1000) as arena,
    ):
        with pytest.raises(CapReached, match="DAILY_CAP_TOKENS"):
            await play(arena)


async def test_house_players_finish_a_match_that_outruns_its_estimate(tmp_path):
    async with ModelServer(costly) as server, open_arena(tmp_path, server, daily_cap_usd=0.25) as arena:
        record = await play(arena)
        assert 0.2 < await spent(arena) <= 0.25
    assert (record.status, record.rated) == (Status.COMPLETED, False)
    assert record.reason.startswith("House players finished this game.")


async def test_no_flood_of_matches_from_two_processes_passes_the_cap(tmp_path):
    async with (
        ModelServer(costly) as server,
        open_arena(tmp_path, server) as one,
        open_arena(tmp_path, server) as other,
    ):
        flood = [play(arena, payer=HOST) for arena in (one, other) * 15]
        outcomes = await asyncio.gather(*flood, return_exceptions=True)
        assert any(isinstance(outcome, CapReached) for outcome in outcomes)
        assert 0.9 < await spent(one) <= one.settings.member_cap_usd == 1


async def test_neither_a_check_nor_a_finished_match_keeps_a_reservation(tmp_path):
    async with ModelServer(patient) as server, open_arena(tmp_path, server) as arena:
        await starting.check(arena, MatchRequest(game="spyfall"))
        await play(arena, options={"rounds": 1})
        rows = await arena.db.read(
            lambda tx: tx.execute("SELECT spent_usd, reserved_usd FROM spending").fetchall()
        )
        assert [tuple(row) for row in rows] == [(pytest.approx(await spent(arena)), 0)]


async def test_calls_under_way_at_a_kill_count_toward_the_cap_however_often_it_happens(tmp_path):
    billed, asked, day = [], asyncio.Event(), datetime.now(UTC).date().isoformat()

    async def never_answers(body):
        billed.append(server.spec("alpha").most(len(to_json(body))).usd)
        asked.set()
        await asyncio.Event().wait()

    async with ModelServer(never_answers) as server:
        for life in range(4):
            async with open_arena(tmp_path / str(life), server) as arena:
                if orphans := await starting.orphans(arena):
                    live = await starting.resume(arena, orphans[0])
                else:
                    live = await starting.start(arena, MatchRequest(game="spyfall"))
                if life == 3:
                    live.stop("Enough.")
                    await live.run()
                    taken = await arena.db.read(lambda tx: spending.taken(tx, day, Payer()))
                    break
                running = asyncio.create_task(live.run())
                await asked.wait()
                asked.clear()
                # The next life gets the database as a kill would leave it.
                (tmp_path / str(life + 1)).mkdir()
                files.snapshot(tmp_path / str(life) / DATABASE_FILE, tmp_path / str(life + 1) / DATABASE_FILE)
                running.cancel()
                await asyncio.wait([running])
    assert len(billed) == 3
    assert taken == (pytest.approx(sum(billed)), 0)


async def set_aside(arena):
    sql = "SELECT total(reserved_usd) FROM spending"
    return await arena.db.read(lambda tx: tx.execute(sql).fetchone()[0])


@pytest.mark.parametrize("withdraw", [upkeep.void, upkeep.delete])
async def test_a_match_withdrawn_during_a_call_keeps_nothing_set_aside(tmp_path, withdraw):
    withdrawn = asyncio.Event()

    async def slow(body):
        await withdrawn.wait()
        return patient(body)

    async with ModelServer(slow) as server, open_arena(tmp_path, server) as arena:
        live = await starting.start(arena, MatchRequest(game="spyfall"))
        running = asyncio.create_task(live.run())
        await until(lambda: server.in_flight)
        await withdraw(arena, live.record.id)
        assert await set_aside(arena) > 0
        withdrawn.set()
        await running
        assert await set_aside(arena) == 0


async def test_a_tournament_cancelled_during_its_calls_keeps_nothing_set_aside(tmp_path):
    async with ModelServer(hang) as server, open_arena(tmp_path, server) as arena:
        cup = await tournaments.create(arena, tournaments.plan(game="spyfall", games=2))
        conducting = asyncio.create_task(conduct(arena, cup))
        await until(lambda: server.in_flight >= 2)
        await tournaments.cancel(arena, cup.id)
        await conducting
        assert await set_aside(arena) == 0
