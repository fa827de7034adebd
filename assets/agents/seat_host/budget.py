"""A seat's tokens for one round. The agent's process keeps a count to show, and the arena one to enforce."""

import re
from collections.abc import Iterable
from itertools import islice

TOKENS_A_ROUND = 1000
OUT_OF_TOKENS = "<out of tokens>"
WIDTH = 768
"""Of every embedding."""

# The same for every model, so that the budget is too. A token is a short word, or a piece of a long one.
_TOKEN = re.compile(r" ?[A-Za-z]{1,9}|\d{1,3}| ?[!-/:-@\[-`{-~]{1,2}|\s{1,4}|.", re.ASCII | re.DOTALL)


def llm_tokens(texts: Iterable[str]) -> int:
    """Each text also costs the token that opens it."""
    return sum(len(_TOKEN.findall(text)) + 1 for text in texts)


def embedding_tokens(texts: Iterable[str]) -> int:
    """Each text also costs the tokens that open and close it."""
    return sum(len(_TOKEN.findall(text)) + 2 for text in texts)


class Budget:
    def __init__(self) -> None:
        self.left = TOKENS_A_ROUND

    def charge_prompt(self, texts: Iterable[str], most: int | None) -> int | None:
        """How long the reply may be, or None if the prompt left nothing."""
        self.left -= llm_tokens(texts)
        if self.left <= 0:
            return None
        return self.left if most is None else max(0, min(most, self.left))

    def charge_reply(self, reply: str, room: int) -> str:
        """The reply, cut to its room."""
        reply = "".join(token[0] for token in islice(_TOKEN.finditer(reply), room))
        self.left -= llm_tokens([reply])
        return reply

    def charge_embedding(self, texts: Iterable[str]) -> bool:
        """False once overdrawn."""
        self.left -= -(-embedding_tokens(texts) // 10)
        return self.left >= 0
