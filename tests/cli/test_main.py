import os
import subprocess
import sys

import pytest

from bot.cli.main import COMMANDS


def test_help_loads_nothing_heavy():
    code = "import sys; from bot.cli.main import main; main([]); print(sorted(sys.modules), file=sys.stderr)"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert all(name in ran.stdout for name in COMMANDS)
    assert not [name for name in ("pydantic", "rich", "discord", "asyncio") if f"'{name}'" in ran.stderr]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(bluffhouse, command):
    ran = bluffhouse(command, "-h")
    assert ran.status == 0
    assert f"Usage: bluffhouse {command}" in ran.out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("plya", "Did you mean 'play'"),
        ("play", "GAME"),
        ("play chess", "no game called 'chess'"),
        ("play spyfall --players 3", "4 to 12 seats"),
        ("play spyfall --players many", "--players"),
        ("play spyfall --models house-hrd", "Did you mean house-hard"),
        ("play spyfall --option rounds", "NAME=VALUE"),
        ("play spyfall --option rounds=0", "Option rounds"),
        ("play spyfall --option pace=1", "no option called pace"),
        ("play spyfall --human --reveal", "secrets"),
        ("leaderboard spyfall --role impostor", "spy or non-spy"),
        ("leaderboard spyfall --season never", "no season"),
        ("games list --status lost", "completed"),
        ("games list --limit 0", "--limit"),
        ("games list --game chess", "no game called"),
        ("games show nothing", "no game with the id"),
        ("replay \x1b[2J", "no game with the id"),
        ("models add gpt", "provider:model-id"),
        ("models add openai:gpt", "OPENAI_API_KEY"),
        ("models search", "No provider"),
        ("models remove house-easy", "house player"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(bluffhouse, words, cause):
    ran = bluffhouse(*words.split(), "--json")
    assert cause in ran.refusal
    assert "\x1b" not in ran.err
    assert ran.out == ""
    assert bluffhouse("games", "list", "--json").json == []


def test_an_unexpected_error_is_one_line_without_its_words(bluffhouse, monkeypatch):
    def fail():
        raise ValueError("sk-secret")

    monkeypatch.setattr("bot.cli.session.load_settings", fail)
    ran = bluffhouse("games", "list")
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert "sk-secret" not in ran.err


def test_a_closed_pipe_is_quiet_and_leaves_no_game_running(bluffhouse):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "bot", "play", "among-us"]
    ran = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True, check=False)
    os.close(writer)
    assert ran.stderr == ""
    assert [game["status"] for game in bluffhouse("games", "list", "--json").json] == ["failed"]
