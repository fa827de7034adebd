"""The size of each game's prompts, and the CPU that one call costs: python -m benchmarks.model_calls"""

import asyncio
import multiprocessing
import time
from collections.abc import Iterator
from multiprocessing.queues import Queue
from statistics import mean

import assets
from bot.players.model import ModelPlayer
from bot.players.prompt import system_message, tools, user_message
from bot.providers.client import Providers
from bot.providers.provider import Provider
from bot.providers.request import Request, compact, tool_body
from bot.providers.spec import ModelSpec
from games.core import Choice, Game, Setup, visible
from games.registry import load_games
from tests.games.selfplay import house_scripts, play_steps
from tests.model_server import PRICE, ModelServer, OpenMeter

MATCHES, IN_FLIGHT, ROUNDS = 20, 500, 4
SPEC = ModelSpec(provider="local", model="alpha", price=PRICE)


def prompt_sizes(game: Game, seed: int) -> Iterator[int]:
    """The characters that a model would be sent for each decision of a match between house players."""
    match = game.start(Setup(seed=seed))
    steps, system, offered = play_steps(match, house_scripts(game, match)), system_message(game), tools(game)
    while match.outcome is None:
        for decision in match.due()[:1]:
            request = Request(
                system, (), user_message(visible(match.events, decision.seat), decision), offered
            )
            body = tool_body(Provider("local", ""), SPEC, request)
            yield len(compact([body["messages"], body["tools"]]))
        next(steps)


def serve(urls: "Queue[str]") -> None:
    async def forever() -> None:
        async with ModelServer(delay=0.2, record=False) as server:
            urls.put(server.url)
            await asyncio.Event().wait()

    asyncio.run(forever())


async def cpu_a_call(game: Game, url: str) -> float:
    match = game.start(Setup(seed=0))
    decision = match.due()[0]
    async with Providers({"local": Provider("local", url)}) as providers:
        player = ModelPlayer(game, SPEC, providers, OpenMeter(), "benchmark")
        await player.start()
        player.observe(visible(match.events, decision.seat))
        began = time.process_time()
        for _ in range(ROUNDS):
            answers = await asyncio.gather(*(player.decide(decision, 60) for _ in range(IN_FLIGHT)))
            assert all(isinstance(answer, Choice) for answer in answers)
        return (time.process_time() - began) / (ROUNDS * IN_FLIGHT)


def main() -> None:
    games = load_games(assets.read_text)
    for game in games.values():
        sizes = [size for seed in range(MATCHES) for size in prompt_sizes(game, seed)]
        print(f"{game.title}: {mean(sizes):,.0f} characters a call on average, {max(sizes):,} at most")
    urls: Queue[str] = multiprocessing.Queue()
    multiprocessing.Process(target=serve, args=(urls,), daemon=True).start()
    seconds = asyncio.run(cpu_a_call(games["among-us"], urls.get()))
    print(f"{seconds * 1000:.2f} ms of CPU a call, with {IN_FLIGHT} in flight")


if __name__ == "__main__":
    main()
