"""Times every route of the HTTP API over loopback, on a copy of a data folder or on a new one.

`python -m benchmarks.big_database FOLDER` makes a large folder. The one given here is left as it is.
"""

import argparse
import asyncio
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

from aiohttp import ClientSession, ClientTimeout

from benchmarks.big_database import FIELD, HOUSE, copy_database, fill
from bot.api.server import listening
from bot.arena.arena import Arena
from bot.arena.floor import Floor
from bot.settings import Settings
from tests.model_server import ModelServer

KEY = "a-key-for-this-benchmark-alone"


async def time_routes(http: ClientSession) -> None:
    async def ask(method: str, path: str, body: object = None, times: int = 1) -> Any:  # noqa: ANN401
        walls, cpu = [], process_time()
        for _ in range(times):
            began = perf_counter()
            async with http.request(method, path, json=body) as reply:
                await reply.read()
            walls.append(1000 * (perf_counter() - began))
        cpu = 1000 * (process_time() - cpu) / times
        print(f"{method:7}{path:62}{walls[0]:9.1f}{median(walls):9.1f}{cpu:9.1f}", flush=True)
        return await reply.json() if reply.content_type == "application/json" else None

    async def played(path: str, **body: object) -> str:
        game = f"/api/games/{(await ask('POST', path, {'model_ids': HOUSE, **body}))['game_id']}"
        await (await http.get(f"{game}/stream")).read()
        return game

    print(f"{'Milliseconds':69}{'first':>9}{'median':>9}{'CPU':>9}")
    game, chat = await played("/api/games/trigger"), await played("/api/games/trigger", game="bot-among-us")
    for seating in ("duel", "least-played"):
        await played("/api/games/matchmake", seating=seating)
    lists = ("limit=20", "limit=100", "status=failed", "game=spyfall", "season=1", f"model_id={FIELD[0]}")
    for path in (
        *("/health", "/openapi.json", "/api/seasons", "/api/models", f"/api/models/{FIELD[0]}"),
        *("/api/leaderboard", "/api/leaderboard?method=fit", "/api/analytics/models"),
        *(f"/api/games?{each}" for each in lists),
        *(game, f"{game}/logs", f"{game}/stream", f"{chat}/analysis"),
    ):
        await ask("GET", path, times=9)
    await ask("POST", f"{chat}/analysis")
    await ask("POST", "/api/models", {"model": "local:alpha", "model_id": "new"})
    await ask("PATCH", "/api/models/new", {"provider": "Lab"})
    await ask("DELETE", "/api/models/new")
    plan = {"num_games": 100, "model_ids": HOUSE, "season": "cup"}
    await ask("POST", "/api/tournaments/quote", plan)
    cup = f"/api/tournaments/{(await ask('POST', '/api/games/trigger-bulk', plan))['tournament_id']}"
    await ask("POST", f"{cup}/cancel")
    await ask("POST", "/api/tournaments/resume")
    await ask("GET", cup, times=9)
    await ask("GET", "/api/tournaments", times=9)
    await ask("POST", "/api/seasons", {"name": "cup"})
    await ask("POST", f"{game}/void")
    await ask("DELETE", chat)
    await ask("POST", "/api/ratings/recalculate")
    await ask("DELETE", "/api/games?confirm=delete-all-games")


async def main(folder: Path) -> None:
    async with ModelServer() as models:
        settings = Settings(data_dir=folder, http_api_key=KEY, provider={"local": {"url": models.url}})
        async with Arena.open(settings) as arena, listening(arena, Floor(arena), 0) as address:
            await fill(arena, 100)
            async with ClientSession(
                address, headers={"X-API-Key": KEY}, timeout=ClientTimeout(None), raise_for_status=True
            ) as http:
                await time_routes(http)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="With none, 100 games.")
    source = parser.parse_args().folder
    with TemporaryDirectory() as scratch:
        copy_database(source, Path(scratch))
        asyncio.run(main(Path(scratch)))
