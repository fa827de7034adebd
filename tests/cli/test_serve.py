import io
import os
import signal
import stat
from pathlib import Path

import pytest
from filelock import FileLock

from bot.cli import first_run
from bot.settings import load_settings
from tests.cli.stand_ins import TOKEN, in_background
from tests.model_server import ModelServer


def test_without_a_terminal_it_names_what_is_missing(bluffhouse):
    assert "DISCORD_TOKEN" in bluffhouse("serve").refusal


def test_a_wrong_token_is_a_refusal(bluffhouse, discord_server, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "wrong")
    assert "rejected DISCORD_TOKEN" in bluffhouse("serve").refusal


def test_it_serves_alone_and_stops_cleanly_on_sigterm(bluffhouse, discord_server, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    discord_server.on_connect = lambda: os.kill(os.getpid(), signal.SIGTERM)
    ran = bluffhouse("serve")
    assert ran.status == 0
    assert discord_server.connecting.is_set()
    assert "Traceback" not in ran.err
    with FileLock("data/serve.lock", blocking=False):
        assert "already serving" in bluffhouse("serve").refusal


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_set_up_checks_secrets_and_keeps_the_rest_of_the_file(
    bluffhouse, discord_server, monkeypatch, capsys, encoding
):
    secrets = iter(["", "wrong", "two words", f"Bot {TOKEN}", "bad-key", "sk-#1$"])
    monkeypatch.setattr("typer._click.termui.hidden_prompt_func", lambda _: next(secrets))
    monkeypatch.setattr("sys.stdin", io.StringIO("9\n1\n2, 77\n"))
    with in_background(ModelServer(key="sk-#1$")) as server:
        before = f"# café\r\nDISCORD_TOKEN=\r\nPROVIDER__OPENROUTER__URL={server.url}"
        Path(".env").write_bytes(before.encode(encoding))
        first_run.walk_through()
    out = capsys.readouterr().out
    assert all(
        part in out for part in ("rejected", "refused the key", "Added openrouter:beta", "client_id=42")
    )
    assert not [secret for secret in load_settings().secrets() if secret in out]
    assert sorted(load_settings().secrets()) == [TOKEN, "sk-#1$"]
    assert Path(".env").read_bytes().decode(encoding).startswith(before.replace("N=", f"N='{TOKEN}'"))
    assert stat.S_IMODE(Path(".env").stat().st_mode) == 0o600
