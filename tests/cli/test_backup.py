import errno
import shutil
import stat
from pathlib import Path
from zipfile import ZipFile

import pytest

from storage import files
from tests.players.agents.teams import write_team


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes()
        for path in Path(folder).rglob("*")
        if path.is_file() and path.suffix != ".lock"
    }


@pytest.fixture
def saved(bluffhouse):
    assert bluffhouse("play", "spyfall", "--json").json
    assert "Wrote saved.zip. Games: 1" in bluffhouse("backup", "saved.zip").words
    return Path("saved.zip")


def test_a_restore_brings_back_games_boards_and_playable_agents(bluffhouse, tmp_path, monkeypatch):
    def state():
        return [bluffhouse(*words.split(), "--json").json for words in ("games list", "leaderboard spyfall")]

    assert bluffhouse("agents", "add", write_team(tmp_path / "owls"), "--trusted", "--id", "owls").status == 0
    bluffhouse("play", "spyfall", "--json")
    before, agents = state(), contents("data/agents")
    made = bluffhouse("backup", "--json").json
    assert (made["games"], made["agents"], made["missing"]) == (1, 1, [])

    monkeypatch.setenv("DATA_DIR", "new ?#%/data")
    assert bluffhouse("backup", "--restore", made["file"], "--json").json == made
    assert (state(), contents("new ?#%/data/agents")) == (before, agents)
    for private in (made["file"], "new ?#%/data/bluffhouse.db", "new ?#%/data"):
        assert not stat.S_IMODE(Path(private).stat().st_mode) & 0o077
    played = bluffhouse("play", "spyfall", "--models", "owls,house-easy", "--json").json
    assert {seat["defaults"] for seat in played["seats"] if seat["competitor"] == "owls"} == {0}

    shutil.rmtree("new ?#%/data/agents")
    assert "files of owls were missing" in bluffhouse("backup", "lacking.zip").err


def test_neither_direction_replaces_anything(bluffhouse, saved, monkeypatch):
    bluffhouse("play", "spyfall", "--json")
    data, backup = contents("data"), saved.read_bytes()
    for target in (saved, "data/bluffhouse.db"):
        assert "already exists" in bluffhouse("backup", target).refusal
    assert "already has data" in bluffhouse("backup", "--restore", saved).refusal
    assert (contents("data"), saved.read_bytes()) == (data, backup)

    Path("data/bluffhouse.db").rename("data/bluffhouse.db-wal")
    assert "already has data" in bluffhouse("backup", "--restore", saved).refusal
    assert "no database" in bluffhouse("backup").refusal


def test_a_name_that_is_taken_during_the_backup_is_left_alone(bluffhouse, saved, monkeypatch):
    monkeypatch.setattr(files, "is_sound", lambda _: Path("late.zip").write_text("Another's."))
    assert "File exists" in bluffhouse("backup", "late.zip").refusal
    assert Path("late.zip").read_text() == "Another's."


def test_a_failed_backup_leaves_no_file(bluffhouse, saved, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = {*Path().iterdir()}
    assert "No such file" in bluffhouse("backup", "nowhere/new.zip").refusal
    monkeypatch.setattr(ZipFile, "write", full)
    assert "No space left" in bluffhouse("backup", "new.zip").refusal
    assert {*Path().iterdir()} == before


def zipped(**members):
    with ZipFile("bad.zip", "w") as bundle:
        for name, body in members.items():
            bundle.writestr(name, body)


def database_of(saved):
    with ZipFile(saved) as bundle:
        return bundle.read("bluffhouse.db")


DAMAGE = {
    "absent": lambda saved: None,
    "cut short": lambda saved: Path("bad.zip").write_bytes(saved.read_bytes()[:-500]),
    "changed": lambda saved: Path("bad.zip").write_bytes(
        (raw := saved.read_bytes())[:999] + bytes(99) + raw[1098:]
    ),
    "another zip": lambda saved: zipped(notes=b"Hello."),
    "no database": lambda saved: zipped(**{"bluffhouse.db": b"Hello." * 100}),
    "empty database": lambda saved: zipped(**{"bluffhouse.db": b""}),
    "torn database": lambda saved: zipped(**{"bluffhouse.db": database_of(saved)[:-4096] + bytes(4096)}),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_bad_file_is_refused_and_restores_nothing(bluffhouse, saved, monkeypatch, damage):
    DAMAGE[damage](saved)
    monkeypatch.setenv("DATA_DIR", "new")
    assert "bad.zip" in bluffhouse("backup", "--restore", "bad.zip").refusal
    assert contents("new") == {}
    assert bluffhouse("backup", "--restore", saved).status == 0


def test_a_backup_can_place_nothing_but_the_database_and_agents(bluffhouse, saved, monkeypatch):
    stray = dict.fromkeys(("../stray", "agents/../../stray", ".env"), b"Stray.")
    zipped(**{"bluffhouse.db": database_of(saved)}, **stray)
    monkeypatch.setenv("DATA_DIR", "new")
    assert bluffhouse("backup", "--restore", "bad.zip").status == 0
    assert [path for path, body in contents(".").items() if body == b"Stray."] == [Path("new/agents/stray")]
