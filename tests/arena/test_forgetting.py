import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from unittest.mock import patch

import pytest

from bot.arena import (
    analysis,
    archiving,
    boards,
    forgetting,
    profiles,
    recalculation,
    records,
    restoring,
    starting,
)
from bot.arena.arena import DATABASE_FILE
from bot.arena.blanking import BLANK
from bot.arena.boards import Method
from bot.arena.forgetting import Forgetting, forget
from bot.arena.gallery import Gallery
from bot.arena.lobbies import Lobbies
from bot.arena.starting import MatchRequest, Person
from bot.providers.meter import CapReached
from games.core import Refusal
from storage import archive, carried, competitors, files, spectators, spending, threads
from storage.bucket import Bucket
from storage.lobbies import Plan
from storage.matches import Viewer
from storage.servers import ServerSettings
from storage.spending import Payer
from tests import s3_server
from tests.arena.arenas import open_arena, play, until
from tests.arena.test_analysis import finds_everyone_polite
from tests.model_server import ModelServer, hang, legal_moves, random_brain, user_text

WILHELMINA = Person(member="424242424242424242", name="Wilhelmina Quirk")
OTTO = Person(member="515151515151515151", name="Ottokar")
LINES = {WILHELMINA: "I tune harpsichords in Zanzibar", OTTO: "My marmalade won a rosette"}
HERS = (WILHELMINA.member, "wilhelmina", "quirk", "harpsichords", "zanzibar", "she sounds musical")
OPERATOR, HOST = Viewer(operator=True), Payer("77", WILHELMINA.member)
NOW = datetime.now(UTC)
GAMES = ("spyfall", "among-us", "bot-among-us")


def parrot(body):
    """A model that quotes her, guesses her name and thinks about her, once it has heard her."""
    if "\nLegal moves: " not in user_text(body):
        return finds_everyone_polite(body)
    name, arguments = random_brain()(body)
    if "Zanzibar" in user_text(body):
        echo = "Who would tune harpsichords in Zanzibar? Is that you, wilhelmina?"
        free = arguments.keys() - legal_moves(body)[name].keys()
        arguments |= {**dict.fromkeys(free, echo), "thought": "She sounds musical."}
    return name, arguments


@pytest.fixture(scope="module")
def s3_url():
    with s3_server.moto() as url:
        yield url


@pytest.fixture
def s3(s3_url):
    return s3_server.S3(s3_url)


@pytest.fixture
async def server():
    async with ModelServer(parrot, record=False) as server:
        yield server


@pytest.fixture
async def arena(tmp_path, server, s3):
    async with open_arena(tmp_path / "data", server, **s3.settings, member_cap_usd=2) as arena:
        yield arena


async def seated(arena, game="spyfall", server="77", models=("alpha", "beta")):
    request = MatchRequest(game=game, people=tuple(LINES), models=models, server=server, payer=HOST)
    with patch("secrets.randbits", return_value=5):
        return await starting.start(arena, request)


async def played(arena, *where, **more):
    """Both people speak whenever they may, and nobody waits for a timer."""
    live = await seated(arena, *where, **more)
    running, answered = asyncio.create_task(live.run()), set()
    while not running.done():
        for person, line in LINES.items():
            decision = live.shown.decisions.get(live.seat_of(person.member))
            if decision and (decision.due or (person, decision.id) not in answered):
                offer = min(decision.offers, key=lambda offer: offer.move.command != "say")
                given = {each.name: line for each in offer.move.arguments() if each.limit}
                given |= {name: values[0] for name, values in offer.choices.items() if values}
                with suppress(Refusal):
                    await live.move(decision.seat, decision.id, offer.move.name, given)
                    answered.add((person, decision.id))
        await asyncio.sleep(0)
        live.hurry()
    return running.result()


def on_disk(arena):
    """Which of her words are in the raw bytes of any file: the database, its log, or anything else."""
    raw = b"".join(path.read_bytes() for path in arena.settings.data_dir.rglob("*") if path.is_file())
    return {word for word in HERS if word.encode() in raw.lower()}


def in_bucket(s3):
    raw = b"".join(s3.bucket.get(key) for key in s3.keys(""))
    return {word for word in HERS if word.encode() in raw.lower()}


async def standings(arena):
    return {
        (game, server, each.id): each.model_dump(exclude={"rank", "name"})
        for game in GAMES
        for server in ("77", "88")
        for each in (await boards.leaderboard(arena, game, server=server)).standings
    }


async def her_ids(arena):
    return {each.id for each in await arena.db.read(lambda tx: competitors.people_of(tx, WILHELMINA.member))}


async def test_nothing_of_hers_stays_anywhere_and_nobody_elses_rating_moves(arena, s3, tmp_path):
    games = [*[await played(arena, game) for game in GAMES], await played(arena, "spyfall", "88")]
    await analysis.analyse(arena, OPERATOR, games[2].id, "alpha", HOST)
    await boards.leaderboard(arena, "bot-among-us", server="77", method=Method.FIT)
    lobbies = Lobbies(arena)
    await lobbies.save(
        lobby := await lobbies.create(Plan(game="spyfall"), "77", [1], WILHELMINA, ServerSettings(), NOW)
    )
    await lobbies.close(lobby)
    shown = threads.Thread(
        match=games[0].id, server="77", channel=1, thread=2, host=lobby.host, plan=lobby.plan
    )
    await arena.db.write(lambda tx: threads.add(tx, shown))
    await arena.db.write(lambda tx: threads.set_reminders(tx, WILHELMINA.member, True))
    await archiving.sync(arena)
    ids, before = await her_ids(arena), await standings(arena)
    others = {key: standing for key, standing in before.items() if key[2] not in ids}
    assert (on_disk(arena), in_bucket(s3)) == ({*HERS}, {*HERS} - {WILHELMINA.member, "quirk"})
    assert len(ids) == 2
    assert others != before

    assert await forget(arena, WILHELMINA.member) == Forgetting(found=True, games=4)

    assert on_disk(arena) == set()
    await archiving.sync(arena)
    assert in_bucket(s3) == set()
    assert await standings(arena) == others
    await recalculation.recalculate(arena)
    assert await standings(arena) == others
    for game in games:
        result, events = await records.replay(arena, OPERATOR, game.id)
        assert result.record.seats == game.seats
        assert {BLANK, LINES[OTTO]} <= {event.speech for event in events}
    assert "Who would [erased]? Is that you, [erased]?" in {event.speech for event in events}
    assert len((await analysis.analyse_free(arena, OPERATOR, games[2].id)).seats) == len(games[2].seats)
    for server in (None, "77"):
        with pytest.raises(Refusal, match="no record"):
            await profiles.profile(arena, min(ids), server=server)
    assert not (await forget(arena, WILHELMINA.member)).found
    async with open_arena(tmp_path / "rebuilt", **s3.settings) as rebuilt:
        assert (await restoring.restore(rebuilt)).problems == []
        assert (await standings(rebuilt), on_disk(rebuilt)) == (others, set())


async def test_the_fit_drops_her_and_keeps_the_gaps_between_the_rest(arena):
    async def fit():
        board = await boards.leaderboard(arena, "spyfall", server="77", method=Method.FIT, every_game=True)
        return {each.id: each.mu for each in board.standings}

    await played(arena)
    ids, before = await her_ids(arena), await fit()
    await forget(arena, WILHELMINA.member)
    after = await fit()
    assert before.keys() - after.keys() == ids
    assert len({round(mu - before[each], 6) for each, mu in after.items()}) == 1


@pytest.mark.parametrize("arrives", ["roster", "game"])
async def test_a_rebuild_from_a_bucket_that_took_one_object_of_it_blanks_the_rest(
    arena, s3, tmp_path, arrives
):
    games = [await played(arena, models=("house-easy",)) for _ in range(2)]
    await archiving.sync(arena)
    await forget(arena, WILHELMINA.member)
    put = Bucket.put

    def failing(bucket, key, body):
        if (archive.ROSTER if arrives == "roster" else games[0].id) not in key:
            raise Refusal("The store is down.")
        put(bucket, key, body)

    with patch.object(Bucket, "put", failing), pytest.raises(Refusal):
        await archiving.sync(arena)
    assert "zanzibar" in in_bucket(s3)
    assert await arena.db.read(archive.waiting) == 2
    async with open_arena(tmp_path / "rebuilt", **s3.settings) as rebuilt:
        await restoring.restore(rebuilt)
        assert (await standings(rebuilt), on_disk(rebuilt)) == (await standings(arena), set())
        await archiving.sync(rebuilt)
    assert in_bucket(s3) == set()


async def test_a_person_rebuilt_from_the_archive_is_forgotten_by_opaque_id(arena, s3, tmp_path):
    await played(arena, models=("house-easy",))
    await archiving.sync(arena)
    async with open_arena(tmp_path / "rebuilt", **s3.settings) as rebuilt:
        await restoring.restore(rebuilt)
        assert "zanzibar" in on_disk(rebuilt)
        assert (await forget(rebuilt, *await her_ids(arena))).games == 1
        assert on_disk(rebuilt) == set()
        assert not (await forget(rebuilt, "house-easy")).found


async def test_it_waits_for_her_game_and_leaving_is_still_a_loss(arena):
    live = await seated(arena)
    seat = live.seat_of(WILHELMINA.member)
    await live.leave(seat)
    with pytest.raises(Refusal, match="still running"):
        await forget(arena, WILHELMINA.member)
    live.stop("It was stopped.")
    await live.run()
    await forget(arena, WILHELMINA.member)
    lost = (await records.result(arena, OPERATOR, live.record.id)).record.seat(seat)
    assert (lost.forfeit, lost.counted, lost.won) == (True, True, False)


async def test_it_waits_for_a_game_that_she_pays_for(arena):
    await starting.start(arena, MatchRequest(game="spyfall", payer=HOST))
    with pytest.raises(Refusal, match="still running"):
        await forget(arena, WILHELMINA.member)


async def test_a_spectator_cannot_shake_off_a_peek_and_her_calls_go_afterwards(arena):
    live = await starting.start(arena, MatchRequest(game="spyfall", models=("house-easy",), server="77"))
    gallery = Gallery(arena, live, lambda: 0)
    for person in LINES:
        await gallery.call(person, gallery.suspects()[0])
    await gallery.peek(WILHELMINA)
    with pytest.raises(Refusal, match="still running"):
        await forget(arena, WILHELMINA.member)
    number, (her,) = (await live.run()).number, await her_ids(arena)
    crowd = dict(await arena.db.read(lambda tx: spectators.crowd(tx, number)))
    await forget(arena, WILHELMINA.member)
    assert await arena.db.read(lambda tx: spectators.crowd(tx, number)) == [(OTTO.name, crowd[OTTO.name])]
    assert await arena.db.read(lambda tx: spectators.calls(tx, crowd[WILHELMINA.name])) == []
    assert (await arena.db.read(lambda tx: spectators.find(tx, number, her)), on_disk(arena)) == (None, set())


async def test_it_waits_for_a_report_that_would_quote_her(arena, server):
    game = await played(arena, "bot-among-us")
    server.brain = hang
    judging = asyncio.create_task(analysis.analyse(arena, OPERATOR, game.id, "alpha", Payer()))
    await until(lambda: server.in_flight)
    with pytest.raises(Refusal, match="being written"):
        await forget(arena, WILHELMINA.member)
    judging.cancel()
    await asyncio.wait([judging])
    assert (await forget(arena, WILHELMINA.member)).games == 1


@pytest.mark.parametrize(("model", "unit"), [("alpha", 0), ("unpriced", 1)])
async def test_her_cap_still_holds_that_day_and_its_trace_goes_the_next(tmp_path, server, model, unit):
    today = datetime.now(UTC).date().isoformat()
    async with open_arena(tmp_path, server, models=(model,)) as arena:
        for _ in range(2):
            await play(arena, models=(model,), payer=HOST)
            taken = await arena.db.read(lambda tx: spending.taken(tx, today, Payer(member=HOST.member)))
            await forget(arena, WILHELMINA.member)
        assert on_disk(arena) == set()
        assert taken == pytest.approx(await arena.db.read(lambda tx: spending.taken(tx, today, Payer())))
    cap = {("member_cap_usd", "member_cap_tokens")[unit]: taken[unit]}
    async with open_arena(tmp_path, server, models=(model,), **cap) as arena:
        with pytest.raises(CapReached, match=r"host's daily cap of .* has (0|\$0.00|under \S+) left"):
            await play(arena, models=(model,), payer=HOST)
        await arena.db.write(lambda tx: spending.open_account(tx, "later", "9999-01-01", Payer()))
        assert await arena.db.read(lambda tx: carried.spent(tx, today, HOST.member)) == (0, 0)


@pytest.mark.parametrize("obstacle", ["size", "reader"])
async def test_it_says_when_bytes_may_remain_and_compacting_clears_them(arena, monkeypatch, caplog, obstacle):
    await played(arena, models=("house-easy",))
    monkeypatch.setattr(forgetting, "_LOG_TRIES", 1)
    with files.connect(arena.settings.data_dir / DATABASE_FILE) as reader:
        if obstacle == "size":
            monkeypatch.setattr(forgetting, "LIVE_REWRITE_MEGABYTES", 0)
        else:
            reader.executescript("BEGIN; SELECT * FROM events;")
        assert await forget(arena, WILHELMINA.member) == Forgetting(True, 1, compacted=False)
    assert "--compact" in caplog.text
    assert await forgetting.compact(arena)
    assert on_disk(arena) == set()
