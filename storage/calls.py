"""Each call to a model, with what it cost."""

from pydantic import BaseModel


class Call(BaseModel, frozen=True):
    served: str | None = None
    """The model that the provider says it ran."""
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    usd: float | None = None
    """None where the price is unknown."""
    seconds: float = 0
    error: str | None = None
