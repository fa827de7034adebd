"""A request for one tool call, and its body in each model's style."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from assets import read_text
from bot.providers.provider import Provider
from bot.providers.spec import ModelSpec, Style

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    properties: Mapping[str, Json]
    """Each argument's JSON schema."""
    required: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Request:
    system: str
    history: tuple[str, ...]
    """The start of the user message, in parts that later requests repeat unchanged."""
    question: str
    """The rest of the user message."""
    tools: tuple[Tool, ...]
    allowed: tuple[Tool, ...] = ()
    """The tools narrowed to what is valid now, for servers that can enforce it at no cost to their cache."""
    session: str | None = None
    """Shared by requests that repeat one history."""


def tool_body(provider: Provider, spec: ModelSpec, request: Request) -> Json:
    system = request.system
    asking: Json = {}
    if spec.style.uses_tools:
        asking["tools"] = [{"type": "function", "function": _function(tool)} for tool in request.tools]
        # Auto is the default, and some servers refuse the parameter itself.
        if spec.style is Style.REQUIRED:
            asking["tool_choice"] = "required"
    else:
        listed = "\n".join(compact(_function(tool)) for tool in request.tools)
        system = f"{system}\n\n{_JSON_STYLE}{listed}"
    if spec.style is Style.JSON:
        tools = request.tools if spec.steady_schema else request.allowed or request.tools
        schema = {"name": "reply", "strict": True, "schema": _reply_schema(tools)}
        asking["response_format"] = {"type": "json_schema", "json_schema": schema}
    if provider.is_a("openrouter"):
        # Otherwise OpenRouter may pick a host that silently drops the tools.
        asking["provider"] = {"require_parameters": True}
        if request.session:
            asking["session_id"] = request.session
    return chat_body(provider, spec, _messages(spec, system, request)) | asking


def chat_body(provider: Provider, spec: ModelSpec, messages: Sequence[Mapping[str, object]]) -> Json:
    body: Json = {"model": spec.model, "messages": messages, spec.token_parameter: spec.max_output_tokens}
    if spec.temperature is not None:
        body["temperature"] = spec.temperature
    if spec.effort and provider.is_a("openrouter"):
        body["reasoning"] = {"effort": spec.effort, "exclude": True}
    elif spec.effort:
        body["reasoning_effort"] = spec.effort
    return body


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


_JSON_STYLE = read_text("prompts/json_style.txt")


def _messages(spec: ModelSpec, system: str, request: Request) -> list[Json]:
    history = request.history if spec.system_role else (f"{system}\n\n", *request.history)
    content: str | list[Json]
    if spec.cache_markers:
        content = [{"type": "text", "text": part} for part in (*history, request.question)]
        # One marker finds what the last request cached, and the other caches what is new.
        for part in content[-3:-1]:
            part["cache_control"] = {"type": "ephemeral"}
    else:
        content = "".join((*history, request.question))
    user = {"role": "user", "content": content}
    return [{"role": "system", "content": system}, user] if spec.system_role else [user]


def _function(tool: Tool) -> Json:
    parameters: Json = {"type": "object", "properties": tool.properties}
    if tool.required:
        parameters["required"] = tool.required
    return {"name": tool.name, "description": tool.description, "parameters": parameters}


def _reply_schema(tools: Sequence[Tool]) -> Json:
    """Strict schemas need an object at the root, and spell an optional argument as one that may be null."""
    calls = []
    for tool in tools:
        arguments = {
            name: schema if name in tool.required else {"anyOf": [schema, {"type": "null"}]}
            for name, schema in tool.properties.items()
        }
        name = {"type": "string", "enum": [tool.name]}
        calls.append(_exactly({"name": name, "arguments": _exactly(arguments)}))
    return _exactly({"call": {"anyOf": calls}})


def _exactly(properties: Json) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }
