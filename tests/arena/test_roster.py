import asyncio

import pytest

from bot.arena import boards, roster
from bot.arena.roster import Details, Tuning
from bot.providers.meter import CapReached
from bot.providers.spec import Price
from games.core import Refusal
from storage.competitors import Kind
from tests.arena.arenas import open_arena, play
from tests.model_server import PRICE, ModelServer


@pytest.fixture
async def server():
    async with ModelServer() as running:
        yield running


@pytest.fixture
async def arena(tmp_path, server):
    async with open_arena(tmp_path, server, models=()) as opened:
        yield opened


async def ids(arena):
    return [each.id for each in await roster.listed(arena) if each.kind == Kind.MODEL]


async def test_a_model_is_tried_once_and_its_trial_is_paid_for(arena, server):
    added = await roster.add(arena, " LOCAL:alpha ")
    assert (added.id, added.name, roster.spec_of(added).price) == ("local:alpha", "alpha", PRICE)
    assert await roster.add(arena, "local:alpha") == await roster.get(arena, "Local:Alpha") == added
    assert server.calls == 1
    sql = "SELECT total(spent_usd), total(reserved_usd) FROM spending"
    spent, reserved = await arena.db.read(lambda tx: tx.execute(sql).fetchone())
    assert spent > reserved == 0


async def test_with_the_money_gone_only_a_free_model_is_tried(tmp_path, server):
    async with open_arena(tmp_path, server, models=(), daily_cap_usd=0) as arena:
        with pytest.raises(CapReached):
            await roster.add(arena, "local:alpha")
        assert server.calls == 0
        await roster.add(arena, "local:beta", details=Details(price=roster.read_price("0")))
        assert await ids(arena) == ["local:beta"]


@pytest.mark.parametrize(
    ("first", "second"),
    [({}, {"effort": "high"}), ({"effort": "high"}, {}), ({"temperature": 0}, {"temperature": 1})],
)
async def test_other_settings_need_an_id_of_their_own(arena, first, second):
    await roster.add(arena, "local:alpha", tuning=Tuning(**first))
    with pytest.raises(Refusal, match="an id of its own"):
        await roster.add(arena, "local:alpha", tuning=Tuning(**second))
    await roster.add(arena, "local:alpha", model_id="other", tuning=Tuning(**second))
    assert await ids(arena) == ["local:alpha", "other"]


async def test_two_models_racing_for_an_id_cannot_both_have_it(arena):
    adding = (roster.add(arena, f"local:{model}", model_id="x") for model in ("alpha", "beta"))
    outcomes = await asyncio.gather(*adding, return_exceptions=True)
    assert sum(isinstance(each, Refusal) for each in outcomes) == 1


@pytest.mark.parametrize("model_id", ["", "a,b", "a b", "-x", "é", "x" * 101, "House-easy", "person-1"])
async def test_a_bad_id_is_refused_before_any_call(arena, server, model_id):
    with pytest.raises(Refusal, match=r"[iI]d"):
        await roster.add(arena, "local:alpha", model_id=model_id)
    assert (server.calls, await ids(arena)) == (0, [])


async def test_a_removed_model_keeps_its_history_and_comes_back_as_it_was(arena):
    added = await roster.add(arena, "local:alpha", details=Details(name="A", price=Price(input=0, output=0)))
    await play(arena, models=(added.id, "house-easy"), seed=1)
    board = await boards.leaderboard(arena, "spyfall")
    await roster.remove(arena, added.id)
    assert (await ids(arena), await boards.leaderboard(arena, "spyfall")) == ([], board)
    with pytest.raises(Refusal, match="Add it again"):
        await roster.edit(arena, added.id, Details(enabled=True))
    assert await roster.add(arena, "local:alpha") == added


async def test_an_edit_changes_only_what_it_names(arena):
    added = await roster.add(arena, "local:alpha", details=Details(vendor="Acme"))
    edited = await roster.edit(arena, added.id, Details(name="A\nB", colour="10A37F"))
    assert edited == added.model_copy(update={"name": "A B", "colour": "#10a37f"})
    for bad in (Details(), Details(colour="red"), Details(name="x" * 61, vendor="Other")):
        with pytest.raises(Refusal):
            await roster.edit(arena, added.id, bad)
    assert await roster.edit(arena, added.id, Details(vendor="")) == edited.model_copy(
        update={"vendor": None}
    )


async def test_suggestions_put_small_chat_models_first_and_follow_what_is_typed(arena, server):
    server.models = {"embed-small": None, "gemini-pro": PRICE, "big-mini": PRICE}
    assert [s.model for s in await roster.suggest(arena, most=2)] == ["local:big-mini", "local:gemini-pro"]
    assert [(s.model, s.price) for s in await roster.suggest(arena, "PRO local:")] == [
        ("local:gemini-pro", PRICE)
    ]


def test_prices_are_read_as_people_write_them():
    assert roster.read_price("$0.25, $2") == roster.read_price("0.25/2") == Price(input=0.25, output=2)
    assert roster.read_price("1,2,0.1") == PRICE


@pytest.mark.parametrize("typed", ["", "3", "-1,2", "nan,1", "1,5,2,5", "cheap"])
def test_an_unclear_price_is_refused(typed):
    with pytest.raises(Refusal, match="INPUT,OUTPUT"):
        roster.read_price(typed)
