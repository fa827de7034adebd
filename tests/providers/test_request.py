from dataclasses import replace

from bot.providers.provider import Provider
from bot.providers.request import Request, Tool, tool_body
from bot.providers.spec import ModelSpec, Price, Style

TOOLS = (Tool("say", "Speak.", {"text": {"type": "string"}, "to": {"type": "string"}}, ("text",)),)
REQUEST = Request("Rules.", ("a\n", "b\n", "c\n"), "Well?", TOOLS, (Tool("skip", "", {}),), "match:Red")


def body(provider="local", request=REQUEST, **spec):
    return tool_body(Provider(provider, ""), ModelSpec(provider=provider, model="m", **spec), request)


def calls(body):
    return body["response_format"]["json_schema"]["schema"]["properties"]["call"]["anyOf"]


def test_a_plain_request_holds_only_what_every_server_takes():
    assert body().keys() == {"model", "messages", "max_tokens", "tools", "tool_choice"}
    assert "tool_choice" not in body(style=Style.AUTO)
    assert body()["messages"] == [
        {"role": "system", "content": "Rules."},
        {"role": "user", "content": "a\nb\nc\nWell?"},
    ]


def test_without_a_system_role_the_rules_open_the_one_user_message():
    assert body(system_role=False)["messages"] == [{"role": "user", "content": "Rules.\n\na\nb\nc\nWell?"}]


def test_openrouter_gets_a_session_required_parameters_and_its_own_reasoning_field():
    sent = body("openrouter", effort="low")
    assert (sent["session_id"], sent["provider"]) == ("match:Red", {"require_parameters": True})
    assert sent["reasoning"] == {"effort": "low", "exclude": True}
    assert body("openai", effort="low")["reasoning_effort"] == "low"


def test_the_last_two_parts_of_the_history_are_marked_and_the_question_is_not():
    def marks(request):
        return [
            "cache_control" in part
            for part in body(request=request, cache_markers=True)["messages"][1]["content"]
        ]

    assert marks(REQUEST) == [False, True, True, False]
    assert marks(replace(REQUEST, history=("a\n",))) == [True, False]


def test_the_json_schema_narrows_only_where_that_costs_no_cache():
    assert [call["properties"]["name"]["enum"] for call in calls(body(style=Style.JSON))] == [["skip"]]
    [say] = calls(body(style=Style.JSON, steady_schema=True))
    arguments = say["properties"]["arguments"]
    assert (arguments["required"], arguments["additionalProperties"]) == (["text", "to"], False)
    assert {"type": "null"} in arguments["properties"]["to"]["anyOf"]


def test_an_estimate_is_in_dollars_or_with_no_price_in_tokens():
    spec = ModelSpec(provider="local", model="m")
    assert spec.estimate(10, 3500).tokens == 10 * (1000 + 120)
    priced = spec.model_copy(update={"price": Price(input=1, output=10)}).estimate(10, 3500)
    assert (priced.usd, priced.tokens) == (0.022, 0)
