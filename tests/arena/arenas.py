"""Opens an arena on scratch data, with loopback models if asked."""

import asyncio
from contextlib import asynccontextmanager

from bot.arena import starting
from bot.arena.arena import Arena
from bot.arena.starting import MatchRequest
from bot.settings import Settings
from storage import competitors
from storage.competitors import Competitor, Kind


@asynccontextmanager
async def open_arena(folder, server=None, models=("alpha", "beta"), **settings):
    """With a ModelServer, its provider is `local`, and each model is enrolled under its own name."""
    if server:
        settings["provider"] = {"local": {"url": server.url}}
    async with Arena.open(Settings(_env_file=None, data_dir=folder, **settings)) as arena:
        for name in models if server else ():
            model = Competitor(
                id=name, kind=Kind.MODEL, name=name, spec=server.spec(name).model_dump(mode="json")
            )
            await arena.db.write(lambda tx, model=model: competitors.save(tx, model))
        yield arena


@asynccontextmanager
async def unwritable(arena):
    await arena.db._writer.execute("PRAGMA query_only = ON")
    yield
    await arena.db._writer.execute("PRAGMA query_only = OFF")


async def play(arena, game="spyfall", **request):
    return await (await starting.start(arena, MatchRequest(game=game, **request))).run()


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.002)
