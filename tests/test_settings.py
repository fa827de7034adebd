import os
import re
from pathlib import Path

import pytest

from bot.settings import Settings, load_settings
from games.core import Refusal

ROOT = Path(__file__).parents[1]
CLEAN = "DISCORD_TOKEN=abc.def\n# Café\nOPERATOR_IDS=1,2\nDAILY_CAP_USD=7.5\nLOG_LEVEL=DEBUG\n"
MEANT = Settings(discord_token="abc.def", operator_ids=(1, 2), daily_cap_usd=7.5, log_level="DEBUG")


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    return os.environ


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings(tmp_path / ".env")

    return load


def test_with_nothing_set_spending_is_capped_and_no_provider_is_on(tmp_path):
    settings = load_settings(tmp_path / ".env")
    assert (settings.daily_cap_usd, settings.server_cap_usd, settings.member_cap_usd) == (5, 2, 1)
    assert (settings.providers(), settings.secrets(), settings.data_dir) == ({}, [], Path("data"))


def test_the_example_gives_the_defaults_and_explains_every_setting():
    assert load_settings(ROOT / ".env.example") == Settings()
    blocks = (ROOT / ".env.example").read_text(encoding="utf-8").split("\n\n")
    explained = {
        key for block in blocks if block[0] == "#" for key in re.findall(r"(?m)^(?:# )?(\w+)=", block)
    }
    assert explained >= {*Settings.names(), *(f"PROVIDER__LOCAL__{part}" for part in ("URL", "KEY", "RPM"))}


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.replace("\n", "\r\n").encode(code) for code in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r"),
        CLEAN.lower().replace("=", " = ").replace("1,2", "1, 2,").strip(),
        CLEAN.replace("DISCORD_TOKEN=abc.def", 'export DISCORD_TOKEN="abc.def " # mine').replace(
            "7.5", "$7.5"
        ),
        CLEAN + "DAILY_CAP_USD=\nOPENAI_API_KEY= # later\nDATA_DIR=''\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(load, content):
    assert load(content) == MEANT


def test_the_environment_wins_unless_it_is_empty(load, environment):
    environment.update(DAILY_CAP_USD="0", DISCORD_TOKEN=" ")
    assert load(CLEAN) == MEANT.model_copy(update={"daily_cap_usd": 0})


def test_keys_and_addresses_switch_providers_on(load, environment):
    environment["PROVIDER__MY_BOX__KEY"] = "k${2}"
    settings = load(
        "OPENROUTER_API_KEY=k1\nPROVIDER__OPENROUTER__RPM=20\nPROVIDER__TOGETHER__RPM=5\n"
        "PROVIDER__MY_BOX__URL=http://localhost:11434/v1/\n"
    )
    assert [(each.name, each.url, each.rpm) for each in settings.providers().values()] == [
        ("openrouter", "https://openrouter.ai/api/v1", 20),
        ("my_box", "http://localhost:11434/v1", None),
    ]
    assert settings.secrets() == ["k1", "k${2}"]
    assert "k1" not in repr((settings, settings.providers()))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "\n\nOPENROUTER_KEY=sk-SECRET",
            "line 3: OPENROUTER_KEY is not a setting. Did you mean OPENROUTER_API_KEY",
        ),
        ("COLOUR=SECRET", "COLOUR is not a setting"),
        ("PROVIDER_LOCAL_KEY=SECRET", "double underscores"),
        ("PROVIDER__LOCAL__KEY=SECRET", "Set PROVIDER__LOCAL__URL"),
        ("PROVIDER__LOCAL__URL=localhost:8080", "PROVIDER__LOCAL__URL.*looks like http://"),
        ("PROVIDER__LOCAL__URL=http://me:SECRET@localhost/v1", "address alone"),
        ("PROVIDER__OPENAI__RPM=0", "PROVIDER__OPENAI__RPM"),
        ("sk-SECRET", "line 1: write each setting as NAME=value"),
        ("a9SECRETx0==", "line 1: that is not a setting"),
        ('DISCORD_TOKEN="SECRET', "close any quotes"),
        ("DISCORD_TOKEN=Bot SECRET", "DISCORD_TOKEN.*space"),
        ("DISCORD_TOKEN=“SECRET”", "DISCORD_TOKEN has odd quotes"),
        ('DATA_DIR="C:\\temp\\new"', "DATA_DIR.*without quotes"),
        ("DATA_DIR=café".encode("cp1252"), "UTF-8"),
        *((f"DAILY_CAP_USD={amount}", "DAILY_CAP_USD") for amount in ("-1", "nan", "inf", "1,50", "SECRET")),
        ("OPERATOR_IDS=1,@SECRET", "OPERATOR_IDS in"),
        pytest.param("#" * 200_000, "too large", id="huge"),
    ],
)
def test_a_mistake_is_named_and_no_value_is_shown(load, content, message):
    with pytest.raises(Refusal, match=message) as caught:
        load(content)
    assert "SECRET" not in str(caught.value)
    assert caught.value.__context__ is None


@pytest.mark.parametrize(
    "key", ["DAILY_CAP_UDS", "DISCORD_BOT_TOKEN", "OPEN_ROUTER_API_KEY", "PROVIDER__X__ULR"]
)
def test_a_near_miss_in_the_environment_is_named(load, environment, key):
    environment[key] = "1"
    with pytest.raises(Refusal, match=f"{key} in the environment.*Did you mean"):
        load("")


def test_other_programs_variables_are_left_alone(load, environment):
    others = (
        "PROVIDER LOGLEVEL TF_LOG_LEVEL XDG_DATA_DIRS AZURE_OPENAI_API_KEY OPENAI_BASE_URL OPENAI_API_BASE"
    )
    environment.update(dict.fromkeys(others.split(), "x"))
    assert load("") == Settings()


def test_a_file_that_notepad_renamed_is_noticed(tmp_path):
    (tmp_path / ".env.txt").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(Refusal, match="Rename it"):
        load_settings(tmp_path / ".env")
