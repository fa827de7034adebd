import json

import pytest
from hypothesis import strategies as st

from bot.providers.reply import Completion, ToolCall, without_reasoning
from bot.providers.spec import ModelSpec, Price
from bot.providers.trouble import Failure, Trouble
from tests.fuzzing import fuzz, shaped

SPEC = ModelSpec(provider="local", model="m", price=Price(input=1, output=2, cached=0.1))
WRITTEN = '{"call": {"name": "say", "arguments": {"text": "Hi"}}}'


def called(arguments='{"text": "Hi"}', name="say"):
    return {"function": {"name": name, "arguments": arguments}}


def read(finish_reason="stop", **message):
    reply = {"choices": [{"message": message, "finish_reason": finish_reason}]}
    return Completion.model_validate(reply).tool_call()


@pytest.mark.parametrize(
    "message",
    [
        {"content": None, "tool_calls": [called()]},
        {"content": "", "tool_calls": [called({"text": "Hi"})]},
        {"content": "Let me see.", "tool_calls": [called(), called()], "reasoning": "SECRET"},
        {"tool_calls": [called('{"text": "Hi <think>SECRET"}')], "reasoning_content": "SECRET"},
        {"content": WRITTEN, "tool_calls": []},
        {"content": f"```json\n{WRITTEN}\n```"},
        {"content": f'<think>{{"name": "vote"}}</think>{WRITTEN}'},
        {"content": '<tool_call>{"name": "say", "parameters": {"text": "Hi\n"}}</tool_call>'},
        {"content": [{"type": "thinking", "text": "{SECRET}"}, {"type": "text", "text": WRITTEN}]},
    ],
)
def test_a_call_is_read_however_it_is_wrapped(message):
    call = read(**message)
    assert (call.name, call.arguments) == ("say", {"text": "Hi"})


@pytest.mark.parametrize(
    ("message", "trouble"),
    [
        ({"content": "I won't vote Red."}, Trouble.NO_CALL),
        ({"content": None}, Trouble.NO_CALL),
        ({"content": f"<think>Perhaps {WRITTEN}"}, Trouble.NO_CALL),
        ({"content": f"{WRITTEN} or {WRITTEN}"}, Trouble.NO_CALL),
        ({"tool_calls": [called('{"text": "H')]}, Trouble.NO_CALL),
        ({"tool_calls": [called("[" * 100_000)]}, Trouble.NO_CALL),
        ({"tool_calls": [called(), called("{}", "skip")]}, Trouble.SEVERAL),
        ({"tool_calls": [called()], "finish_reason": "length"}, Trouble.CUT_OFF),
        ({"content": WRITTEN[:30], "finish_reason": "length"}, Trouble.CUT_OFF),
    ],
)
def test_no_move_is_guessed(message, trouble):
    assert read(**message) == Failure(trouble)


@pytest.mark.parametrize(
    "text",
    [
        "<think>SECRET</think>Hi",
        "Hi<THINKING>SECRET",
        "SECRET</think>Hi",
        "<think>a<think>b</think>SECRET</think>Hi",
        "Hi <th\u200bink>SECRET",
        "Hi <think I am the spy, SECRET",
        "[THINK]SECRET[/THINK]Hi",
        "<|channel|>analysis<|message|>SECRET<|end|><|channel|>final<|message|>Hi",
    ],
)
def test_reasoning_inside_an_argument_is_dropped(text):
    assert read(tool_calls=[called({"text": text})]).arguments == {"text": "Hi"}


def test_ordinary_words_are_left_alone():
    text = "I think 2 < 3, and [thought] so > all day <3"
    assert without_reasoning(text) == text


@pytest.mark.parametrize(
    ("reply", "tokens", "usd"),
    [
        ({"usage": {"cost": 0.5}}, (1000, 0, 10), 0.5),
        (
            {"usage": {"cost": 0.1, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}}},
            (1000, 0, 10),
            2.1,
        ),
        ({"usage": {"cost": -1, "prompt_tokens_details": None}}, (1000, 0, 10), 1020e-6),
        ({"usage": {}, "timings": {"cache_n": 900}}, (1000, 900, 10), 210e-6),
        ({"usage": {"prompt_tokens_details": {"cache_write_tokens": 400}}}, (1000, 0, 10), 1120e-6),
        ({"usage": {"total_tokens": 1500}}, (1000, 0, 500), 2000e-6),
        ({"usage": {"prompt_tokens": 0}}, (200, 0, 120), SPEC.most(700).usd),
        ({"usage": {"completion_tokens": None}}, (1000, 0, 1024), 3048e-6),
    ],
)
def test_the_bill_is_the_providers_or_else_worked_out(reply, tokens, usd):
    usage = {"prompt_tokens": 1000, "completion_tokens": 10} | reply["usage"]
    call = Completion.model_validate(reply | {"usage": usage}).bill(SPEC, request_bytes=700)
    assert (call.input_tokens, call.cached_tokens, call.output_tokens) == tokens
    assert call.usd == pytest.approx(usd)


function = shaped(name=st.just("say"), arguments=shaped(text=st.text()).map(json.dumps))
message = shaped(content=function.map(json.dumps), tool_calls=st.lists(shaped(function=function), max_size=2))
replies = shaped(
    model=st.text(),
    choices=st.lists(shaped(message=message, finish_reason=st.just("stop")), min_size=1, max_size=1),
    usage=shaped(prompt_tokens=st.integers(), completion_tokens=st.integers(), cost=st.floats()),
)


@fuzz(replies)
def test_any_reply_gives_a_call_or_a_failure_and_a_sane_bill(reply):
    completion = Completion.model_validate_json(json.dumps(reply))
    assert isinstance(completion.failure() or completion.tool_call(), ToolCall | Failure)
    assert 0 <= completion.bill(SPEC, 100).usd < float("inf")


pieces = st.lists(st.sampled_from(["<think>", "</think>", "<", "think", ">", "</", "\n", '"', "a "])).map(
    "".join
)


@fuzz(pieces, pieces)
def test_nothing_after_an_open_tag_is_spoken(before, after):
    spoken = read(tool_calls=[called(json.dumps({"text": f"{before}<think>SECRET{after}"}))]).arguments[
        "text"
    ]
    assert "SECRET" not in spoken
    assert "<think>" not in spoken
