import pytest

from assets.agents.seat_host.budget import Budget, llm_tokens
from bot.players.agents.allowance import Allowance
from bot.players.agents.line import Embed, Prompt
from tests.arena.arenas import open_arena
from tests.model_server import ModelServer, OpenMeter, error


def prompting(tokens, most=None):
    """Code that sends a prompt of that many tokens, and gives the reply and the tokens left."""
    return (
        f"reply = await self.nlp.prompt_llm([(LLMRole.USER, ' a' * {tokens - 1})], {most})\n"
        "return reply, self.nlp.get_remaining_tokens()"
    )


def embedding(texts):
    return (
        f"got = await self.nlp.get_embeddings({texts})\n"
        "rows = got if isinstance(got, list) else [got]\n"
        "return [[len(row), row[0], row[-1]] for row in rows], self.nlp.get_remaining_tokens()"
    )


@pytest.fixture
async def server():
    async with ModelServer(lambda body: "one two three four five") as server:
        yield server


@pytest.fixture
async def arena(tmp_path, server):
    chosen = {"agent_model": "local:alpha", "agent_embedder": "local:beta"}
    async with open_arena(tmp_path / "data", server, models=(), **chosen) as arena:
        yield arena


async def test_the_prompt_is_charged_first_and_the_reply_is_capped_at_what_is_left(arena, server, puppet):
    run = await puppet(arena)

    assert await run(prompting(100), 1) == ["one two three four five", 894]
    assert await run(prompting(100, most=2), 1) == ["one two", 791]
    assert await run(prompting(997), 2) == ["one two three <out of tokens>", -1]
    assert await run(prompting(1), 2) == ["<out of tokens>", -2]
    assert await run(prompting(1000), 3) == ["<out of tokens>", 0]
    assert await run(prompting(999), 4) == ["one <out of tokens>", -1]
    assert await run(prompting(10, most=0), 5) == ["", 989]
    assert (await run(prompting(1_000_000), 6))[0] == "<out of tokens>"
    assert await run("return self.nlp.get_remaining_tokens()", 7) == 1000
    assert [body["max_tokens"] for body in server.requests] == [900, 2, 3, 1]


async def test_embeddings_cost_a_tenth_rounded_up_and_are_zeros_once_overdrawn(arena, server, puppet):
    meter = OpenMeter()
    run = await puppet(arena, meter=meter)

    assert await run(embedding("' a' * 8")) == [[[768, 16, 16]], 999]
    assert await run(embedding("' a' * 9")) == [[[768, 18, 18]], 997]
    assert await run(embedding("['a', 'bc']")) == [[[768, 1, 1], [768, 2, 2]], 996]
    assert await run(embedding("[]")) == [[], 996]
    assert await run(embedding("' a' * 9958")) == [[[768, 19916, 19916]], 0]
    assert await run(embedding("['a', 'b']")) == [[[768, 0, 0]] * 2, -1]
    assert len(server.embedded) == 4
    assert [call.usd for call in meter.calls] == pytest.approx([1e-5, 1e-5, 2e-5, 1e-5])


async def test_any_embedders_vectors_are_768_wide(arena, server, puppet):
    run = await puppet(arena)
    server.width = 384
    assert (await run(embedding("'a'")))[0] == [[768, 1, 0]]
    server.width = 3072
    assert (await run(embedding("'a'")))[0] == [[768, 2, 2]]


async def test_the_arena_keeps_its_own_count_whatever_the_process_claims(arena, server):
    allowance = Allowance(arena.language, OpenMeter())
    greedy = Prompt(kind="prompt", messages=[("user", " a" * 599)], room=10**6, temperature=0)

    assert await allowance.serve(1, greedy) == "one two three four five"
    assert await allowance.serve(1, greedy) is None
    assert await allowance.serve(1, Embed(kind="embed", texts=["a"])) is None
    assert [body["max_tokens"] for body in server.requests] == [400]


async def test_a_rejected_prompt_is_no_outage_and_a_rejected_temperature_is_dropped(arena, server):
    allowance = Allowance(arena.language, OpenMeter())
    prompt = Prompt(kind="prompt", messages=[("user", "Hi")], room=9, temperature=2)
    server.faults += [error(400), error(400, "temperature must be at most 1")]

    assert await allowance.serve(1, prompt) == ""
    assert allowance.outages == 0
    assert await allowance.serve(1, prompt) == "one two three four five"
    assert "temperature" not in server.requests[-1]


@pytest.mark.parametrize("text", ["x" * 9000, " " * 9000, "字" * 9000, "!" * 9000, "7" * 9000])
def test_no_run_of_characters_is_free(text):
    assert llm_tokens([text]) > 1000
    assert len(Budget().charge_reply(text, 10)) <= 90
