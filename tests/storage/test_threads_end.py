import threading
import time

import pytest

from games.core import Refusal
from storage.database import Database


async def test_a_database_that_cannot_be_opened_leaves_no_thread_to_outlive_the_loop(tmp_path, monkeypatch):
    # aiosqlite's thread logs before each job, so this makes it as slow as on a busy machine.
    monkeypatch.setattr("aiosqlite.core.LOG.debug", lambda *_: time.sleep(0.02))
    (tmp_path / "db").write_text("my notes" * 100)
    before = set(threading.enumerate())
    with pytest.raises(Refusal, match="not a database"):
        async with Database.open(tmp_path / "db"):
            pass
    assert [each for each in set(threading.enumerate()) - before if "asyncio" not in each.name] == []
