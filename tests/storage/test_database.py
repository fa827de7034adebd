import asyncio
import sqlite3
from contextlib import closing
from importlib.resources import files

import pytest

from games.core import Refusal
from storage import seasons
from storage.database import Database, Unwritable
from storage.owners import Owners


def add_season(name, fail=False):
    def work(tx):
        tx.execute("INSERT INTO seasons VALUES (?, 0)", [name])
        if fail:
            raise Refusal("No.")

    return work


async def test_a_failed_job_undoes_its_own_work_and_no_other(tmp_path):
    async with Database.open(tmp_path / "db") as db:
        jobs = [db.write(add_season("a")), db.write(add_season("b", fail=True)), db.write(add_season("c"))]
        results = await asyncio.gather(*jobs, return_exceptions=True)
        assert [type(result) for result in results] == [type(None), Refusal, type(None)]
        assert await db.read(seasons.names) == ["1", "a", "c"]


async def test_queued_writes_are_saved_though_nobody_waits_for_them(tmp_path):
    async with Database.open(tmp_path / "db") as db:
        db.write(add_season("a")).cancel()
        db.write(add_season("b"))
    async with Database.open(tmp_path / "db") as db:
        assert await db.read(seasons.names) == ["1", "a", "b"]


async def test_two_writers_on_one_file_lose_nothing(tmp_path):
    async with Database.open(tmp_path / "db") as one, Database.open(tmp_path / "db") as other:

        async def fill(db, prefix):
            for number in range(50):
                await db.write(add_season(f"{prefix}{number}"))

        await asyncio.gather(fill(one, "a"), fill(other, "b"))
        assert len(await one.read(seasons.names)) == 101


async def test_a_full_disk_fails_the_write_and_the_database_stays_usable(tmp_path):
    async with Database.open(tmp_path / "db") as db:
        await db.write(lambda tx: tx.execute("PRAGMA max_page_count = 1").fetchall())
        with pytest.raises(Unwritable, match="disk is full"):
            await db.write(add_season("x" * 100_000))
        await db.write(add_season("small"))
        assert await db.read(seasons.names) == ["1", "small"]


async def test_a_newer_database_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as newer:
        newer.execute("PRAGMA user_version = 999")
    with pytest.raises(Refusal, match="newer Bluffhouse"):
        async with Database.open(tmp_path / "db"):
            pass


async def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    (tmp_path / "db").write_text("my notes" * 100)
    with pytest.raises(Refusal, match="not a database"):
        async with Database.open(tmp_path / "db"):
            pass
    assert (tmp_path / "db").read_text() == "my notes" * 100


def test_migrations_are_numbered_from_one_with_no_gap_or_repeat():
    numbers = sorted(int(script.name[:4]) for script in files("storage").joinpath("migrations").iterdir())
    assert numbers == list(range(1, len(numbers) + 1))


def test_an_owner_is_gone_as_soon_as_it_ends(tmp_path):
    one, other = Owners(tmp_path), Owners(tmp_path)
    with one.present():
        assert not other.is_gone(one.me)
        assert not one.is_gone(one.me)
    assert other.is_gone(one.me)
