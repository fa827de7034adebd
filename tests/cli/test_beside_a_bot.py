import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from threading import Event

from storage import competitors
from tests.cli.serving import serving, wait_for
from tests.model_server import random_brain


def query(sql):
    with closing(sqlite3.connect("data/bluffhouse.db")) as tx:
        return tx.execute(sql).fetchall()


def enrol(member):
    with closing(sqlite3.connect("data/bluffhouse.db", timeout=60)) as tx, tx:
        tx.row_factory = sqlite3.Row
        competitors.enrol_person(tx, "77", member, "Wilhelmina")


def test_commands_work_beside_a_busy_bot_and_leave_its_games_to_it(bluffhouse, model_server, monkeypatch):
    released = Event()

    async def held(body):
        while not released.is_set():  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        return random_brain()(body)

    for model in ("alpha", "beta"):
        assert bluffhouse("models", "add", f"local:{model}", "--id", model).status == 0
    model_server.brain = held
    with serving() as bot:
        match = bot.start("alpha", "beta")
        wait_for(lambda: model_server.in_flight)
        ((owner,),) = query("SELECT owner FROM matches")
        busy = {
            "game": "spyfall",
            "num_games": 5000,
            "model_ids": ["house-easy", "house-hard"],
            "rate_limit": 1,
        }
        bot.call("/api/games/trigger-bulk", busy)
        enrol("42")
        for words in (
            "play spyfall --models house-easy,house-hard",
            "tournament spyfall --games 4 --models house-easy,house-medium",
            "ratings recalculate",
            "leaderboard spyfall",
            "games list",
            "forget 42 --yes",
            "backup live.zip",
        ):
            assert bluffhouse(*words.split(), "--json").json
        assert "No tournament is waiting" in bluffhouse("tournament", "--resume").words
        assert query("SELECT DISTINCT owner FROM matches WHERE status = 'running'") == [(owner,)]
        assert query("SELECT owner FROM tournaments WHERE status = 'running'") == [(owner,)]

        monkeypatch.setenv("HTTP_API_PORT", str(bot.port))
        assert "already serving" in bluffhouse("serve", "--no-discord").refusal
        assert "Stop it first" in bluffhouse("backup", "--restore", "live.zip").refusal
        assert "Stop it first" in bluffhouse("forget", "--compact").refusal
        released.set()
        assert bot.ending(match)["status"] == "completed"
    assert not [line for line in bot.log.read_text().splitlines() if "ERROR" in line or "locked" in line]

    # The backup is of one moment: its ratings follow from its games, and its running game carries on.
    monkeypatch.setenv("DATA_DIR", "restored")
    assert bluffhouse("backup", "--restore", "live.zip").status == 0
    board = bluffhouse("leaderboard", "spyfall", "--json").json
    assert bluffhouse("ratings", "recalculate").status == 0
    assert bluffhouse("leaderboard", "spyfall", "--json").json == board
    assert "still running" in bluffhouse("replay", match).refusal
    with serving() as bot:
        assert bot.ending(match)["status"] == "completed"


def test_no_command_touches_a_database_from_a_newer_version(bluffhouse, monkeypatch):
    bluffhouse("play", "spyfall", "--json")
    query("PRAGMA user_version = 9999")
    before = Path("data/bluffhouse.db").read_bytes()
    monkeypatch.setenv("HTTP_API_PORT", "1")
    for words in ("serve --no-discord", "play spyfall", "games list", "forget 42 --yes"):
        assert "newer Bluffhouse" in bluffhouse(*words.split()).refusal
    assert bluffhouse("backup", "newer.zip").status == 0
    assert Path("data/bluffhouse.db").read_bytes() == before
    monkeypatch.setenv("DATA_DIR", "restored")
    assert "newer Bluffhouse" in bluffhouse("backup", "--restore", "newer.zip").refusal
    assert not Path("restored/bluffhouse.db").exists()
