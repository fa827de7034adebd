import json
from pathlib import Path

from tests.model_server import random_brain, user_text

CHAT = [
    {"round": 1, "at": at, "speaker": speaker, "text": text}
    for at in range(0, 50, 10)
    for speaker, text in [
        ("Bea", "lol"),
        ("Cy", "nah"),
        ("Dex", f"Thank you all, [red]kindly[/red], for such a thoughtful discussion, number {at}."),
    ]
]


def write_chat(rows=CHAT):
    Path("chat.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return "chat.jsonl"


def test_a_file_gives_the_contracts_fields_and_its_text_stays_text(bluffhouse):
    first = bluffhouse("analyze", write_chat(), "--json").json["seats"][0]
    assert first.keys() >= {"name", "score", "severity", "verdict", "evidence"}
    assert first["evidence"][0].keys() >= {"label", "round", "quote"}
    assert first["name"] == "Dex"
    assert "[red]kindly[/red]" in bluffhouse("analyze", "chat.jsonl").words


def test_what_is_wrong_is_named(bluffhouse):
    assert "line 2" in bluffhouse("analyze", write_chat([CHAT[0], {"round": 1}])).refusal
    assert "Can't read other.jsonl" in bluffhouse("analyze", "other.jsonl").refusal
    assert "no game with the id" in bluffhouse("analyze", "abcd2345").refusal
    assert "no model called" in bluffhouse("analyze", write_chat(), "--judge", "nobody").refusal


def test_a_game_is_judged_and_only_its_models_lines_reach_the_training_file(bluffhouse, model_server):
    assert bluffhouse("models", "add", "local:alpha", "--id", "alpha").status == 0
    game = bluffhouse("play", "bot-among-us", "--models", "alpha,house-easy", "--seed", 1, "--json").json
    play = random_brain()
    model_server.brain = lambda body: (
        ("report", {"findings": []}) if "Call report" in user_text(body) else play(body)
    )
    judged = bluffhouse("analyze", game["id"], "--judge", "alpha").words
    assert "played by alpha" in judged
    assert "local:alpha" in judged
    assert bluffhouse("labels", "review", "review.csv").status == 0
    assert "no approved rows" in bluffhouse("labels", "build", "review.csv", "train.jsonl").refusal
    header, *rows = Path("review.csv").read_text(encoding="utf-8").splitlines()
    assert all("Some words" in row for row in rows)
    Path("review.csv").write_text(f"{header}\n{rows[0][:-2]}yes\n{rows[1]}\n", encoding="utf-8")
    assert bluffhouse("labels", "build", "review.csv", "train.jsonl").status == 0
    assert Path("train.jsonl").read_text().count("Some words") == 1
