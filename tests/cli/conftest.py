"""Runs the real command in this process, in an empty folder, with only loopback to call."""

import json
import logging
import os
import sys
from dataclasses import dataclass

import pytest
from discord.http import Route

from bot.cli.main import main
from bot.providers.provider import BUILT_IN
from bot.settings import Settings
from tests.cli.stand_ins import DiscordServer, in_background
from tests.model_server import ModelServer


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert (self.status, self.err) == (0, "")
        return json.loads(self.out)

    @property
    def words(self):
        """The output, however it was wrapped."""
        return " ".join(self.out.split())

    @property
    def refusal(self):
        assert self.status != 0
        assert 1 <= len(self.err.splitlines()) <= 2
        assert "Something went wrong" not in self.err
        return self.err


@pytest.fixture
def bluffhouse(tmp_path, monkeypatch, capsys):
    """Call it with the command's words, and with `typed` for its standard input."""
    monkeypatch.chdir(tmp_path)
    for key in list(os.environ):
        if key in [*Settings.names(), "FORCE_COLOR", "NO_COLOR"] or key.startswith("PROVIDER__"):
            monkeypatch.delenv(key)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    monkeypatch.setattr(Route, "BASE", "http://127.0.0.1:1")
    for name in BUILT_IN:
        monkeypatch.setitem(BUILT_IN, name, f"http://127.0.0.{2 + list(BUILT_IN).index(name)}:1/v1")

    def run(*words, typed=""):
        script = tmp_path / "typed.txt"
        script.write_bytes(typed if isinstance(typed, bytes) else typed.encode())
        with script.open(encoding="utf-8") as stdin, monkeypatch.context() as patch:
            patch.setattr(sys, "stdin", stdin)
            status = main([str(word) for word in words])
        return Ran(status, *capsys.readouterr())

    yield run
    logging.captureWarnings(False)


@pytest.fixture
def model_server(bluffhouse, monkeypatch):
    """The provider `local`."""
    with in_background(ModelServer()) as server:
        monkeypatch.setenv("PROVIDER__LOCAL__URL", server.url)
        yield server


@pytest.fixture
def discord_server(bluffhouse, monkeypatch):
    with in_background(DiscordServer()) as server:
        monkeypatch.setattr(Route, "BASE", server.url)
        yield server
