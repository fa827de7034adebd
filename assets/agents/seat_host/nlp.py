"""The model and the embedder, which an agent reaches through the arena."""

from base64 import b64decode
from collections.abc import Iterable
from enum import Enum
from typing import TYPE_CHECKING, ClassVar

from .budget import OUT_OF_TOKENS, WIDTH, Budget, embedding_tokens, llm_tokens
from .line import Line

if TYPE_CHECKING:
    from numpy import float64
    from numpy.typing import NDArray


class LLMRole(Enum):
    SYSTEM = "system"
    USER = "user"
    ASSISTANT = "assistant"


class NLPProxy:
    # A process holds one seat, so every proxy in it draws on the same budget.
    line: ClassVar[Line]
    budget: ClassVar[Budget] = Budget()

    async def prompt_llm(
        self,
        prompt: Iterable[tuple[LLMRole, str]],
        max_output_tokens: int | None = None,
        temperature: float = 0.7,
    ) -> str:
        if isinstance(prompt, str):
            raise TypeError("prompt_llm takes a list of (LLMRole, text) pairs, not one text")
        messages = [(LLMRole(role).value, text) for role, text in prompt]
        if not messages:
            raise ValueError("the prompt is empty")
        most = None if max_output_tokens is None else int(max_output_tokens)
        room = self.budget.charge_prompt((text for _, text in messages), most)
        if room is None:
            return OUT_OF_TOKENS
        warmth = min(2.0, max(0.0, float(temperature)))
        reply = self.line.exchange(kind="prompt", messages=messages, room=room, temperature=warmth)
        if reply is None:
            return OUT_OF_TOKENS
        text = self.budget.charge_reply(reply, room)
        return text if self.budget.left > 0 else f"{text} {OUT_OF_TOKENS}"

    async def get_embeddings(self, text: str | Iterable[str]) -> "NDArray[float64] | list[NDArray[float64]]":
        import numpy as np  # An agent that never needs it starts faster without.

        texts = _texts(text)
        afforded = self.budget.charge_embedding(texts)
        packed = self.line.exchange(kind="embed", texts=texts) if texts and afforded else None
        flat = np.frombuffer(b64decode(packed), np.float32) if packed else np.zeros(len(texts) * WIDTH)
        vectors = list(flat.astype(np.float64).reshape(-1, WIDTH))
        return vectors[0] if isinstance(text, str) else vectors

    def count_llm_tokens(self, text_or_prompt: str | Iterable[tuple[LLMRole, str]]) -> int:
        if isinstance(text_or_prompt, str):
            return llm_tokens([text_or_prompt])
        return llm_tokens(text for _, text in text_or_prompt)

    def count_embedding_tokens(self, text: str | Iterable[str]) -> int:
        return embedding_tokens(_texts(text))

    def get_remaining_tokens(self) -> int:
        return self.budget.left


class BERTTogether(NLPProxy):
    """The original embedder's name. Here it is the arena's, on the seat's budget."""


def _texts(text: str | Iterable[str]) -> list[str]:
    return [text] if isinstance(text, str) else list(text)
