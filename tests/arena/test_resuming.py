import asyncio

import pytest

from bot.arena import records, starting, tournaments
from bot.arena.floor import Floor
from bot.arena.starting import MatchRequest, Person
from games.core import Refusal
from storage import database
from storage.database import Unwritable
from storage.matches import Search, Status, Viewer
from tests.arena.arenas import open_arena, until, unwritable
from tests.arena.test_runner import patient
from tests.model_server import ModelServer

SHORT = {"game": "spyfall", "options": {"rounds": 2}}


@pytest.mark.parametrize("games", [1, 3])
async def test_background_games_spend_nothing_while_they_cannot_be_saved_and_then_finish(
    tmp_path, monkeypatch, games
):
    monkeypatch.setattr(database, "RETRY_SECONDS", 0.01)
    stuck = asyncio.Event()

    async def brain(body):
        await stuck.wait()
        return patient(body)

    async with ModelServer(brain) as server, open_arena(tmp_path, server) as arena:
        floor, waits, wait = Floor(arena), [], arena.db.wait_for_room
        monkeypatch.setattr(arena.db, "wait_for_room", lambda: waits.append(server.calls) or wait())
        if games == 1:
            await floor.start_match(MatchRequest(**SHORT))
        else:
            await floor.start_tournament(tournaments.plan(**SHORT, games=games, concurrency=2))
        await until(lambda: server.in_flight)
        async with unwritable(arena):
            stuck.set()
            await until(lambda: len(waits) > 5)
            assert waits[2] == waits[-1]
        await until(lambda: not floor._playing)
        played = await records.search(arena, Viewer(operator=True), Search())
    assert [(record.status, record.rated) for record in played] == [(Status.COMPLETED, True)] * games


async def test_a_move_that_cannot_be_saved_is_refused_and_its_match_stays_open(tmp_path):
    async with open_arena(tmp_path) as arena:
        live = await starting.start(
            arena, MatchRequest(**SHORT, seed=1, people=(Person(member="1", name="Ada"),))
        )
        seat, running = live.seat_of("1"), asyncio.create_task(live.run())
        await until(lambda: seat in live.shown.decisions)
        offer, shown = live.decision(seat).offers[0], live.shown
        given = {each.name: offer.choices.get(each.name, ["Hello"])[0] for each in offer.move.arguments()}
        async with unwritable(arena):
            with pytest.raises(Unwritable):
                await live.move(seat, None, offer.move.name, given)
            with pytest.raises(Unwritable):
                await running
        with pytest.raises(Refusal, match="is paused"):
            live.decision(seat)
        again = await starting.resume(arena, live.record)
        assert again.decision(seat).id == shown.decisions[seat].id


async def test_a_match_that_cannot_be_taken_up_for_any_reason_is_closed(tmp_path, monkeypatch):
    async with open_arena(tmp_path) as arena:
        live = await starting.start(arena, MatchRequest(**SHORT))
        monkeypatch.setattr("bot.arena.runner.make_player", None)
        assert await starting.resume(arena, live.record) is None
        closed = await records.result(arena, Viewer(operator=True), live.record.id)
    assert "could not be taken up" in closed.record.reason
