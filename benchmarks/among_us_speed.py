"""Waits, wall time and input of seven-seat Among Us, through the arena and a loopback model.

The model plays as the strongest house players do, with 330-character speeches, after a log-normal delay.
The reference engine's figures are for the same games: its calls, one after another, at the same delays.
"""

import argparse
import asyncio
from collections import Counter
from math import exp
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.among_us_balance import GAME, reference_waits
from benchmarks.targets import hold
from bot.arena import starting
from bot.arena.arena import Arena
from bot.arena.runner import LiveMatch
from bot.arena.starting import MatchRequest
from bot.providers.request import Json, compact
from games.core import Strength, visible
from tests.arena.arenas import open_arena
from tests.model_server import PRICE, ModelServer, legal_moves, user_text

SPEECH, SIGMA = 330, 0.5
REFERENCE_CHARACTERS = 3_180_000


class Table:
    """The model's side of one match."""

    def __init__(self, live: LiveMatch, median: float, talkative: bool) -> None:
        self.live, self.median, self.talkative, self.counts = live, median, talkative, Counter[str]()
        seed = live.record.setup.seed
        self.minds = {s: GAME.house(Strength.HARD, s, Random(f"house:{seed}:{s}")) for s in live.holders}
        self.delays, self.told = Random(f"delays:{seed}"), Counter[str]()
        self.last_request: dict[str, str] = {}
        self.phases: set[str] = set()

    async def answer(self, body: Json) -> tuple[str, Json]:
        seat = user_text(body).rpartition(", decide: ")[0].rpartition("\n")[2]
        await asyncio.sleep(self.median * self.delays.lognormvariate(0, SIGMA))
        self.phases.add(self.live.shown.phase.id)
        self._measure(seat, compact(body["tools"]) + body["messages"][0]["content"] + user_text(body))
        for event in visible(self.live.events(self.told[seat]), seat):
            self.minds[seat].observe(event)
        self.told[seat] = self.live.shown.events
        choice = self.minds[seat].decide(self.live.shown.decisions[seat])
        name, arguments = choice.move.name, choice.move.model_dump(exclude_defaults=True)
        if self.talkative and name == "pass" and "say" in legal_moves(body):
            name, arguments = "say", {"text": "Nothing new."}
        if "text" in arguments:
            arguments["text"] = f"{arguments['text']} ".ljust(SPEECH, "x")[:SPEECH]
        return name, arguments | {"thought": choice.thought}

    def _measure(self, seat: str, request: str) -> None:
        last = self.last_request.get(seat, "")
        repeated = next((n for n, (a, b) in enumerate(zip(last, request, strict=False)) if a != b), len(last))
        self.counts.update(calls=1, characters=len(request), new=len(request) - repeated)
        self.last_request[seat] = request


async def measure(games: int, median: float, talkative: bool) -> Counter[str]:
    tables: dict[str, Table] = {}
    total, room = Counter[str](), asyncio.Semaphore(25)

    async def play(arena: Arena, seed: int) -> None:
        async with room:
            began, model = perf_counter(), f"model-{seed}"
            live = await starting.start(arena, MatchRequest(game=GAME.key, models=(model,), seed=seed))
            table = tables[model] = Table(live, median, talkative)
            record = await live.run()
            assert record.winner, record.reason
            assert not any(seat.defaults for seat in record.seats), record.seats
            total.update(table.counts, waits=len(table.phases), reference=reference_waits(live.events()))
            total["milliseconds"] += round((perf_counter() - began) * 1000)

    models = {f"model-{seed}": PRICE for seed in range(games)}
    with TemporaryDirectory() as folder:
        async with (
            ModelServer(
                lambda body: tables[body["model"]].answer(body), models=models, record=False
            ) as server,
            open_arena(Path(folder), server, models, daily_cap_usd=games) as arena,
        ):
            await arena.providers.connect("local")
            await asyncio.gather(*(play(arena, seed) for seed in range(games)))
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--median", type=float, default=0.5, help="seconds a reply")
    parser.add_argument("--talkative", action="store_true", help="never pass in a meeting")
    args = parser.parse_args()
    total = asyncio.run(measure(args.games, args.median, args.talkative))
    each = {name: count / args.games for name, count in total.items()}
    seconds, reference = each["milliseconds"] / 1000, each["reference"] * args.median * exp(SIGMA**2 / 2)
    print(f"{args.games} games of {each['calls']:.1f} calls")
    waits, theirs, size = each["waits"], each["reference"], each["characters"]
    print(f"Waits: {waits:.1f} against {theirs:.1f}, {theirs / waits:.2f}x fewer")
    print(f"Wall time: {seconds:.1f} s against {reference:.1f} s, {reference / seconds:.2f}x less")
    print(f"Characters a call: {size / each['calls']:,.0f}, {each['new'] / each['calls']:,.0f} new")
    print(f"Characters a game: {size:,.0f}, {REFERENCE_CHARACTERS / size:.2f}x fewer")
    hold(
        {
            "5.5x fewer waits": theirs >= 5.5 * waits,
            "3.5x less wall time": reference >= 3.5 * seconds,
            "10,000 characters a call": size <= 10_000 * each["calls"],
            "1,700 new characters a call": each["new"] <= 1700 * each["calls"],
            "4x less input": 4 * size <= REFERENCE_CHARACTERS,
        }
    )


if __name__ == "__main__":
    main()
