from random import Random

import pytest

from storage import carried, spending, traces
from storage.database import Database
from storage.spending import Payer

DAYS = ("2027-01-01", "2027-01-02")
PAYERS = (Payer(), Payer("a", "1"), Payer("a", "2"), Payer("b", "1"), Payer(tournament="cup"))
SCOPES = {
    Payer(): "tournament IS NULL AND day = :day",
    Payer(server="a"): "server = 'a' AND day = :day",
    Payer(member="1"): "member = '1' AND day = :day",
    Payer(tournament="cup"): "tournament = 'cup'",
}


async def test_what_is_taken_is_the_sum_of_the_accounts(tmp_path):
    def churn(tx):
        rng = Random(0)
        for _ in range(400):
            number, day = rng.randrange(20), rng.choice(DAYS)
            spending.open_account(tx, str(number), day, PAYERS[number % len(PAYERS)])
            for change in rng.choices([spending.reserve, spending.spend], k=2):
                change(tx, str(number), day, rng.random() * number, rng.randrange(1000))
            for payer, where in SCOPES.items():
                sums = "total(max(spent_usd, reserved_usd)), total(max(spent_tokens, reserved_tokens))"
                usd, tokens = tx.execute(
                    f"SELECT {sums} FROM spending WHERE {where}", {"day": day}
                ).fetchone()
                assert spending.taken(tx, day, payer) == (pytest.approx(usd, abs=1e-9), tokens)

    async with Database.open(tmp_path / "db") as db:
        await db.write(churn)


async def test_reservations_that_are_handed_back_leave_nothing(tmp_path):
    def churn(tx):
        for account, usd in zip("abc", (0.1, 0.2, 0.3), strict=True):
            spending.open_account(tx, account, DAYS[0], Payer())
            spending.reserve(tx, account, DAYS[0], usd, 7)
        for account in "abc":
            spending.release(tx, account)
        return spending.taken(tx, DAYS[0], Payer())

    async with Database.open(tmp_path / "db") as db:
        assert await db.write(churn) == (0, 0)


async def test_a_forgotten_members_unfinished_calls_still_count_toward_their_cap(tmp_path):
    def forget(tx):
        spending.open_account(tx, "killed", DAYS[0], Payer("a", "1"))
        spending.spend(tx, "killed", DAYS[0], 0.25, 1)
        spending.set_held(tx, "killed", DAYS[0], 0.5, 2)
        spending.release(tx, "killed")
        carried.keep(tx, DAYS[0], "1")
        traces.drop_member(tx, "1")
        return spending.taken(tx, DAYS[0], Payer(member="1"))

    async with Database.open(tmp_path / "db") as db:
        assert await db.write(forget) == (0.75, 3)
