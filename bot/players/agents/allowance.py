"""Serves one seat's model and embedding requests, within its tokens for each round."""

import logging
from collections import Counter, defaultdict
from hashlib import sha256
from time import monotonic

from assets.agents.seat_host.budget import TOKENS_A_ROUND, Budget
from bot.players.agents.language import Language
from bot.players.agents.line import Embed, Prompt
from bot.providers.client import CallFailed
from bot.providers.meter import Meter
from bot.providers.trouble import PASSING, Trouble
from storage import agent_replies
from storage.database import Database

log = logging.getLogger(__name__)

_MOST_KEPT = 4_000_000
"""Characters of replies."""


class Diary:
    """The replies that a seat has had, so that a restart doesn't pay for them again."""

    def __init__(self, db: Database, match: int, seat: str) -> None:
        self._db, self._match, self._seat = db, match, seat
        self._replies: dict[str, str] | None = None
        self._size = 0

    async def recall(self, request: str) -> str | None:
        if self._replies is None:
            self._replies = await self._db.read(lambda tx: agent_replies.load(tx, self._match, self._seat))
            self._size = sum(map(len, self._replies.values()))
        return self._replies.get(request)

    async def keep(self, request: str, reply: str) -> None:
        self._size += len(request) + len(reply)
        if self._replies is not None and self._size <= _MOST_KEPT:
            self._replies[request] = reply
            await self._db.write(lambda tx: agent_replies.add(tx, self._match, self._seat, request, reply))


class Allowance:
    def __init__(self, language: Language, meter: Meter, diary: Diary | None = None) -> None:
        self._language, self._meter, self._diary = language, meter, diary
        self._budgets: defaultdict[int, Budget] = defaultdict(Budget)
        self._asked: Counter[str] = Counter()
        self._sent: float | None = None
        self._troubles: set[Trouble] = set()
        self.outages = 0

    def waited(self) -> float:
        """For how many seconds a provider has owed an answer."""
        return 0 if self._sent is None else monotonic() - self._sent

    def used(self) -> dict[int, int]:
        """Tokens by round."""
        return {number: TOKENS_A_ROUND - budget.left for number, budget in self._budgets.items()}

    def rewind(self) -> None:
        """A new process will repeat the last one's requests."""
        self._asked.clear()

    async def serve(self, round_number: int, request: Prompt | Embed) -> str | None:
        """None once the round's tokens are gone."""
        digest = sha256(f"{round_number}:{request.model_dump_json()}".encode()).hexdigest()[:32]
        # Asking twice is asking for a second opinion.
        self._asked[digest] += 1
        key = f"{digest}:{self._asked[digest]}"
        if self._diary and (known := await self._diary.recall(key)) is not None:
            return known
        self._sent = monotonic()
        try:
            reply = await self._buy(self._budgets[round_number], request)
        except CallFailed as failed:
            if failed.trouble not in self._troubles:
                self._troubles.add(failed.trouble)
                log.warning("An agent got an empty reply. %s", failed)
            # An agent mustn't be able to unrate a game by sending what providers reject.
            self.outages += failed.trouble in PASSING or failed.trouble is Trouble.SLOW
            reply = ""
        finally:
            self._sent = None
        if self._diary and reply is not None:
            await self._diary.keep(key, reply)
        return reply

    async def _buy(self, budget: Budget, request: Prompt | Embed) -> str | None:
        if isinstance(request, Embed):
            afforded = budget.charge_embedding(request.texts)
            return await self._language.embed(request.texts, self._meter) if afforded else None
        room = budget.charge_prompt((text for _, text in request.messages), request.room)
        if room is None:
            return None
        return budget.charge_reply(
            await self._language.reply(request, room, self._meter) if room else "", room
        )
