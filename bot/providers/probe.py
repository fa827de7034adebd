"""Tries a model when it is added, to find the request style that works for it."""

import json
import re
from difflib import get_close_matches
from typing import NoReturn

from pydantic import ValidationError

from bot.providers.catalogue import Listing
from bot.providers.client import Providers
from bot.providers.meter import Meter
from bot.providers.provider import NoSuchModel, Provider
from bot.providers.reply import ToolCall
from bot.providers.request import Json, Request, Tool
from bot.providers.spec import PLAIN_LIMIT, REASONING_LIMIT, Effort, ModelSpec, Price, Style
from bot.providers.trouble import PASSING, Trouble
from games.core import Refusal

_NAME = re.compile(r"([\w-]{1,50}):([!-~]{1,200})", re.ASCII)
_TARGETS = ["Teal", "Amber"]
_TEXT = {"type": "string", "maxLength": 200}
_FILLER = " This is a test to see that all of the text gets to you." * 17
"""Ends the system message and one tool's description. No word is less than a token, so a loss shows."""
_TRIAL = Request(
    system="You are playing a party game. Call exactly one tool, with values from the last line." + _FILLER,
    history=("You are Red.\n",),
    question=f"Vote for another player.\nLegal moves: {json.dumps({'vote': {'target': _TARGETS}})}",
    tools=(
        Tool("say", "Speak to the table." + _FILLER, {"text": _TEXT}, ("text",)),
        Tool("vote", "Vote against a player.", {"target": {"type": "string"}}, ("target",)),
    ),
    allowed=(Tool("vote", "", {"target": {"type": "string", "enum": _TARGETS}}, ("target",)),),
)
_LEAST_REASONING_BUDGET = 1024
"""Anthropic's, which the output limit must exceed."""


async def probe(
    providers: Providers,
    name: str,
    meter: Meter,
    *,
    price: Price | None = None,
    effort: Effort | None = None,
    temperature: float | None = None,
    max_output_tokens: int | None = None,
    style: Style | None = None,
    seconds: float = 90,
) -> ModelSpec:
    """The spec of "provider:model-id". What the caller chose is kept or refused, never changed."""
    named = _NAME.fullmatch(name.strip())
    if named is None:
        raise Refusal("Name a model as provider:model-id, such as openrouter:openai/gpt-5-mini.")
    provider, model = providers.named(named[1].lower()), named[2]
    listings = await providers.catalogue(provider.name)
    listing = next((each for each in listings if each.id == model), Listing(model, model, None))
    given = {
        "price": price,
        "effort": effort,
        "temperature": temperature,
        "max_output_tokens": max_output_tokens,
        "style": style,
    }
    chosen = {key: value for key, value in given.items() if value is not None}
    trial = _Trial(providers, meter, seconds, chosen)
    try:
        return await trial.run(_first_guess(provider, listing, chosen))
    except Refusal as refusal:
        if not listings and not provider.url.endswith("/v1"):
            await providers.check(provider.name)
        unlisted = listings and listing not in listings
        if unlisted and (isinstance(refusal, NoSuchModel) or trial.last is Trouble.REJECTED):
            _refuse_unknown(provider, model, listings)
        raise


def _first_guess(provider: Provider, listing: Listing, chosen: Json) -> ModelSpec:
    markers = "claude" in listing.id.lower()
    reasons = chosen.get("effort") not in (None, "none")
    guess = {
        "provider": provider.name,
        "model": listing.id,
        "price": listing.price,
        "reasons": reasons,
        "max_output_tokens": REASONING_LIMIT if reasons or listing.reasons else PLAIN_LIMIT,
        "token_parameter": provider.token_parameter,
        "cache_markers": markers,
        "steady_schema": markers or provider.is_a("openai") or provider.is_a("openrouter"),
    }
    try:
        spec = ModelSpec.model_validate(guess | chosen)
    except ValidationError as error:
        problem = error.errors()[0]
        raise Refusal(f"{problem['loc'][0]}: {problem['msg'].lower()}.") from None
    if reasons and spec.max_output_tokens <= _LEAST_REASONING_BUDGET:
        raise Refusal(f"With a reasoning effort, the output limit must be over {_LEAST_REASONING_BUDGET}.")
    return spec


def _refuse_unknown(provider: Provider, model: str, listings: list[Listing]) -> NoReturn:
    ids = [listing.id for listing in listings]
    near = [each for each in ids if model.lower() in each.lower()] or get_close_matches(
        model, ids, cutoff=0.5
    )
    hint = f"Did you mean {' or '.join(near[:3])}?" if near else f"Its models include {', '.join(ids[:3])}."
    raise NoSuchModel(f"{provider.name} has no model called {model}. {hint}")


class _Trial:
    def __init__(self, providers: Providers, meter: Meter, seconds: float, chosen: Json) -> None:
        self._providers, self._meter, self._seconds, self._chosen = providers, meter, seconds, chosen
        self._tried: set[ModelSpec] = set()
        self.last: Trouble | None = None

    async def run(self, first: ModelSpec) -> ModelSpec:
        spec: ModelSpec | None = first
        readable: dict[ModelSpec, ToolCall] = {}
        while spec is not None:
            self._tried.add(spec)
            answer = await self._providers.complete(spec, _TRIAL, self._meter, self._seconds)
            if isinstance(answer, ToolCall):
                if _is_legal(answer):
                    spec = await self._with_the_whole_prompt(spec, answer)
                    return await self._with_room_to_reason(spec) if answer.reasoned else spec
                # A weak model may do better in another style, and is still added if it doesn't.
                readable[spec] = answer
                self.last = Trouble.NO_CALL
            else:
                self.last = answer.trouble
            spec = self._next(spec, self.last)
        if not readable:
            raise Refusal(f"{first.name} can't be added: {self.last}.")
        return min(readable, key=lambda each: _lost_text(readable[each]))

    async def _with_the_whole_prompt(self, spec: ModelSpec, answer: ToolCall) -> ModelSpec:
        """Given tools, some servers silently drop the system message or the tools' descriptions."""
        if spec.style.uses_tools and "style" not in self._chosen and _lost_text(answer):
            toolless = spec.model_copy(update={"style": Style.JSON})
            second = await self._providers.complete(toolless, _TRIAL, self._meter, self._seconds)
            if isinstance(second, ToolCall) and _is_legal(second) and not _lost_text(second):
                return toolless
        return spec

    async def _with_room_to_reason(self, spec: ModelSpec) -> ModelSpec:
        """A model that reasons unasked gets a higher limit and, if it takes one, a low effort."""
        spec = spec.model_copy(update={"reasons": True, "max_output_tokens": REASONING_LIMIT} | self._chosen)
        if spec.effort is not None:
            return spec
        brief = spec.model_copy(update={"effort": "low"})
        answer = await self._providers.complete(brief, _TRIAL, self._meter, self._seconds)
        return brief if isinstance(answer, ToolCall) else spec

    def _next(self, spec: ModelSpec, trouble: Trouble) -> ModelSpec | None:
        for change in _remedies(spec, trouble):
            changed = spec.model_copy(update=change)
            if changed not in self._tried and changed == changed.model_copy(update=self._chosen):
                return changed
        return None


def _is_legal(answer: ToolCall) -> bool:
    return answer.name == "vote" and str(answer.arguments.get("target")).title() in _TARGETS


def _lost_text(answer: ToolCall) -> bool:
    return answer.prompt_tokens is not None and answer.prompt_tokens < 2 * len(_FILLER.split())


def _remedies(spec: ModelSpec, trouble: Trouble) -> list[Json]:
    """Changes that might cure the trouble, likeliest first."""
    later = list(Style)[list(Style).index(spec.style) + 1 :]
    restyled: list[Json] = [{"style": style} for style in later]
    toolless: list[Json] = [{"style": style} for style in later if not style.uses_tools]
    other = "max_completion_tokens" if spec.token_parameter == "max_tokens" else "max_tokens"
    if trouble in PASSING or trouble in (Trouble.SLOW, Trouble.TEMPERATURE, Trouble.TOO_LONG):
        return []
    remedies: dict[Trouble, list[Json]] = {
        Trouble.TOKEN_PARAMETER: [{"token_parameter": other}],
        Trouble.SYSTEM_ROLE: [{"system_role": False}],
        Trouble.CACHE_MARKERS: [{"cache_markers": False}],
        # Some OpenAI models take tools only with reasoning switched off, and some not even then.
        Trouble.EFFORT: [{"effort": "none"}, *({"effort": None} | each for each in toolless), *toolless],
        Trouble.CUT_OFF: [{"max_output_tokens": REASONING_LIMIT}, *restyled],
    }
    return remedies.get(trouble, restyled)
