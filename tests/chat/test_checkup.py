import json

import discord
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.arena.arena import Arena
from bot.arena.floor import Floor
from bot.chat.checkup import Server, inspect
from bot.chat.client import serve
from bot.chat.permissions import NEEDED
from bot.settings import Settings
from games.core import Refusal

USER = {"id": "7", "username": "bluffhouse", "discriminator": "0", "avatar": None}
ANSWERS = {
    "/users/@me": USER,
    "/oauth2/applications/@me": {
        "id": "7",
        "name": "Bluffhouse",
        "description": "",
        "icon": None,
        "owner": USER,
        "bot_public": True,
        "bot_require_code_grant": False,
        "verify_key": "",
    },
    "/users/@me/guilds": [
        {"id": "1", "name": "Ready", "permissions": str(NEEDED.value)},
        {
            "id": "2",
            "name": "Wary",
            "permissions": str(NEEDED.value - discord.Permissions.manage_webhooks.flag),
        },
        {"id": "3", "name": "Trusting", "permissions": str(discord.Permissions.administrator.flag)},
    ],
}


@pytest.fixture
async def discord_api(monkeypatch):
    async def answer(request):
        known = request.headers["Authorization"] == "Bot right"
        body = json.dumps(ANSWERS[request.path] if known else {"message": "401: Unauthorized", "code": 0})
        return web.Response(status=200 if known else 401, body=body.encode(), content_type="application/json")

    app = web.Application()
    app.router.add_get("/{path:.*}", answer)
    async with TestServer(app) as server:
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{server.port}")
        yield server


async def test_a_checkup_names_each_server_s_missing_permissions(discord_api):
    found = await inspect("right")
    assert found.name == "Bluffhouse"
    assert "client_id=7&scope=bot+applications.commands&permissions=309774633984" in found.invite
    assert found.servers == (
        Server("Ready", ()),
        Server("Wary", ("Manage Webhooks",)),
        Server("Trusting", ()),
    )


async def test_a_wrong_token_is_refused_with_the_way_to_get_another(discord_api, tmp_path):
    with pytest.raises(Refusal, match="Reset Token"):
        await inspect("wrong")
    async with Arena.open(Settings(data_dir=tmp_path)) as arena:
        with pytest.raises(Refusal, match="Reset Token"):
            await serve(arena, Floor(arena), "wrong")


async def test_a_discord_that_cannot_be_reached_is_refused(discord_api):
    await discord_api.close()
    with pytest.raises(Refusal, match="Can't reach Discord"):
        await inspect("right")
