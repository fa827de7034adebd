from datetime import UTC, datetime

import pytest

from bot.arena import spend, tournaments
from bot.providers.meter import Charge
from storage import calls, servers, spending
from storage.calls import Call
from storage.servers import ServerSettings
from storage.spending import Payer
from tests.arena.arenas import open_arena


async def test_each_cap_counts_its_own_spending_of_today(tmp_path):
    async with open_arena(tmp_path) as arena:
        plan = tournaments.plan(game="spyfall", games=1, budget=20)
        cup, day = (await tournaments.create(arena, plan)).id, datetime.now(UTC).date().isoformat()

        def write(tx):
            servers.save(tx, "s2", ServerSettings(daily_cap_usd=1))
            for account, when, payer, model, usd, tokens in [
                ("a", "2020-01-01", Payer("s1", "m"), "alpha", 3, 0),
                ("a", day, Payer("s1", "m"), "alpha", 0.5, 0),
                ("b", day, Payer("s2", "m"), "beta", 0.25, 0),
                ("c", day, Payer(), "free", None, 700),
                ("d", day, Payer(), None, 0.125, 0),
                ("e", day, Payer(tournament=cup), "beta", 8, 0),
            ]:
                spending.open_account(tx, account, when, payer)
                spending.spend(tx, account, when, usd or 0, tokens)
                calls.add(tx, account, None, model, Call(usd=usd, input_tokens=tokens))
            spending.reserve(tx, "b", day, 0.75, 0)

        await arena.db.write(write)
        found = await spend.today(arena)
    assert (found.bot.spent, found.bot.taken) == (Charge(0.875, 700), Charge(1.375, 700))
    assert {server: use.summary() for server, use in found.servers.items()} == {
        "s1": "$0.50 spent, $1.50 of $2.00 left",
        "s2": "$0.25 spent, $0.25 of $1.00 left",
    }
    assert found.members["m"].spent.usd == 0.75
    assert found.tournaments[cup].summary() == "$8.00 spent, $12.00 of $20.00 left"
    assert list(found.models) == ["beta", "alpha", spend.NO_MODEL, "free"]
    assert [cost.usd for cost in found.models.values()] == pytest.approx([8.25, 0.5, 0.125, 0])
    assert found.models["free"].tokens == 700
