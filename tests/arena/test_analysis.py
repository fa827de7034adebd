import asyncio
import json

import pytest

from bot.arena import analysis, records, roster, upkeep
from bot.arena.analysis import OFFLINE, analyse
from bot.arena.roster import Details
from bot.forensics.report import Label
from bot.forensics.transcript import from_events
from bot.providers.meter import CapReached
from games.core import Refusal
from storage import competitors, matches
from storage.competitors import Availability, Competitor, Kind
from storage.matches import Viewer
from storage.spending import Payer
from tests.arena.arenas import open_arena, play, until
from tests.model_server import ModelServer, hang, user_text

OPERATOR, HERE = Viewer(operator=True), Viewer("here")


def finds_everyone_polite(body):
    rows = [json.loads(row) for row in user_text(body).splitlines() if row.startswith("{")]
    claims = [
        {"seat": r["speaker"], "label": Label.POLITE, "quotes": [r["text"]]} for r in rows if "text" in r
    ]
    return "report", {"findings": claims}


@pytest.fixture
async def server():
    async with ModelServer(finds_everyone_polite) as server:
        yield server


@pytest.fixture
async def arena(tmp_path, server):
    async with open_arena(tmp_path, server) as arena:
        yield arena


async def stored_game(arena):
    """A scripted game, whose first seats are then given to a person, a model, and a model with a stand-in."""
    record = await play(arena, "bot-among-us", models=("house-easy", "house-hard"), seed=3)

    def reseat(tx):
        record.seats[0].competitor = competitors.enrol_person(tx, "here", "7", "Ann").id
        record.seats[1].competitor = record.seats[2].competitor = "beta"
        record.seats[2].stand_in, record.private, record.server = True, True, "here"
        matches.save(tx, record)

    await arena.db.write(reseat)
    return record


@pytest.fixture
async def record(arena):
    return await stored_game(arena)


async def count(arena, sql):
    return await arena.db.read(lambda tx: tx.execute(f"SELECT {sql}").fetchone()[0])


async def test_a_persons_seat_is_shown_only_to_them_and_the_operator(arena, record):
    person, *others = [seat.name for seat in record.seats]
    whole = await analyse(arena, OPERATOR, record.id, None, Payer())
    assert {seat.name for seat in whole.seats} == {person, *others}
    for posted in (
        await analyse(arena, HERE, record.id, None, Payer()),
        await analysis.analyse_free(arena, HERE, record.id),
    ):
        assert {seat.name for seat in posted.seats} == {*others}
    assert (await analysis.own_seat(arena, HERE, record.id, "7", None, Payer())).name == person
    with pytest.raises(Refusal, match="didn't play"):
        await analysis.own_seat(arena, HERE, record.id, "8", None, Payer())
    with pytest.raises(Refusal, match="no game with the id"):
        await analyse(arena, Viewer("elsewhere"), record.id, None, Payer())


async def test_a_seat_that_did_nothing_is_still_reported(arena, record):
    await arena.db.write(lambda tx: tx.execute("DELETE FROM events"))
    report = await analyse(arena, OPERATOR, record.id, None, Payer())
    assert [seat.verdict for seat in report.seats] == ["Said nothing to judge."] * len(record.seats)


async def test_only_a_blind_game_has_a_report(arena):
    record = await play(arena, models=("house-easy", "house-hard"))
    with pytest.raises(Refusal, match="Only Bot Among Us"):
        await analyse(arena, OPERATOR, record.id, None, Payer())


async def test_requests_from_two_processes_at_once_pay_once(arena, record, server, tmp_path):
    server.delay = 0.05
    async with open_arena(tmp_path, server) as other:
        asked = [analyse(each, OPERATOR, record.id, "alpha", Payer("here")) for each in (arena, arena, other)]
        first, *rest = await asyncio.gather(*asked)
    assert rest == [first, first]
    assert first == await analysis.analyse_free(arena, OPERATOR, record.id)
    assert server.calls == 1
    assert await count(arena, "total(spent_usd) FROM spending WHERE server = 'here'") > 0
    assert await count(arena, "total(reserved_usd) FROM spending") == 0


async def test_each_labeller_has_its_own_report_and_they_go_with_the_match(arena, record):
    for judge in (None, "alpha", "beta", "ALPHA"):
        await analyse(arena, OPERATOR, record.id, judge, Payer())
    assert await count(arena, "count(*) FROM reports") == 3
    await upkeep.delete(arena, record.id)
    assert await count(arena, "count(*) FROM reports") == 0


async def test_a_failed_or_cancelled_analysis_can_be_asked_for_again(arena, record, server):
    server.faults += ["Hello.", "Hello.", hang]
    with pytest.raises(Refusal, match="analysis by local:alpha failed"):
        await analyse(arena, OPERATOR, record.id, "alpha", Payer())
    asking = asyncio.create_task(analyse(arena, OPERATOR, record.id, "alpha", Payer()))
    await until(lambda: server.calls == 3)
    asking.cancel()
    await asyncio.wait([asking])
    assert (await analyse(arena, OPERATOR, record.id, "alpha", Payer())).seats[0].evidence


async def test_a_report_left_half_made_by_a_dead_process_is_made_again(arena, record):
    report = await analyse(arena, OPERATOR, record.id, None, Payer())
    await arena.db.write(lambda tx: tx.execute("UPDATE reports SET report = NULL, owner = 'gone'"))
    assert await analyse(arena, OPERATOR, record.id, None, Payer()) == report


async def test_the_default_judge_is_held_to_the_caps_and_offline_needs_none(tmp_path, server):
    async with open_arena(tmp_path, server, forensic_judge="alpha", member_cap_usd=0) as arena:
        record = await stored_game(arena)
        with pytest.raises(CapReached):
            await analyse(arena, HERE, record.id, None, Payer("here", "7"))
        assert (await analyse(arena, HERE, record.id, OFFLINE, Payer())).labeller.startswith("measured")
    assert server.calls == 0


async def test_a_disabled_model_may_judge_but_no_script_or_removed_or_imported_model(arena, record):
    imported = Competitor(id="logged", kind=Kind.MODEL, name="logged", status=Availability.IMPORT_ONLY)
    await arena.db.write(lambda tx: competitors.save(tx, imported))
    await roster.edit(arena, "alpha", Details(enabled=False))
    await roster.remove(arena, "beta")
    assert (await analyse(arena, HERE, record.id, "alpha", Payer())).labeller.endswith("local:alpha")
    for judge in ("beta", "house-easy", "logged"):
        with pytest.raises(Refusal, match="can't judge"):
            await analyse(arena, HERE, record.id, judge, Payer())


async def test_tells_count_a_models_own_seats_and_prefer_a_judges_report(arena, record, server):
    assert (await analysis.tells(arena, "beta")).seats == 1
    assert server.calls == 0
    await analyse(arena, HERE, record.id, "alpha", Payer())
    assert [(tell.label, tell.share) for tell in (await analysis.tells(arena, "beta")).usual] == [
        (Label.POLITE, 1)
    ]
    assert await analysis.tells(arena, "alpha") == analysis.Tells(0, [])


async def test_review_takes_no_seat_of_a_person_a_house_player_or_a_stand_in(arena, record):
    await play(arena, "bot-among-us", models=("house-easy", "house-hard"))
    [match] = await analysis.for_review(arena, 10)
    assert match.models == {record.seats[1].name}
    assert match.transcript == from_events((await records.replay(arena, OPERATOR, record.id))[1])
