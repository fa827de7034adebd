import asyncio
from collections import Counter

import pytest

from bot.arena import starting
from bot.arena.reporting import write_report
from bot.arena.starting import MatchRequest
from tests.arena.arenas import open_arena, play, until
from tests.arena.reporting.reading import rows
from tests.model_server import ModelServer, hang, user_text


def sent(server):
    first_tries = (body for body in server.requests if "was not accepted" not in user_text(body))
    return Counter((body["model"], user_text(body)) for body in first_tries)


def rebuilt(out):
    return Counter((each["competitor"], each["user_message"]) for each in rows(out / "decisions.jsonl.gz"))


@pytest.mark.parametrize("game", ["spyfall", "among-us", "bot-among-us"])
async def test_rebuilt_requests_equal_those_that_the_server_received(tmp_path, game):
    async with ModelServer(faults=["No move."] * 9) as server, open_arena(tmp_path, server) as arena:
        house = () if arena.game(game).blind else ("house-hard",)
        await play(arena, game, models=("alpha", "beta", *house), seed=3)
        made = await write_report(arena, tmp_path / "out")
    assert made.boards[0].prompts == {"exact": 1}
    assert rebuilt(tmp_path / "out") == sent(server)
    (prompts,) = rows(tmp_path / "out/prompts.jsonl")
    for body in server.requests:
        assert (prompts["system_message"], prompts["tools"]) == (
            body["messages"][0]["content"],
            body["tools"],
        )
        body["messages"][1]["content"] = "{user_message}"
        assert prompts["requests"][body["model"]] == body
    served = {row["served"]: int(row["calls"]) for row in rows(tmp_path / "out/served.csv")}
    assert served == Counter(body["model"] for body in server.requests)


async def test_a_resumed_game_is_rebuilt_too(tmp_path):
    async with ModelServer() as server:
        server.faults.extend([server.brain] * 3 + [hang])
        async with open_arena(tmp_path, server) as arena:
            live = await starting.start(arena, MatchRequest(game="spyfall", size=4, seed=1))
            running = asyncio.create_task(live.run())
            await until(lambda: not server.faults)
            running.cancel()
            await asyncio.wait([running])
        async with open_arena(tmp_path, server) as arena:
            await (await starting.resume(arena, *await starting.orphans(arena))).run()
            await write_report(arena, tmp_path / "out")
    assert rebuilt(tmp_path / "out").keys() == sent(server).keys()


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ("UPDATE matches SET rules_version = 999", "rules-changed"),
        ("UPDATE seats SET stand_in = 1 WHERE position = 0", "stand-in"),
        (
            "UPDATE events SET event = json_set(event, '$.text', 'Old words') WHERE position = 1",
            "replay-differs",
        ),
        ("UPDATE matches SET watched = 1", "approximate"),
    ],
)
async def test_a_prompt_that_may_differ_is_never_given_as_exact(tmp_path, change, why):
    async with ModelServer() as server, open_arena(tmp_path, server) as arena:
        await play(arena, size=4, seed=1)
        await arena.db.write(lambda tx: tx.execute(change).rowcount)
        await write_report(arena, tmp_path / "out")
    assert [row["prompts"] for row in rows(tmp_path / "out/games.csv")] == [why]
    exact = {each["exact"] for each in rows(tmp_path / "out/decisions.jsonl.gz")}
    assert exact == ({False} if why == "approximate" else set())
