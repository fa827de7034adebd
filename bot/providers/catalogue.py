"""The models that a provider lists."""

from dataclasses import dataclass

from pydantic import BaseModel, TypeAdapter, ValidationError

from bot.providers.reply import Lenient, Quoted
from bot.providers.spec import Price
from games.core import clean_text


@dataclass(frozen=True, slots=True)
class Listing:
    id: str
    name: str
    price: Price | None
    reasons: bool = False
    """It can reason, whether or not it does so unasked."""


class _Pricing(BaseModel):
    # OpenRouter's are for one token, and negative where they vary.
    prompt: Lenient[Quoted] = None
    completion: Lenient[Quoted] = None
    input_cache_read: Lenient[Quoted] = None
    overrides: Lenient[list["_Pricing"]] = None
    min_prompt_tokens: Lenient[int] = None
    # Together's are for a million, and zero where it charges some other way.
    input: Lenient[Quoted] = None
    output: Lenient[Quoted] = None

    def price(self) -> Price | None:
        if self.prompt is not None and self.completion is not None:
            cached = None if self.input_cache_read is None else _a_million(self.input_cache_read)
            # Caps must hold at the dearest hour. The rates for very long prompts are beyond any game.
            rates = [self, *(each for each in self.overrides or () if not each.min_prompt_tokens)]
            return Price(
                input=_a_million(max(each.prompt or 0 for each in rates)),
                output=_a_million(max(each.completion or 0 for each in rates)),
                cached=cached,
            )
        return Price(input=self.input, output=self.output) if self.input and self.output else None


class _Entry(BaseModel):
    id: str
    name: Lenient[str] = None
    display_name: Lenient[str] = None
    pricing: Lenient[_Pricing] = None
    supported_parameters: Lenient[list[str]] = None


class _Page(BaseModel):
    data: list[Lenient[_Entry]] | None


def read_catalogue(body: bytes) -> list[Listing] | None:
    """None if the body is no list of models."""
    adapter: TypeAdapter[_Page | list[_Entry]] = TypeAdapter(_Page | list[_Entry])
    try:
        page = adapter.validate_json(body)
    except ValidationError:
        return None
    return [
        Listing(
            clean_text(entry.id),
            clean_text(entry.name or entry.display_name or entry.id),
            entry.pricing.price() if entry.pricing else None,
            "reasoning" in (entry.supported_parameters or ()),
        )
        for entry in (page if isinstance(page, list) else page.data or [])
        if entry
    ]


def _a_million(price: float) -> float:
    return round(price * 1e6, 9)
