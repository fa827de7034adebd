import json
from pathlib import Path

from bot.chat.permissions import NEEDED
from tests.cli.stand_ins import TOKEN


def faults(ran):
    assert ran.refusal
    return {each["check"]: each["detail"] for each in json.loads(ran.out) if each["state"] == "fault"}


def test_a_sound_set_up_passes_and_spends_nothing(bluffhouse, discord_server, model_server, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    discord_server.guilds = [{"id": "1", "name": "Club", "permissions": str(NEEDED.value)}]
    ran = bluffhouse("doctor")
    passed = {line.split()[1] for line in ran.out.splitlines() if line.startswith("ok")}
    assert passed >= {"settings", "token", "permissions", "providers", "database"}
    assert (ran.status, model_server.calls) == (0, 0)


def test_each_fault_comes_with_its_fix(bluffhouse, discord_server, model_server, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    monkeypatch.setenv("PROVIDER__LOCAL__URL", model_server.url.removesuffix("/v1"))
    discord_server.guilds = [{"id": "1", "name": "Club", "permissions": "0"}]
    Path("data").mkdir()
    Path("data/bluffhouse.db").write_text("Not a database. " * 100)
    found = faults(bluffhouse("doctor", "--json"))
    assert "Manage Webhooks" in found["permissions"]
    assert f"PROVIDER__LOCAL__URL={model_server.url}" in found["providers"]
    assert "bluffhouse.db" in found["database"]


def test_a_missing_token_and_a_model_without_its_provider_are_faults(bluffhouse, model_server, monkeypatch):
    bluffhouse("models", "add", "local:alpha")
    monkeypatch.delenv("PROVIDER__LOCAL__URL")
    assert faults(bluffhouse("doctor", "--json")).keys() == {"token", "models"}


def test_a_misspelt_setting_is_named(bluffhouse):
    Path(".env").write_text("DISCORD_TOKN=x\n")
    assert "Did you mean DISCORD_TOKEN" in faults(bluffhouse("doctor", "--json"))["settings"]
