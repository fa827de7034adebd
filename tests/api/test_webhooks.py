"""Every call here goes to a loopback listener that the test opens."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from bot.api import webhooks
from storage import database
from tests.api.serving import KEY, QUICK, in_background, served
from tests.arena.arenas import until, unwritable
from tests.model_server import hang, random_brain

SILENCE = None


@pytest.fixture(autouse=True)
def _retry_at_once(monkeypatch):
    monkeypatch.setattr(webhooks, "WAITS", (0, 0))


@asynccontextmanager
async def listener(*statuses):
    """Answers with each status in turn, and then with 200."""
    heard, script = [], list(statuses)

    async def answer(request):
        heard.append((request.path, str(dict(request.headers)), await request.json()))
        if (status := script.pop(0) if script else 200) is SILENCE:
            await hang(request)
        return web.Response(status=status, headers={"Location": "/elsewhere"})

    async with RawTestServer(answer) as server:
        yield str(server.make_url("/secret-path")), heard


async def delivered(api):
    async with in_background(webhooks.deliver(api.arena)), asyncio.timeout(20):
        while await api.arena.db.read(lambda tx: tx.execute("SELECT 1 FROM webhooks").fetchone()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def test_it_is_called_once_the_game_has_ended_after_a_restart_and_carries_no_key(tmp_path, models):
    models.brain = hang
    async with listener() as (url, heard):
        async with served(tmp_path, models) as api, in_background(webhooks.deliver(api.arena)):
            body = QUICK | {"model_ids": ["alpha", "house-easy"], "webhook_url": url}
            started = await api.ask("POST", "/api/games/trigger", body)
            await asyncio.sleep(0.05)
        assert heard == []
        models.brain = random_brain()
        async with served(tmp_path, models) as api:
            await delivered(api)
            game = await api.public(f"/api/games/{started['game_id']}")
    [(_, headers, body)] = heard
    assert (body, game["status"]) == ({"event": "game_complete", **game}, "completed")
    assert KEY not in headers


async def test_it_is_retried_after_a_redirect_or_silence(api, monkeypatch):
    monkeypatch.setattr(webhooks, "TIMEOUT_SECONDS", 0.3)
    async with listener(307, SILENCE) as (url, heard):
        await api.play(webhook_url=url)
        await delivered(api)
    assert [path for path, *_ in heard] == ["/secret-path"] * 3


async def test_it_is_given_up_without_logging_the_address(api, caplog):
    async with listener(*[500] * 9) as (url, heard):
        await api.play(webhook_url=url)
        await delivered(api)
    assert len(heard) == 3
    assert "it answered 500" in caplog.text
    assert "secret-path" not in caplog.text


async def test_it_is_not_called_again_while_nothing_can_be_saved(api, monkeypatch):
    monkeypatch.setattr(database, "RETRY_SECONDS", 0.01)
    async with listener() as (url, heard):
        await api.play(webhook_url=url)
        async with unwritable(api.arena), in_background(webhooks.deliver(api.arena)):
            await until(lambda: heard)
            await asyncio.sleep(0.1)
    assert len(heard) == 1
