"""Reads a provider's answer to a request for embeddings."""

from pydantic import BaseModel, Field, FiniteFloat

from bot.providers.reply import Completion, Lenient
from bot.providers.trouble import Failure, Trouble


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
