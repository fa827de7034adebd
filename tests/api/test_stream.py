import asyncio
import json

from bot.api import stream
from bot.arena import records, sightings, starting, upkeep
from bot.arena.starting import MatchRequest
from games.core import visible
from storage.matches import Viewer
from tests.api.serving import KEYED
from tests.arena.arenas import open_arena


async def messages(reply):
    async with asyncio.timeout(20):
        blocks = (await reply.text()).split("\n\n")
    fields = [
        dict(line.split(": ", 1) for line in block.split("\n")) for block in blocks if block[:2] == "id"
    ]
    return [(each["id"], each["event"], json.loads(each["data"])) for each in fields]


async def test_it_follows_another_processs_game_from_the_start_to_the_end(api, tmp_path, monkeypatch):
    monkeypatch.setattr(sightings, "_EVENTS_A_READ", 7)
    async with open_arena(tmp_path) as other:
        live = await starting.start(other, MatchRequest(game="among-us", seed=2))
        path = f"/api/games/{live.record.id}/stream"
        async with api.http.get(path) as reply:
            assert reply.content_type == "text/event-stream"
            await live.run()
            *logs, end = await messages(reply)
    _, events = await records.replay(api.arena, Viewer(), live.record.id)
    public = [event.model_dump(mode="json") for event in visible(events, None)]
    assert logs == [(str(place), "log", event) for place, event in enumerate(public, 1)]
    assert end == ("end", "end", await api.public(f"/api/games/{live.record.id}"))
    async with api.http.get(path, headers={"Last-Event-ID": "3"}) as reply:
        assert await messages(reply) == [*logs[3:], end]
    await api.ask("GET", path, headers={"Last-Event-ID": "end"}, expect=204)
    await api.ask("GET", path, headers={"Last-Event-ID": "-1"}, expect=422)


async def test_a_quiet_stream_is_kept_alive_and_ends_if_its_game_is_deleted(api, monkeypatch):
    monkeypatch.setattr(stream, "QUIET_SECONDS", 0)
    live = await api.dealt()
    async with api.http.get(f"/api/games/{live.record.id}/stream") as reply:
        await reply.content.readuntil(b": waiting\n\n")
        await upkeep.delete(api.arena, live.record.id)
        assert await messages(reply) == [("end", "error", {"detail": "This game was deleted."})]


async def test_streams_are_limited_in_number_and_time_and_freed_when_the_client_goes(api, monkeypatch):
    monkeypatch.setattr(stream, "MOST_STREAMS", 1)
    path = f"/api/games/{(await api.dealt()).record.id}/stream"
    async with api.http.get(path), api.http.get(path, headers=KEYED) as operators:
        assert operators.status == 200
        assert "streams are open" in await api.public(path, 503)
    monkeypatch.setattr(stream, "LONGEST_SECONDS", 0.05)
    async with asyncio.timeout(20):
        while (reply := await api.http.get(path)).status != 200:
            reply.close()
    assert "end" not in [kind for _, kind, _ in await messages(reply)]
