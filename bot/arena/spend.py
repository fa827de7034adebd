"""What has been spent today against each cap, and purses for spending outside a match."""

import secrets
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.arena.arena import Arena
from bot.providers.meter import Charge
from bot.providers.spending import ROUNDING, Purse, caps_for, daily_caps, dollars
from storage import spending
from storage.database import Tx
from storage.spending import Payer

NO_MODEL = "(trials, analyses and deleted games)"


@dataclass(frozen=True, slots=True)
class Use:
    spent: Charge
    """Today."""
    taken: Charge
    """What counts toward the cap: spent or set aside today, or for a budget, in the tournament's life."""
    cap: Charge

    def summary(self) -> str:
        left = dollars(max(0, self.cap.usd - self.taken.usd))
        money = f"{dollars(self.spent.usd)} spent, {left} of {dollars(self.cap.usd)} left"
        if not self.taken.tokens:
            return money
        tokens = f"{max(0, self.cap.tokens - self.taken.tokens):,} of {self.cap.tokens:,} left"
        return f"{money}; {self.spent.tokens:,} unpriced tokens, {tokens}"


@dataclass(frozen=True, slots=True)
class Spend:
    """Each part is in order, dearest first."""

    day: str
    bot: Use
    servers: dict[str, Use]
    members: dict[str, Use]
    tournaments: dict[str, Use]
    """Those with a budget, which stand apart from the daily caps."""
    models: dict[str, Charge]


async def today(arena: Arena) -> Spend:
    day = datetime.now(UTC).date().isoformat()

    def read(tx: Tx) -> Spend:
        spent: dict[Payer, Charge] = defaultdict(Charge, {Payer(): Charge()})
        total = Charge()
        for payer, amounts in spending.spent_by_payer(tx, day).items():
            total += Charge(*amounts)
            for capped in {
                Payer(tournament=payer.tournament),
                Payer(payer.server),
                Payer(member=payer.member),
            }:
                if capped.tournament == payer.tournament:
                    spent[capped] += Charge(*amounts)
        uses = {payer: _use(arena, tx, day, payer, spent[payer]) for payer in spent}
        ranked = sorted(uses.items(), key=lambda each: _dearest(each[1].spent))
        models = {each: Charge(*cost) for each, cost in spending.spent_by_competitor(tx, day).items()}
        rest = total - sum(models.values(), Charge())
        models[NO_MODEL] = Charge(rest.usd if rest.usd > ROUNDING else 0, max(0, rest.tokens))
        by_cost = sorted(models.items(), key=lambda each: _dearest(each[1]))
        return Spend(
            day,
            bot=uses[Payer()],
            servers={payer.server: use for payer, use in ranked if payer.server},
            members={payer.member: use for payer, use in ranked if payer.member},
            tournaments={payer.tournament: use for payer, use in ranked if payer.tournament},
            models={each: cost for each, cost in by_cost if cost != Charge()},
        )

    return await arena.db.scan(read)


def new_account(purpose: str) -> str:
    return f"{purpose}-{secrets.token_hex(8)}"


@asynccontextmanager
async def one_off_purse(arena: Arena, account: str, payer: Payer) -> AsyncIterator[Purse]:
    """For a trial or a report, under the daily caps."""
    purse = await arena.db.write(
        lambda tx: Purse(arena.db, tx, account, payer, daily_caps(tx, arena.settings, payer))
    )
    try:
        yield purse
    finally:
        await arena.db.write(lambda tx: spending.release(tx, account))


def words(cost: Charge) -> str:
    tokens = f"{cost.tokens:,} tokens, price unknown" if cost.tokens else ""
    return " and ".join(filter(None, [dollars(cost.usd) if cost.usd or not tokens else "", tokens]))


def _use(arena: Arena, tx: Tx, day: str, payer: Payer, spent: Charge) -> Use:
    # Where a server has set a lower cap of its own, that one comes first.
    cap = next(cap for cap in caps_for(tx, arena.settings, payer) if cap.payer == payer)
    return Use(spent, Charge(*spending.taken(tx, day, payer)), cap.limit)


def _dearest(cost: Charge) -> tuple[float, int]:
    return -cost.usd, -cost.tokens
