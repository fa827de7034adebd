"""The real API on a loopback port, with a client that holds each answer to the OpenAPI document."""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import ClientSession
from jsonschema import Draft202012Validator

from bot.api import openapi
from bot.api.server import ROUTES, listening
from bot.arena import starting
from bot.arena.arena import Arena
from bot.arena.floor import Floor
from bot.arena.starting import MatchRequest
from tests.arena.arenas import open_arena

KEY = "a-key-for-these-tests-alone"
KEYED = {"X-API-Key": KEY}
HOUSE = ["house-easy", "house-hard"]
QUICK = {"game": "spyfall", "model_ids": HOUSE}
DOCUMENT = openapi.document(ROUTES)


@dataclass
class Api:
    arena: Arena
    http: ClientSession

    async def ask(self, method, path, body=None, *, expect=200, headers=KEYED, **more):
        async with self.http.request(method, path, json=body, headers=headers, **more) as reply:
            text = await reply.text()
        assert reply.status == expect, text
        if expect == 204:
            return text
        assert reply.content_type == "application/json"
        Draft202012Validator(DOCUMENT | _schema(method, path, expect)).validate(json.loads(text))
        return json.loads(text)["detail"] if expect >= 400 else json.loads(text)

    async def public(self, path, expect=200):
        return await self.ask("GET", path, expect=expect, headers={})

    async def wait_for(self, path, status):
        async with asyncio.timeout(20):
            while (found := await self.ask("GET", path))["status"] != status:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        return found

    async def play(self, **body):
        started = await self.ask("POST", "/api/games/trigger", QUICK | body)
        return await self.wait_for(f"/api/games/{started['game_id']}", "completed")

    async def dealt(self, game="spyfall", **request):
        """A running match that stands still until the test runs it."""
        return await starting.start(self.arena, MatchRequest(game=game, models=HOUSE, **request))


def _schema(method, path, status):
    if status >= 400:
        return {"$ref": "#/components/schemas/Problem"}
    operation = next(
        operations[method.lower()]
        for template, operations in sorted(DOCUMENT["paths"].items(), key=lambda item: -len(item[0]))
        if method.lower() in operations and re.fullmatch(template.replace("{id}", ".+"), path.split("?")[0])
    )
    return operation["responses"][str(status)]["content"]["application/json"]["schema"]


@asynccontextmanager
async def served(folder, models=None, **settings):
    async with open_arena(folder, models, **{"http_api_key": KEY, **settings}) as arena:
        floor = Floor(arena)
        async with (
            in_background(floor.run()),
            listening(arena, floor, 0) as address,
            ClientSession(address) as http,
        ):
            yield Api(arena, http)


@asynccontextmanager
async def in_background(work):
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
