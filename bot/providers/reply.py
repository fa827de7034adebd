"""Reads a provider's answer, which may be anything at all, into a tool call or text."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import ceil
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from bot.providers.spec import CHARACTERS_A_TOKEN, Dollars, ModelSpec
from bot.providers.trouble import Failure, Trouble, diagnose
from games.core import clean_text
from storage.calls import Call

_WORDS = r"(?:think|thinking|thought|reasoning|reflection|scratchpad)"
_REASONING_TAG = re.compile(
    rf"(?P<close></(?:\w+:)?{_WORDS}\s*>|\[/think\]|◁/think▷|<\|channel\|>final<\|message\|>|<channel\|>)"
    rf"|<(?:\w+:)?{_WORDS}\b(?:[^<>]{{0,80}}>)?|\[think\]|◁think▷|<\|channel\|?>(?:analysis|thought)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class ToolCall:
    name: str
    arguments: Mapping[str, object]
    """Unchecked, but each text among them is one printable line with no reasoning in it."""
    reasoned: bool = False
    prompt_tokens: int | None = field(default=None, compare=False)
    """How much the provider says that the model read."""


def _or_none(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(value)
    except ValidationError:
        return None


T = TypeVar("T")
Lenient = Annotated[T | None, WrapValidator(_or_none)]
"""For what providers may leave out or get wrong without spoiling the rest."""
Count = Annotated[int, Field(ge=0, le=10**9)]
Quoted = Annotated[Dollars, Field(le=10**9)]
"""Dollars, bounded so that no sum or product of what a provider claims is infinite."""


class _Details(BaseModel):
    cached_tokens: Lenient[Count] = None
    cache_write_tokens: Lenient[Count] = None
    reasoning_tokens: Lenient[Count] = None
    upstream_inference_cost: Lenient[Quoted] = None


class _Usage(BaseModel):
    prompt_tokens: Annotated[Count, Field(gt=0)]
    completion_tokens: Count | None = None
    total_tokens: Lenient[Count] = None
    prompt_tokens_details: Lenient[_Details] = None
    completion_tokens_details: Lenient[_Details] = None
    cost: Lenient[Quoted] = None
    is_byok: Lenient[bool] = None
    cost_details: Lenient[_Details] = None


class _Timings(BaseModel):
    cache_n: Count


class _Function(BaseModel):
    name: Any = None
    arguments: Any = None


class _Called(BaseModel):
    function: _Function


class _Part(BaseModel):
    text: Lenient[str] = None
    type: Lenient[str] = None


class _Message(BaseModel):
    content: Lenient[str | list[_Part]] = None
    tool_calls: Lenient[list[_Called]] = None
    reasoning: Any = None
    reasoning_content: Any = None


class _Choice(BaseModel):
    message: Lenient[_Message] = None
    finish_reason: Lenient[str] = None
    error: Any = None


_NO_DETAILS = _Details()


class Completion(BaseModel):
    model: Lenient[str] = None
    choices: Lenient[list[_Choice]] = None
    usage: Lenient[_Usage] = None
    timings: Lenient[_Timings] = None
    error: Any = None

    def failure(self) -> Failure | None:
        """The error that came with a status of 200, if one did."""
        choice = self.choices[0] if self.choices else _Choice()
        if error := self.error or choice.error:
            code = error.get("code") if isinstance(error, dict) else None
            return diagnose(code if isinstance(code, int) and code >= 400 else 502, error)
        if choice.finish_reason == "content_filter":
            return Failure(Trouble.MODERATED)
        if choice.message is None or choice.finish_reason == "error":
            return Failure(Trouble.GARBLED)
        return None

    def text(self) -> str:
        return without_reasoning(self._content()).strip()

    def tool_call(self) -> ToolCall | Failure:
        # Some servers mend a call that was cut off, so it looks whole.
        if self.choices and self.choices[0].finish_reason == "length":
            return Failure(Trouble.CUT_OFF)
        called = [each.function for each in self._message().tool_calls or ()] or _written(self._content())
        if any(each != called[0] for each in called[1:]):
            return Failure(Trouble.SEVERAL)
        if not called or not isinstance(called[0].name, str):
            return Failure(Trouble.NO_CALL)
        given = called[0].arguments or {}
        arguments = _parsed(given) if isinstance(given, str) else given
        if not isinstance(arguments, dict):
            return Failure(Trouble.NO_CALL)
        spoken = {
            name: without_reasoning(clean_text(value)).strip() if isinstance(value, str) else value
            for name, value in arguments.items()
        }
        return ToolCall(
            called[0].name, spoken, self._reasoned(), self.usage.prompt_tokens if self.usage else None
        )

    def bill(self, spec: ModelSpec, request_bytes: int) -> Call:
        """What the call used. Where the provider doesn't say, the most it could cost, so the caps bind."""
        usage = self.usage
        if usage is None:
            written = len(self._message().model_dump_json(exclude_none=True)) / CHARACTERS_A_TOKEN
            usage = _Usage.model_construct(
                prompt_tokens=ceil(request_bytes / CHARACTERS_A_TOKEN),
                completion_tokens=min(spec.max_output_tokens, max(spec.usual_output, ceil(written))),
                cost=spec.most(request_bytes).usd if spec.price else None,
            )
        read, details = usage.prompt_tokens, usage.prompt_tokens_details or _NO_DETAILS
        cached = min(read, details.cached_tokens or (self.timings.cache_n if self.timings else 0))
        # Some providers count reasoning only in the total.
        output = max(usage.completion_tokens or 0, (usage.total_tokens or 0) - read)
        if usage.completion_tokens is None and not usage.total_tokens:
            output = spec.max_output_tokens
        usd = usage.cost
        if usd is not None and usage.is_byok:
            usd += (usage.cost_details or _NO_DETAILS).upstream_inference_cost or 0
        if usd is None and spec.price:
            stored = details.cache_write_tokens or (read - cached if spec.cache_markers else 0)
            usd = spec.price.of(read, output, cached, stored)
        served = clean_text(self.model or "")[:200] or None
        return Call(served=served, input_tokens=read, cached_tokens=cached, output_tokens=output, usd=usd)

    def _message(self) -> _Message:
        return (self.choices[0].message if self.choices else None) or _Message()

    def _content(self) -> str:
        content = self._message().content or ""
        if isinstance(content, str):
            return content
        return "".join(part.text or "" for part in content if part.type == "text")

    def _reasoned(self) -> bool:
        message = self._message()
        details = (self.usage and self.usage.completion_tokens_details) or _NO_DETAILS
        said = message.reasoning or message.reasoning_content or _REASONING_TAG.search(self._content())
        return bool(details.reasoning_tokens or said)


def without_reasoning(text: str) -> str:
    """The text outside reasoning tags. An unclosed tag runs to the end, an unopened one from the start."""
    kept: list[str] = []
    depth = start = 0
    for tag in _REASONING_TAG.finditer(text):
        if not tag["close"]:
            if not depth:
                kept.append(text[start : tag.start()])
            depth += 1
        elif depth:
            depth -= 1
        else:
            kept.clear()
        start = tag.end()
    return " ".join(kept if depth else [*kept, text[start:]])


def _written(content: str) -> list[_Function]:
    """The call that a reply's text spells out, if it holds exactly one JSON object."""
    found = _parsed(content)
    if found is None:
        text = without_reasoning(content)
        found = _parsed(text[text.find("{") : text.rfind("}") + 1])
    call = found.get("call", found) if isinstance(found, dict) else None
    if not isinstance(call, dict):
        return []
    return [_Function(name=call.get("name"), arguments=call.get("arguments", call.get("parameters")))]


def _parsed(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
