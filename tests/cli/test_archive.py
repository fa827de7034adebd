import json

import pytest

from tests import s3_server


@pytest.fixture
def s3(bluffhouse, monkeypatch):
    with s3_server.moto() as url:
        store = s3_server.S3(url)
        for key, value in store.settings.items():
            monkeypatch.setenv(key.upper(), value)
        yield store


def test_commands_keep_the_bucket_in_step_and_one_restores_it(bluffhouse, s3, monkeypatch):
    monkeypatch.setenv("AWS_PROFILE", "another-programs")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "another-programs")
    kept, deleted = (bluffhouse("play", "spyfall", "--json").json["id"] for _ in range(2))
    assert s3.games().keys() == {kept, deleted}
    assert bluffhouse("games", "delete", deleted, "--yes").status == 0
    assert s3.games().keys() == {kept}
    board = bluffhouse("leaderboard", "spyfall", "--json").json
    assert "empty folder" in bluffhouse("archive", "restore").refusal
    monkeypatch.setenv("DATA_DIR", "new")
    assert bluffhouse("archive", "restore", "--json").json == {"restored": 1, "problems": []}
    assert bluffhouse("leaderboard", "spyfall", "--json").json == board
    assert bluffhouse("archive", "sync", "--all", "--json").json["uploaded"] == 2


def test_a_store_that_is_down_fails_no_game_and_the_doctor_says_so(bluffhouse, s3, monkeypatch):
    def archive_check():
        return next(
            each for each in json.loads(bluffhouse("doctor", "--json").out) if each["check"] == "archive"
        )

    with s3_server.refusing() as url, monkeypatch.context() as patch:
        patch.setenv("ARCHIVE_ENDPOINT", url)
        ran = bluffhouse("play", "spyfall", "--json")
        assert (ran.status, "Nothing is lost" in ran.err) == (0, True)
        assert "ARCHIVE_ENDPOINT" in bluffhouse("archive", "sync").refusal
        assert archive_check()["state"] == "fault"
    assert "Objects waiting: 2" in archive_check()["detail"]
    assert "Objects sent: 2" in bluffhouse("archive", "sync").words
    assert [*s3.games()] == [json.loads(ran.out)["id"]]
