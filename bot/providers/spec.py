"""How to call one model, and what that costs."""

from enum import StrEnum
from math import ceil
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from bot.providers.meter import Charge

CHARACTERS_A_TOKEN = 3.5
PLAIN_LIMIT, REASONING_LIMIT = 1024, 4096
_USUAL_PLAIN, _USUAL_REASONING = 120, 600
_CACHE_WRITE = 1.25
"""What providers charge for tokens that they write to their cache, as a multiple of the input price."""
_TEMPLATE_TOKENS = 600
"""Room for what a provider adds to a prompt: its chat template and its preamble on tools."""

Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh"]


class Style(StrEnum):
    """How a model is asked for a tool call, best first."""

    REQUIRED = "required"
    AUTO = "auto"
    JSON = "json"
    """A JSON reply under a schema."""
    PROMPTED = "prompted"
    """A JSON reply that only the prompt asks for."""

    @property
    def uses_tools(self) -> bool:
        return self in (Style.REQUIRED, Style.AUTO)


class Price(BaseModel, frozen=True):
    """US dollars for a million tokens."""

    input: Dollars
    output: Dollars
    cached: Dollars | None = None
    """For input read from the provider's cache. None is the full input price."""

    def of(self, input_tokens: float, output_tokens: float, cached: int = 0, written: int = 0) -> float:
        """The cost of a call, of whose input some was read from the cache and some written to it."""
        fresh = input_tokens - cached + written * (_CACHE_WRITE - 1)
        cached_price = self.input if self.cached is None else self.cached
        return (fresh * self.input + cached * cached_price + output_tokens * self.output) / 1e6


class ModelSpec(BaseModel, frozen=True):
    provider: str
    model: str
    style: Style = Style.REQUIRED
    price: Price | None = None
    max_output_tokens: int = Field(PLAIN_LIMIT, gt=0)
    """Reasoning counts toward it."""
    reasons: bool = False
    effort: Effort | None = None
    temperature: float | None = Field(None, ge=0, le=2)
    token_parameter: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    system_role: bool = True
    cache_markers: bool = False
    steady_schema: bool = False
    """The provider caches a reply's schema as part of the prompt, so it must not change between calls."""

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def usual_output(self) -> int:
        return min(self.max_output_tokens, _USUAL_REASONING if self.reasons else _USUAL_PLAIN)

    def estimate(self, calls: int, characters_a_call: int) -> Charge:
        """What these calls usually cost, counting on no cache."""
        return self._charge(calls * ceil(characters_a_call / CHARACTERS_A_TOKEN), calls * self.usual_output)

    def most(self, request_bytes: int) -> Charge:
        """The most that one call can cost: no token is shorter than a byte, and the output is capped."""
        tokens = request_bytes + _TEMPLATE_TOKENS
        return self._charge(tokens, self.max_output_tokens, written=tokens)

    def _charge(self, input_tokens: int, output_tokens: int, written: int = 0) -> Charge:
        if self.price is None:
            return Charge(tokens=input_tokens + output_tokens)
        return Charge(usd=self.price.of(input_tokens, output_tokens, written=written))
