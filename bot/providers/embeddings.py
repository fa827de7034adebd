"""Reads a provider's answer to a request for embeddings."""

from math import ceil

from pydantic import BaseModel, Field, FiniteFloat

from bot.providers.reply import Completion, Lenient
from bot.providers.spec import CHARACTERS_A_TOKEN, ModelSpec
from bot.providers.trouble import Failure, Trouble
from storage.calls import Call


class _Vector(BaseModel):
    embedding: list[FiniteFloat] = Field(min_length=1)
    index: int = 0


class Embeddings(Completion):
    data: Lenient[list[_Vector]] = None

    def failure(self) -> Failure | None:
        if self.error:
            return super().failure()
        return None if self.data else Failure(Trouble.GARBLED)

    def vectors(self) -> list[list[float]]:
        return [each.embedding for each in sorted(self.data or (), key=lambda each: each.index)]

    def bill(self, spec: ModelSpec, request_bytes: int) -> Call:
        if self.usage:
            return super().bill(spec, request_bytes)
        read = ceil(request_bytes / CHARACTERS_A_TOKEN)
        return Call(input_tokens=read, usd=spec.price.of(read, 0) if spec.price else None)
