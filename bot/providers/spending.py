"""Spending caps. Each call's highest possible cost is set aside first, so no cap is ever passed."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from bot.providers.meter import CapReached, Charge
from bot.settings import Settings
from storage import calls, servers, spending, tournaments
from storage.calls import Call
from storage.database import Database, Tx
from storage.spending import Payer

log = logging.getLogger(__name__)
T = TypeVar("T")
ROUNDING = 1e-9


@dataclass(frozen=True, slots=True)
class Cap:
    payer: Payer
    limit: Charge
    name: str
    """As a sentence names it: "this server's daily cap"."""
    usd_remedy: str
    token_remedy: str


def caps_for(tx: Tx, settings: Settings, payer: Payer) -> list[Cap]:
    tournament = tournaments.find(tx, payer.tournament) if payer.tournament else None
    if tournament is None or tournament.plan.budget is None:
        return daily_caps(tx, settings, payer)
    remedy = "A model whose price is unknown can't play under a budget."
    return [Cap(payer, Charge(tournament.plan.budget), "the tournament's budget", "", remedy)]


def daily_caps(tx: Tx, settings: Settings, payer: Payer) -> list[Cap]:
    def cap(whose: Payer, name: str, key: str, usd: float, tokens: int) -> Cap:
        remedy = f"The bot's operator can raise {key}_CAP_"
        return Cap(whose, Charge(usd, tokens), name, f"{remedy}USD.", f"{remedy}TOKENS.")

    caps = [cap(Payer(), "the bot's daily cap", "DAILY", settings.daily_cap_usd, settings.daily_cap_tokens)]
    if payer.server:
        server, name = Payer(server=payer.server), "this server's daily cap"
        caps.append(cap(server, name, "SERVER", settings.server_cap_usd, settings.server_cap_tokens))
        own = servers.load(tx, payer.server).daily_cap_usd
        if own is not None and own < settings.server_cap_usd:
            tokens = int(settings.server_cap_tokens * own / settings.server_cap_usd)
            remedy = "Anyone with Manage Server can raise it in /settings."
            caps.insert(0, Cap(server, Charge(own, tokens), name, remedy, remedy))
    if payer.member:
        member = Payer(member=payer.member)
        caps.append(
            cap(member, "the host's daily cap", "MEMBER", settings.member_cap_usd, settings.member_cap_tokens)
        )
    return caps


def dollars(usd: float) -> str:
    return f"${usd:,.2f}" if usd == 0 or usd >= 0.01 else f"${usd:.2g}" if usd >= 0.0001 else "under $0.0001"


class Purse:
    """What one account may spend. It looks at the caps only when its reservation runs short."""

    def __init__(self, db: Database, tx: Tx, account: str, payer: Payer, caps: Sequence[Cap]) -> None:
        self._db, self._account, self._caps = db, account, caps
        self._day = datetime.now(UTC).date().isoformat()
        spending.open_account(tx, account, self._day, payer)
        self._holds = [Charge(*spending.held(tx, account, self._day))]
        """The most that each unsettled call could cost. The first is what a killed process left."""
        self._used = self._reserved = Charge(*spending.spent(tx, account, self._day)) + self._holds[0]
        self._under_way = 0
        self._settled = asyncio.Event()

    def reserve(self, tx: Tx, more: Charge) -> None:
        """Set aside an estimate before any call is made, or refuse."""
        self._reserved = self._raise_to(tx, self._used + more)

    def meter(self, seat: str | None = None, competitor: str | None = None) -> "SeatMeter":
        return SeatMeter(self, seat, competitor)

    async def hold(self, most: Charge) -> None:
        """Calls under way usually hand most of their holds back, so near a cap they take turns."""
        while True:
            settled = self._settled
            try:
                await self._set_aside(most)
            except CapReached:
                if not (self._under_way or settled.is_set()):
                    raise
                await settled.wait()
            else:
                self._under_way += 1
                return

    async def _set_aside(self, most: Charge) -> None:
        self._holds.append(most)
        needed = self._used = self._used + most
        enough = needed.usd <= self._reserved.usd + ROUNDING and needed.tokens <= self._reserved.tokens
        try:
            if not enough:
                self._reserved = await self._write(lambda tx: self._raise_to(tx, needed))
            elif most != Charge():
                await self._write(lambda _: None)
        except BaseException:
            self._hand_back(most, Charge(), lambda _: None)
            raise

    def settle(self, held: Charge, call: Call, seat: str | None, competitor: str | None) -> None:
        cost = Charge(tokens=call.input_tokens + call.output_tokens) if call.usd is None else Charge(call.usd)

        def record(tx: Tx) -> None:
            calls.add(tx, self._account, seat, competitor, call)
            spending.spend(tx, self._account, self._day, cost.usd, cost.tokens)

        self._hand_back(held, cost, record)
        self._under_way -= 1
        self._settled.set()
        self._settled = asyncio.Event()

    def _hand_back(self, held: Charge, cost: Charge, record: Callable[[Tx], None]) -> None:
        self._used += cost - held
        self._holds.remove(held)
        self._write(record).add_done_callback(_report_failure)

    def _write(self, work: Callable[[Tx], T]) -> asyncio.Future[T]:
        """Queue the work, with the holds as they stand now."""
        held = sum(self._holds, Charge())

        def write(tx: Tx) -> T:
            spending.set_held(tx, self._account, self._day, held.usd, held.tokens)
            return work(tx)

        return self._db.write(write)

    def _raise_to(self, tx: Tx, total: Charge) -> Charge:
        if total == self._reserved:
            return total
        before = [Charge(*spending.taken(tx, self._day, cap.payer)) for cap in self._caps]
        spending.reserve(tx, self._account, self._day, total.usd, total.tokens)
        for cap, taken in zip(self._caps, before, strict=True):
            _check(cap, taken, Charge(*spending.taken(tx, self._day, cap.payer)))
        return total


@dataclass(frozen=True, slots=True)
class SeatMeter:
    purse: Purse
    seat: str | None
    competitor: str | None

    async def hold(self, most: Charge) -> None:
        await self.purse.hold(most)

    def settle(self, held: Charge, call: Call) -> None:
        self.purse.settle(held, call, self.seat, self.competitor)


def _report_failure(write: asyncio.Future[None]) -> None:
    if error := write.exception():
        log.error("A model call could not be recorded.", exc_info=error)


def _check(cap: Cap, before: Charge, after: Charge) -> None:
    """Only growth can break a cap, so a free game starts even when the money is gone."""
    if after.usd > max(cap.limit.usd, before.usd) + ROUNDING:
        need, left = dollars(after.usd - before.usd), dollars(max(0, cap.limit.usd - before.usd))
        limit, remedy = dollars(cap.limit.usd), cap.usd_remedy
    elif after.tokens > max(cap.limit.tokens, before.tokens):
        need = f"{after.tokens - before.tokens:,} tokens of a model with no known price"
        left, limit = f"{max(0, cap.limit.tokens - before.tokens):,}", f"{cap.limit.tokens:,} tokens"
        remedy = cap.token_remedy
    else:
        return
    resets = "" if cap.payer.tournament else f"It resets in {_until_midnight()}, at 00:00 UTC. "
    raise CapReached(
        f"Models need about {need}, but {cap.name} of {limit} has {left} left. {resets}{remedy}".strip()
    )


def _until_midnight() -> str:
    now = datetime.now(UTC)
    left = now.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1) - now
    hours, minutes = divmod(int(left.total_seconds()) // 60 + 1, 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
