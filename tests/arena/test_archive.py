import asyncio
import json
import logging
import subprocess
import sys
import threading

import pytest

from bot.arena import archiving, boards, records, restoring, roster, starting, upkeep
from bot.arena.importing import ImportRequest, import_logs
from bot.arena.starting import MatchRequest, Person
from bot.settings import Settings
from games.core import Refusal
from storage import archive, history, seasons
from storage.bucket import Bucket
from storage.matches import Search, Viewer
from tests import s3_server
from tests.arena.arenas import open_arena, play, until
from tests.arena.importing import logs
from tests.s3_server import S3

OPERATOR = Viewer(operator=True)
MEMBER = Person(member="424242424242424242", name="Wilhelmina")


@pytest.fixture(scope="module", params=["moto", "seaweed"])
def server(request, tmp_path_factory):
    real = request.param == "seaweed"
    with s3_server.seaweed(tmp_path_factory.mktemp("weed")) if real else s3_server.moto() as url:
        yield request.param, url


@pytest.fixture
def s3(server):
    return S3(server[1])


@pytest.fixture
async def arena(tmp_path, s3):
    async with open_arena(tmp_path / "data", **s3.settings) as opened:
        yield opened


@pytest.fixture
async def empty(tmp_path, s3):
    async with open_arena(tmp_path / "empty", **s3.settings) as opened:
        yield opened


async def imported(arena, folder, count=1):
    games = [{f"Game {n}": logs.summary(winner=1 + n % 4)} for n in range(1, count + 1)]
    logs.write(folder / "logs", {**logs.GAME, "summary.json": logs.lines(games)})
    return (await import_logs(arena, ImportRequest(path=folder / "logs"))).last_id


async def forfeited(arena):
    live = await starting.start(arena, MatchRequest(game="spyfall", people=(MEMBER,), server="77"))
    seat = next(seat.name for seat in live.record.seats if seat.competitor.startswith("person-"))
    live.stop("It was stopped.", by_seat=seat)
    return await live.run()


async def everything(arena):
    """All that a restore must bring back."""
    found = []
    for record in await records.search(arena, OPERATOR, Search()):
        _, events = await records.replay(arena, OPERATOR, record.id)
        found.append((record.model_dump(exclude={"number"}), events))
        found.append(await arena.db.read(lambda tx, r=record: history.steps(tx, r.number)))
    for season in [None, *await arena.db.read(seasons.names)]:
        for game in arena.games:
            board = await boards.leaderboard(arena, game, season=season, server="77")
            rows = [
                each.model_dump(exclude={"name"} if each.kind == "person" else None)
                for each in board.standings
            ]
            found.append((board.season, rows))
    return [*found, await roster.listed(arena, removed=True)]


async def test_games_from_before_it_was_on_are_uploaded_by_date(tmp_path, s3):
    async with open_arena(tmp_path / "data") as arena:
        old, played = await imported(arena, tmp_path), await play(arena)
        await starting.start(arena, MatchRequest(game="spyfall"))
        with pytest.raises(Refusal, match="archive is off"):
            await archiving.sync(arena)
    async with open_arena(tmp_path / "data", **s3.settings, archive_region="eu-west-2") as arena:
        assert (await archiving.sync(arena)).waiting == 0
        assert (await archiving.sync(arena)).uploaded == 0
    assert s3.keys() == sorted(
        [f"games/2026/03/05/{old}.json", f"games/{played.started_at:%Y/%m/%d}/{played.id}.json"]
    )
    stored = s3.games()[played.id]
    assert (stored["format"], stored["version"], stored["result_order"]) == ("bluffhouse-game", 1, 2)


async def test_voiding_blanking_and_deleting_reach_only_their_own_objects(arena, s3, tmp_path):
    await imported(arena, tmp_path, 4)
    _, deleted, voided, blanked = await records.search(arena, OPERATOR, Search())
    await archiving.sync(arena)
    await upkeep.void(arena, voided.id)
    await upkeep.delete(arena, deleted.id)
    sql = "UPDATE events SET event = json_set(event, '$.speech', '') WHERE match = ?"
    await arena.db.write(lambda tx: tx.execute(sql, [blanked.number]).close())
    assert await archiving.sync(arena) == archiving.SyncReport(uploaded=2, deleted=1)
    stored = s3.games()
    assert (stored[voided.id]["status"], deleted.id in stored) == ("void", False)
    assert {event["speech"] for event in stored[blanked.id]["events"]} == {""}


async def test_a_restore_gives_the_same_games_and_boards(arena, empty, s3, tmp_path):
    await imported(arena, tmp_path, 10)
    await archiving.sync(arena)
    late = await starting.start(arena, MatchRequest(game="spyfall", seed=0))
    played = [await play(arena, seed=seed) for seed in (1, 2, 3)]
    await late.run()
    await forfeited(arena)
    await archiving.sync(arena)
    await upkeep.void(arena, played[0].id)
    await upkeep.delete(arena, played[1].id)
    await roster.edit(arena, "acme/wolf", roster.Details(name="Wolf"))
    await upkeep.start_season(arena, "Winter")
    await archiving.sync(arena)
    await archiving.sync(empty)  # As `serve` would, if it were started first.
    assert await restoring.restore(empty) == restoring.RestoreReport(restored=14)
    assert await everything(empty) == await everything(arena)
    assert await empty.db.read(archive.waiting) == 0
    with pytest.raises(Refusal, match="already has games"):
        await restoring.restore(empty)
    assert await imported(empty, tmp_path, 10) is None


async def test_nothing_says_who_a_person_is_and_their_game_stays_private(arena, empty, s3):
    record = await forfeited(arena)
    await archiving.sync(arena)
    whole = b"".join(map(s3.bucket.get, s3.keys(""))).decode()
    assert "person-" in whole
    assert not any(word in whole for word in (MEMBER.member, MEMBER.name, s3_server.SECRET, s3_server.KEY_ID))
    await restoring.restore(empty)
    assert await records.search(empty, Viewer("other"), Search()) == []
    assert [each.id for each in await records.search(empty, Viewer("77"), Search())] == [record.id]
    (standing,) = (await boards.leaderboard(empty, "spyfall", server="77")).standings
    assert (standing.name[:7], standing.losses) == ("Member ", 1)


async def test_objects_that_cannot_be_restored_are_named_and_the_rest_kept(arena, empty, s3, tmp_path):
    match_id = await imported(arena, tmp_path)
    await archiving.sync(arena)
    good = s3.games()[match_id]
    strays = [
        logs.arena_object(),
        {**good, "version": 2},
        {**good, "seats": []},
        good,
        {**good, "id": "twin"},
    ]
    for number, stray in enumerate(strays):
        s3.bucket.put(f"games/stray-{number}.json", json.dumps(stray).encode())
    s3.bucket.delete(archive.ROSTER)
    report = await restoring.restore(empty)
    causes = ("bluffhouse import", "newer", "two sides", "second copy", "roster.json", "rated last")
    assert all(cause in problem for cause, problem in zip(causes, report.problems, strict=True))
    assert report.restored == 2
    assert (await boards.leaderboard(empty, "among-us", season="imported")).standings[0].games == 2


async def test_uploads_outlast_an_outage_and_a_restart(tmp_path, s3):
    with s3_server.refusing() as url:
        async with open_arena(tmp_path / "data", **s3.settings | {"archive_endpoint": url}) as arena:
            match_id = await imported(arena, tmp_path)
            with pytest.raises(Refusal, match="ARCHIVE_ENDPOINT"):
                await archiving.sync(arena)
    async with open_arena(tmp_path / "data", **s3.settings) as arena:
        await archiving.sync(arena)
    assert [*s3.games()] == [match_id]


async def test_a_new_bucket_gets_everything(arena, s3, tmp_path):
    await imported(arena, tmp_path, 2)
    await archiving.sync(arena)
    other = S3(s3.url)
    other.bucket.create_if_missing()
    async with open_arena(tmp_path / "data", **other.settings) as moved:
        await archiving.sync(moved)
    assert other.games() == s3.games()


async def test_a_stalled_upload_holds_up_no_game_and_loses_no_change(arena, s3, tmp_path, monkeypatch):
    match_id, put, stalled, go_on = await imported(arena, tmp_path), Bucket.put, [], threading.Event()
    monkeypatch.setattr(Bucket, "put", lambda *call: (stalled.append(call), go_on.wait(20), put(*call)))
    syncing = asyncio.create_task(archiving.sync(arena))
    await until(lambda: len(stalled) == 2)
    played = await play(arena)
    await upkeep.void(arena, match_id)
    assert not syncing.done()
    go_on.set()
    await syncing
    assert {key: game["status"] for key, game in s3.games().items()} == {
        match_id: "void",
        played.id: "completed",
    }


async def test_the_uploader_backs_off_and_one_bad_object_holds_up_no_other(
    arena, s3, tmp_path, monkeypatch, caplog
):
    put, refused = Bucket.put, ["games/2026/"]

    def choosy(bucket, key, body):
        if key.startswith(tuple(refused)):
            raise Refusal("No.")
        put(bucket, key, body)

    monkeypatch.setattr(Bucket, "put", choosy)
    monkeypatch.setattr(archiving, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(archiving, "LONGEST_WAIT", 0.04)
    caplog.set_level(logging.WARNING)
    await imported(arena, tmp_path, 20)
    uploader = asyncio.create_task(archiving.keep_in_step(arena))
    await until(lambda: len(caplog.records) >= 4)
    assert [record.args[1] for record in caplog.records[:3]] == [0.02, 0.04, 0.04]
    assert len(s3.keys()) == 19
    refused.clear()
    await until(lambda: len(s3.keys()) == 20)
    uploader.cancel()
    await asyncio.wait([uploader])


async def test_a_wrong_secret_is_named(server, s3, tmp_path):
    if server[0] == "moto":
        pytest.skip("moto takes any secret.")
    async with open_arena(tmp_path / "data", **s3.settings | {"archive_secret_key": "wrong"}) as arena:
        with pytest.raises(Refusal, match="Check ARCHIVE_SECRET_KEY"):
            await archiving.check(arena)


def test_a_bucket_without_its_own_keys_is_refused():
    with pytest.raises(Refusal, match="ARCHIVE_KEY_ID and ARCHIVE_SECRET_KEY"):
        Settings(archive_bucket="games")
    assert Settings(archive_bucket="games", archive_key_id="a", archive_secret_key="b").secrets() == [
        "a",
        "b",
    ]


def test_boto3_is_not_loaded_while_the_archive_is_off():
    code = "import sys, bot.arena.restoring; sys.exit('botocore' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
