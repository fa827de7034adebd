import asyncio
import gzip

import pytest
from openapi_spec_validator import validate

from bot.api.server import LARGEST_BODY, ROUTES, listening
from bot.arena import roster
from bot.arena.floor import Floor
from bot.settings import Settings
from games.core import Refusal
from tests.api.serving import KEY, KEYED, QUICK, served
from tests.arena.arenas import unwritable

KEYED_ROUTES = [(r.method, r.path.replace(":.+", "").format(id="x")) for r in ROUTES if not r.public]
ORIGIN = "Access-Control-Allow-Origin"


async def test_the_openapi_document_is_valid_and_has_every_route(api):
    document = await api.public("/openapi.json")
    validate(document)
    operations = [each for path in document["paths"].values() for each in path.values()]
    assert len(operations) == len(ROUTES)
    assert all(each["summary"] for each in operations)


async def test_it_is_off_and_on_loopback_by_default(api):
    assert (Settings().http_api_port, str(Settings().http_api_host)) == (None, "127.0.0.1")
    async with api.http.head("/health") as reply:
        assert (reply.status, reply.url.host) == (200, "127.0.0.1")


async def test_a_port_in_use_is_a_refusal(api):
    async with api.http.get("/health") as reply:
        port = reply.url.port
    with pytest.raises(Refusal, match="Address already in use"):
        async with listening(api.arena, Floor(api.arena), port):
            pass


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"http_api_key": "short"}, "at least 24"),
        ({"http_api_key": KEY, "openrouter_api_key": KEY}, "must be its own"),
        ({"http_api_key": KEY, "provider": {"openai": {"key": KEY}}}, "must be its own"),
        ({"http_api_key": KEY, "discord_token": KEY}, "must be its own"),
    ],
)
def test_a_weak_or_borrowed_key_stops_the_start(settings, cause):
    with pytest.raises(Refusal, match=cause):
        Settings(**settings)


async def test_every_writing_route_needs_the_right_key(api):
    assert {route.method for route in ROUTES if route.public} == {"GET"}
    for method, path in KEYED_ROUTES:
        for headers in ({}, *({"X-API-Key": wrong} for wrong in ("", KEY[:-1], KEY + "x", "é"))):
            await api.ask(method, path, headers=headers, expect=401)
    await api.ask("GET", "/api/games", headers={"X-API-Key": "wrong"}, expect=401)


async def test_with_no_key_set_it_is_read_only(tmp_path):
    async with served(tmp_path, http_api_key=None) as api:
        assert await api.public("/api/games") == []
        for method, path in KEYED_ROUTES:
            for headers in ({}, {"X-API-Key": ""}, KEYED):
                assert "HTTP_API_KEY" in await api.ask(method, path, headers=headers, expect=403)


async def test_bad_requests_get_json_that_names_the_cause(api):
    trigger = "POST", "/api/games/trigger"
    for request, more, status, cause in [
        (("GET", "/nowhere"), {}, 404, "no such route"),
        (("PUT", "/api/games"), {}, 405, "another method"),
        (("GET", "/api/games?limit=101"), {}, 422, "query.limit"),
        (("GET", "/api/games?status=done"), {}, 422, "'completed'"),
        (("GET", "/api/games?game=chess"), {}, 400, "Choose from spyfall"),
        (("GET", "/api/games/%00%ff"), {}, 404, "no game"),
        (("GET", "/api/leaderboard?page=0"), {}, 422, "query.page"),
        (("GET", "/api/leaderboard?engine_version=2"), {}, 422, "no such field"),
        (("GET", "/api/leaderboard?season=9"), {}, 400, "no season"),
        (trigger, {}, 422, "body.model_ids: Field required"),
        (trigger, {"data": "{"}, 422, "Invalid JSON"),
        (trigger, {"data": b"\xff\xfe"}, 422, "Invalid JSON"),
        (trigger, {"data": "[" * 50_000}, 422, "Invalid JSON"),
        (trigger, {"data": " " * (LARGEST_BODY + 1)}, 413, "64 kB"),
        (
            trigger,
            {"data": gzip.compress(b" " * 10**6), "headers": KEYED | {"Content-Encoding": "gzip"}},
            413,
            "kB",
        ),
        ((*trigger, QUICK | {"model_ids": ["alpah"]}), {}, 404, "Did you mean alpha"),
        ((*trigger, QUICK | {"players": 10**30}), {}, 400, "seats"),
        ((*trigger, QUICK | {"options": {"colour": 1}}), {}, 400, "no option"),
        ((*trigger, QUICK | {"webhook_url": "ftp://127.0.0.1/x"}), {}, 422, "'http' or 'https'"),
        (("POST", "/api/games/trigger-bulk", {"num_games": 1, "budgte": 1}), {}, 422, "body.budgte"),
        (("POST", "/api/models", {"model_id": "x"}), {}, 422, "either model"),
        (
            ("POST", "/api/models", {"model": "local:gamma", "settings": {"temperature": 9}}),
            {},
            400,
            "emperature",
        ),
        (("POST", "/api/models", {"openrouter_id": "a/b"}), {}, 502, "OPENROUTER_API_KEY"),
    ]:
        assert cause in await api.ask(*request, expect=status, **more)
    assert await api.ask("GET", "/api/games") == []


async def test_a_fault_shows_no_trace(api, monkeypatch, caplog):
    async def broken(*_):
        await asyncio.sleep(0)
        raise RuntimeError("inner workings")

    monkeypatch.setattr(roster, "listed", broken)
    assert "inner workings" not in await api.public("/api/models", expect=500)
    assert "inner workings" in caplog.text


async def test_other_sites_may_read_the_public_routes_and_no_more(api):
    for method, path, headers, allowed in [
        ("GET", "/api/games", {}, True),
        ("GET", "/api/games/unknown", {}, True),
        ("OPTIONS", "/api/games/x/stream", {"Access-Control-Request-Method": "GET"}, True),
        ("GET", "/api/games", KEYED, False),
        ("GET", "/api/tournaments", {}, False),
        ("POST", "/api/ratings/recalculate", KEYED, False),
        ("OPTIONS", "/api/games", {"Access-Control-Request-Method": "DELETE"}, False),
    ]:
        async with api.http.request(method, path, headers=headers) as reply:
            assert (ORIGIN in reply.headers) == allowed, (method, path)
            assert "key" not in reply.headers.get("Access-Control-Allow-Headers", "").lower()


async def test_a_disk_that_takes_nothing_is_the_servers_fault_and_not_the_clients(api):
    async with unwritable(api.arena):
        assert "can't save" in await api.ask("POST", "/api/games/trigger", QUICK, expect=503)
