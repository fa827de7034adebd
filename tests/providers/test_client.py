import asyncio
import logging
import subprocess
import sys
import traceback
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from time import monotonic

import pytest
from aiohttp import web
from pydantic import SecretStr

from bot.providers.client import Providers
from bot.providers.meter import CapReached, Charge
from bot.providers.provider import NoSuchModel, OutOfCredit, ProviderDown
from bot.providers.reply import ToolCall
from bot.providers.request import Request, Tool
from bot.providers.spec import Price
from bot.providers.trouble import Failure, Trouble
from games.core import Refusal
from tests.model_server import ModelServer, Stream, completion, error, hang

REQUEST = Request(
    system="Rules.",
    history=("It began.\n",),
    question='Vote.\nLegal moves: {"vote": {"target": ["Red"]}}',
    tools=(Tool("vote", "Vote.", {"target": {"type": "string"}}, ("target",)),),
)
VOTE = ToolCall("vote", {"target": "Red"})
IN_FLIGHT = {"limit_source": "openrouter_in_flight_budget"}
HALF_AN_ANSWER = {"message": {"content": '{"name": "vote"}'}, "finish_reason": "error"}


@pytest.fixture
def ask(server, providers, meter):
    return lambda seconds=5, **spec: providers.complete(server.spec(**spec), REQUEST, meter, seconds)


def typed(kind):
    return {"error": {"message": "No.", "metadata": {"error_type": kind}}}


async def test_a_call_is_held_for_more_than_it_can_cost_and_settled_at_its_price(ask, server, meter):
    usage = {"prompt_tokens": 300, "completion_tokens": 1024, "prompt_tokens_details": {"cached_tokens": 100}}
    server.brain = lambda body: completion(body, ("vote", {"target": "Red"})) | {"usage": usage}
    assert await ask() == VOTE
    [call] = meter.calls
    assert (call.served, call.input_tokens, call.cached_tokens, call.error) == ("alpha", 300, 100, None)
    assert call.usd == pytest.approx((200 * 1 + 100 * 0.1 + 1024 * 2) / 1e6)
    assert meter.holds[0].usd > call.usd
    assert not meter.open


async def test_an_unknown_price_is_held_in_tokens_and_a_zero_price_holds_nothing(ask, meter):
    await ask(model="unpriced")
    await ask(price=Price(input=0, output=0))
    assert meter.holds[0].usd == 0
    assert meter.holds[0].tokens > 1024
    assert meter.holds[1] == Charge()
    assert [call.usd for call in meter.calls] == [None, 0]


async def test_nothing_is_sent_past_a_cap(ask, server, meter):
    async def refuse(_):
        raise CapReached("No room.")

    meter.hold = refuse
    with pytest.raises(CapReached):
        await ask()
    assert (server.calls, meter.calls) == (0, [])


@pytest.mark.parametrize(
    ("fault", "billed"),
    [
        *((error(status), False) for status in (408, 409, 429, 500, 502, 503)),
        (error(402, retry_after=0, metadata=IN_FLIGHT), False),
        ({"error": {"code": 502, "message": "Upstream."}}, False),
        (typed("provider_overloaded"), False),
        (web.Response(text="<html>Bad gateway</html>", content_type="text/html"), False),
        ({"choices": []}, True),
        ({"choices": [HALF_AN_ANSWER | {"error": {"code": 502}}]}, True),
        ({"choices": [HALF_AN_ANSWER]}, True),
        (web.Response(text='{"choices": [{"mess', content_type="application/json"), True),
        (Stream([b'{"choices": ['], broken=True), True),
    ],
)
async def test_a_passing_failure_is_retried_and_each_attempt_is_metered(ask, server, meter, fault, billed):
    server.faults.append(fault)
    assert await ask() == VOTE
    assert [bool(call.error) for call in meter.calls] == [True, False]
    assert (meter.calls[0].usd > 0) == billed
    assert not meter.open


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (error(401), ProviderDown),
        (error(400, "API key not valid."), ProviderDown),
        (typed("authentication"), ProviderDown),
        (error(402), OutOfCredit),
        (error(402, metadata=IN_FLIGHT), OutOfCredit),
        (error(429, code="insufficient_quota"), OutOfCredit),
        (error(429, "Rate limit exceeded: free-models-per-day"), OutOfCredit),
        (error(403, "Key limit exceeded"), OutOfCredit),
        (typed("payment_required"), OutOfCredit),
        (error(400, "x/y is not a valid model ID"), NoSuchModel),
        (error(404, "No endpoints found matching your data policy"), NoSuchModel),
        (error(404, availability={"code": "deprecated"}), NoSuchModel),
    ],
)
async def test_a_lasting_failure_is_raised_at_once(ask, server, meter, fault, raised):
    server.brain = lambda _: fault
    with pytest.raises(ProviderDown) as caught:
        await ask()
    assert (caught.type, server.calls, meter.open) == (raised, 1, [])


@pytest.mark.parametrize(
    ("fault", "trouble"),
    [
        (error(403, metadata={"flagged_input": "Insufficient credit! Invalid API key!"}), Trouble.MODERATED),
        (error(400, code="tool_use_failed", failed_generation="My credit balance"), Trouble.NO_CALL),
        (error(400, "the request exceeds the available context size"), Trouble.TOO_LONG),
        (typed("max_tokens_exceeded"), Trouble.CUT_OFF),
        (error(422), Trouble.REJECTED),
    ],
)
async def test_a_refusal_of_one_request_is_neither_retried_nor_fatal(ask, server, fault, trouble):
    server.brain = lambda _: fault
    assert (await ask(), server.calls) == (Failure(trouble), 1)


async def test_no_key_or_provider_text_reaches_an_error_a_log_or_the_record(server, meter, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    wrong = replace(server.provider(), key=SecretStr("sk-wrong"))
    async with Providers({"local": wrong}) as providers:
        with pytest.raises(ProviderDown, match="PROVIDER__LOCAL__KEY") as caught:
            await providers.complete(server.spec(), REQUEST, meter, 5)
    shown = "".join(traceback.format_exception(caught.value)) + caplog.text + repr((meter.calls, wrong))
    assert "sk-wrong" not in shown
    assert "Incorrect" not in shown


async def test_failures_until_the_deadline_are_the_providers(ask, server):
    server.brain = lambda _: error(503)
    assert await ask(0.3) == Failure(Trouble.BROKEN)
    assert server.calls > 2


async def test_a_server_that_has_gone_is_unreachable(meter):
    async with ModelServer() as gone:
        pass
    async with Providers({"local": gone.provider()}) as providers:
        assert await providers.complete(gone.spec(), REQUEST, meter, 0.1) == Failure(Trouble.UNREACHABLE)
        with pytest.raises(Refusal, match=f"doesn't answer at {gone.url}"):
            await providers.check("local")


@pytest.mark.parametrize("fault", [hang, Stream([b" "] * 1000, gap=0.02)])
async def test_the_deadline_ends_a_silent_or_dripping_reply_and_charges_for_it(ask, server, meter, fault):
    server.faults.append(fault)
    assert await ask(0.2) == Failure(Trouble.SLOW)
    assert 0 < meter.calls[0].usd == meter.holds[0].usd


async def test_a_model_is_not_called_slow_when_failures_took_most_of_its_time(ask, server):
    server.faults.extend([error(429, retry_after=0.3), hang])
    assert (await ask(0.5)).trouble is Trouble.BUSY


async def test_a_cancelled_call_is_charged_all_that_was_held(ask, server, meter):
    call = asyncio.create_task(ask())
    server.faults.append(lambda body: call.cancel() and hang(body))
    await asyncio.wait([call])
    assert (meter.calls[0].error, meter.open) == ("cancelled", [])
    assert meter.calls[0].usd == meter.holds[0].usd > 0


@pytest.mark.parametrize(
    "wait",
    [300, format_datetime(datetime.now(UTC) + timedelta(days=1), usegmt=True)],
    ids=["seconds", "date"],
)
async def test_retry_after_holds_back_every_call_to_that_model_alone(ask, server, wait):
    server.faults.append(error(429, retry_after=wait))
    assert (await ask(0.2)).trouble is Trouble.BUSY
    assert (await ask(0.05)).trouble is Trouble.BUSY
    assert server.calls == 1
    assert await ask(model="beta") == VOTE


@pytest.mark.parametrize("wait", ["soon", "nan", "-5", "0.05"])
async def test_a_short_or_senseless_retry_after_ends(ask, server, wait):
    server.faults.append(error(503, retry_after=wait))
    assert await ask() == VOTE


async def test_calls_are_spaced_by_the_tightest_rate(ask, providers):
    await providers.connect("local")
    with providers.rate_limited("local", 1200), providers.rate_limited("local", 1_000_000):
        began = monotonic()
        assert await asyncio.gather(*(ask() for _ in range(5))) == [VOTE] * 5
        assert monotonic() - began >= 4 * 0.05


async def test_a_passing_rate_limit_is_lifted(ask, providers):
    with providers.rate_limited("local", 0.001):
        assert await ask() == VOTE
    assert await ask() == VOTE


async def test_waiting_under_the_providers_rpm_costs_nothing_and_is_not_the_models_fault(server, meter):
    async with Providers({"local": server.provider(rpm=1)}) as providers:
        assert await providers.complete(server.spec(), REQUEST, meter, 5) == VOTE
        assert await providers.complete(server.spec(), REQUEST, meter, 0.05) == Failure(Trouble.BUSY)
    assert len(meter.holds) == 1


async def test_the_sdks_own_environment_reaches_no_provider(meter, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "leak")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Private: leak\nAuthorization: Bearer leak")
    async with ModelServer() as keyless, ModelServer() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        async with Providers({"local": keyless.provider()}) as providers:
            assert await providers.complete(keyless.spec(), REQUEST, meter, 5) == VOTE
    assert "leak" not in str(keyless.headers)
    assert other.calls == 0


async def test_chat_gives_metered_text_without_reasoning(server, providers, meter):
    server.faults.extend(["<think>Hm.</think>\nOne.\nTwo.", error(422)])
    asked = (server.spec(), [{"role": "user", "content": "Count."}], 50, 0.5, meter, 5)
    assert await providers.chat(*asked) == "One.\nTwo."
    assert (server.requests[0]["max_tokens"], server.requests[0]["temperature"]) == (50, 0.5)
    with pytest.raises(Refusal, match="rejected"):
        await providers.chat(*asked)
    assert len(meter.calls) == 2


async def test_the_catalogue_is_fetched_once(server, providers):
    listings = await providers.catalogue("local")
    assert {each.id: each.price for each in listings} == server.models
    server.models.clear()
    assert await providers.catalogue("local") == listings


@pytest.mark.parametrize("ending", ["", "/v1/chat/completions"])
async def test_check_names_a_wrong_address_and_its_fix(server, ending):
    wrong = replace(server.provider(), url=server.url.removesuffix("/v1") + ending)
    async with Providers({"local": wrong}) as providers:
        with pytest.raises(Refusal, match=f"Try PROVIDER__LOCAL__URL={server.url} "):
            await providers.check("local")


async def test_check_names_no_credit_and_a_wrong_key(server, providers):
    await providers.check("openrouter")
    server.credit = 0
    with pytest.raises(OutOfCredit):
        await providers.check("openrouter")
    server.key = "sk-other"
    with pytest.raises(ProviderDown, match="OPENAI_API_KEY"):
        await providers.check("openai")


def test_a_game_with_no_model_never_loads_the_sdk():
    code = (
        "import sys, bot.settings, bot.players.model, bot.providers.probe as p; p.Providers({}); "
        "print({'openai', 'aiohttp'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
