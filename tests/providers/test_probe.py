from dataclasses import replace

import pytest

from bot.providers.client import Providers
from bot.providers.probe import probe
from bot.providers.provider import OutOfCredit
from bot.providers.spec import REASONING_LIMIT, ModelSpec, Price, Style
from games.core import Refusal
from tests.model_server import PRICE, completion, error, random_brain

play = random_brain()
SELF_VOTE = ("vote", {"target": "Red"})
NO_TOOLS_WITH_REASONING = error(
    400, "Function tools with reasoning_effort are not supported.", param="reasoning_effort"
)


def unless(condition, fault):
    return lambda body: fault if condition(body) else play(body)


def forced(body):
    return "tool_choice" in body


def has_tools(body):
    return "tools" in body


def has_system(body):
    return body["messages"][0]["role"] == "system"


def reasons_at_length(body):
    if body["max_tokens"] < 2000:
        return completion(body, "", "length")
    reply = completion(body, play(body))
    reply["choices"][0]["message"]["reasoning_content"] = "Hm."
    return reply


def reads(tokens, answer=None):
    return lambda body: completion(body, answer or play(body)) | {"usage": {"prompt_tokens": tokens}}


REASONER = {"reasons": True, "max_output_tokens": REASONING_LIMIT}
QUIRKS = {
    "none": (play, {}),
    "refuses forced tools": (unless(forced, error(400, "tool_choice: not supported")), {"style": Style.AUTO}),
    "ignores tools": (unless(has_tools, "I vote for Teal."), {"style": Style.JSON}),
    "never sees its tools": (unless(has_tools, ("say", {"text": "Hi"})), {"style": Style.JSON}),
    "loses the rules when given tools": (
        lambda body: reads(75)(body) if has_tools(body) else play(body),
        {"style": Style.JSON},
    ),
    "loses the rules, and plays badly anyway": (
        lambda body: reads(75, SELF_VOTE)(body) if has_tools(body) else SELF_VOTE,
        {"style": Style.JSON},
    ),
    "always reports few tokens": (reads(10), {}),
    "plays badly in every style": (lambda _: SELF_VOTE, {}),
    "has no host with tools": (
        unless(has_tools, error(404, "No endpoints found that support tool use.")),
        {"style": Style.JSON},
    ),
    "takes neither tools nor schemas": (
        unless(lambda body: has_tools(body) or "response_format" in body, error(400)),
        {"style": Style.PROMPTED},
    ),
    "wants the newer token limit": (
        unless(lambda body: "max_tokens" in body, error(400, "Use 'max_completion_tokens' instead.")),
        {"token_parameter": "max_completion_tokens"},
    ),
    "has no system role": (
        unless(has_system, error(500, "System role not supported")),
        {"system_role": False},
    ),
    "takes tools only without reasoning": (
        unless(
            lambda body: has_tools(body) and body.get("reasoning_effort") != "none", NO_TOOLS_WITH_REASONING
        ),
        {"effort": "none"},
    ),
    "always reasons, so takes no tools": (unless(has_tools, NO_TOOLS_WITH_REASONING), {"style": Style.JSON}),
    "reasons unasked": (reasons_at_length, REASONER | {"effort": "low"}),
    "reasons and takes no effort": (
        lambda body: (
            error(400, "Unknown: reasoning_effort") if "reasoning_effort" in body else reasons_at_length(body)
        ),
        REASONER,
    ),
}


@pytest.mark.parametrize("quirk", QUIRKS)
async def test_the_probe_finds_what_works_and_changes_nothing_else(server, providers, meter, quirk):
    server.brain, expected = QUIRKS[quirk]
    spec = await probe(providers, "local:alpha", meter)
    assert spec == server.spec(**expected)
    assert ModelSpec.model_validate_json(spec.model_dump_json()) == spec
    assert len(meter.calls) == server.calls <= 4


async def test_a_chosen_effort_is_kept_by_giving_up_tools(server, providers, meter):
    server.brain = unless(has_tools, NO_TOOLS_WITH_REASONING)
    spec = await probe(providers, "openai:alpha", meter, effort="high")
    assert (spec.style, spec.effort, spec.steady_schema) == (Style.JSON, "high", True)
    assert server.requests[0]["max_completion_tokens"] == REASONING_LIMIT


async def test_claude_gets_cache_markers_unless_they_are_refused(server, providers, meter):
    server.models["anthropic/claude-x:beta"] = PRICE
    spec = await probe(providers, "openrouter:anthropic/claude-x:beta", meter)
    assert (spec.model, spec.price, spec.cache_markers) == ("anthropic/claude-x:beta", PRICE, True)
    server.faults.append(error(400, "Unknown field cache_control"))
    assert not (await probe(providers, "local:anthropic/claude-x:beta", meter)).cache_markers


async def test_the_operators_price_wins_even_at_zero(providers, meter):
    free = Price(input=0, output=0)
    assert (await probe(providers, "local:alpha", meter, price=free)).price == free
    assert (await probe(providers, "local:unpriced", meter)).price is None


@pytest.mark.parametrize(
    ("name", "chosen", "fault", "message"),
    [
        ("alpha", {}, None, "provider:model-id"),
        ("together:alpha", {}, None, "Set up now: local, openai, openrouter.*TOGETHER_API_KEY"),
        ("ollama:alpha", {}, None, "PROVIDER__OLLAMA__URL"),
        ("local:alpah", {}, None, r"no model called alpah. Did you mean alpha\?"),
        ("local:alpha", {}, "Nice weather.", "can't be added: the reply held no readable tool call"),
        ("local:alpha", {"temperature": 0}, error(400, param="temperature"), "doesn't take that temperature"),
        ("local:alpha", {"effort": "none"}, error(400, "Reasoning is mandatory"), "reasoning effort"),
        ("local:alpha", {"effort": "lots"}, None, "effort: input should be"),
        ("local:alpha", {"effort": "low", "max_output_tokens": 1024}, None, "over 1024"),
    ],
)
async def test_refusals_name_the_cause(server, providers, meter, name, chosen, fault, message):
    server.brain = unless(lambda _: fault is not None, fault)
    with pytest.raises(Refusal, match=message):
        await probe(providers, name, meter, **chosen)


async def test_no_credit_ends_the_probe_at_once(server, providers, meter):
    server.faults.append(error(402))
    with pytest.raises(OutOfCredit):
        await probe(providers, "local:alpha", meter)


async def test_an_address_without_v1_is_refused_with_its_fix(server, meter):
    short = replace(server.provider(), url=server.url.removesuffix("/v1"))
    async with Providers({"local": short}) as providers:
        with pytest.raises(Refusal, match=f"PROVIDER__LOCAL__URL={server.url}"):
            await probe(providers, "local:alpha", meter)
