"""CPU a model call with 500 games at once, beside a bare SDK loop, and memory over a long tournament.

Ours is a real `bluffhouse tournament` process, start-up, rules and storage included. The bare loop sends
requests that such a tournament made, through `chat.completions.create`, and commits once a wave.
"""

import argparse
import asyncio
import json
import multiprocessing
import resource
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from multiprocessing.queues import Queue
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import aiosqlite
import openai

from benchmarks.processes import cpu_seconds, megabytes, run, start
from benchmarks.targets import hold
from bot.arena.arena import DATABASE_FILE
from bot.providers.request import Json
from tests.arena.arenas import open_arena, play
from tests.model_server import ModelServer

AT_ONCE, WAVES, CALLS_A_WAVE = 500, 10, 4
MODELS = ("alpha", "beta", "gamma")


def _serve(urls: "Queue[str]", delay: float) -> None:
    async def forever() -> None:
        async with ModelServer(delay=delay, record=False) as server:
            urls.put(server.url)
            await asyncio.Event().wait()

    asyncio.run(forever())


@contextmanager
def model_server(delay: float = 0.2) -> Iterator[str]:
    """In a process of its own, so that its CPU is not counted."""
    urls: Queue[str] = multiprocessing.Queue()
    process = multiprocessing.Process(target=_serve, args=(urls, delay), daemon=True)
    process.start()
    try:
        yield urls.get()
    finally:
        process.kill()


def tournament(url: str, game: str, games: int) -> tuple[float, list[tuple[int, float]]]:
    """Seconds of CPU a call, and the megabytes held as each count of games was reached."""
    with TemporaryDirectory() as name:
        folder, settings, memory = Path(name), {"PROVIDER__LOCAL__URL": url}, []
        for model in MODELS:
            run(folder, "models", "add", f"local:{model}", settings=settings)
        plan = "--games", games, "--concurrency", AT_ONCE, "--budget", 10 * games, "--json"
        with (
            start(folder, "tournament", game, *plan, settings=settings) as process,
            closing(sqlite3.connect(folder / "data" / DATABASE_FILE)) as db,
        ):
            while held := megabytes(process.pid):
                memory.append((db.execute("SELECT count(result_order) FROM matches").fetchone()[0], held))
                time.sleep(0.5)
            completed, spent = json.load(process.stdout)["completed"], cpu_seconds(process)
            assert completed == games, f"Only {completed} of {games} games were completed."
            calls = db.execute("SELECT count(*) FROM calls").fetchone()[0]
    print(f"{games:,} games of {game}, {calls:,} calls: {1000 * spent / calls:.2f} ms of CPU a call")
    return spent / calls, memory


async def real_requests(game: str) -> list[Json]:
    with TemporaryDirectory() as folder:
        async with ModelServer() as server, open_arena(Path(folder), server, MODELS) as arena:
            for seed in range(5):
                await play(arena, game, models=MODELS, seed=seed)
            return server.requests


async def bare_loop(url: str, requests: list[Json]) -> float:
    async def game(number: int) -> None:
        for wave in range(WAVES):
            first = (number * WAVES + wave) * CALLS_A_WAVE
            bodies = (requests[n % len(requests)] for n in range(first, first + CALLS_A_WAVE))
            replies = await asyncio.gather(*(client.chat.completions.create(**body) for body in bodies))
            moves = [(number, reply.choices[0].message.tool_calls[0].function.arguments) for reply in replies]
            async with db.executemany("INSERT INTO moves VALUES (?, ?)", moves):
                await db.commit()

    with TemporaryDirectory() as folder:
        async with (
            openai.AsyncOpenAI(
                base_url=url, api_key="none", http_client=openai.DefaultAioHttpClient()
            ) as client,
            aiosqlite.connect(Path(folder, "bare.db")) as db,
        ):
            await db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE moves (game, move)"
            )
            began = time.process_time()
            await asyncio.gather(*map(game, range(AT_ONCE)))
            return (time.process_time() - began) / (AT_ONCE * WAVES * CALLS_A_WAVE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--long", type=int, default=5000, help="games of Spyfall for the memory figures")
    games = parser.parse_args().long
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # For the model server.
    with model_server() as url:
        ours, memory = tournament(url, "among-us", AT_ONCE)
        bare = asyncio.run(bare_loop(url, asyncio.run(real_requests("among-us"))))
        print(f"Bare SDK loop: {1000 * bare:.2f} ms a call. Ours takes {ours / bare:.2f} of it (target 1)")
        print(f"Most memory with {AT_ONCE} games of among-us: {max(held for _, held in memory):.0f} MB")
        _, memory = tournament(url, "spyfall", games)
    fifths = [mean(held for done, held in memory if 5 * done // games == n) for n in range(5)]
    print("Mean MB in each fifth of them:", *(f"{fifth:.0f}" for fifth in fifths))
    # The first fifth includes start-up.
    hold({"no more CPU than the bare loop": ours <= bare, "flat memory": max(fifths[2:]) <= 1.05 * fifths[1]})


if __name__ == "__main__":
    main()
