import re

import pytest
from rich.color import Color

from bot.cli import story
from bot.cli.screen import Screen

HEADERS = [">#", "Team", ">Mean points", ">95% interval", "Game", "Note", ">Invalid\nmoves"]
ROW = ["1", "Interviewer", "0.44", "0.00–1.17", "84ae48xq", "It was stopped in the terminal.", "12.5%"]


@pytest.mark.parametrize("width", [30, 50, 80, 120])
def test_a_table_fits_the_screen_without_breaking_a_word(width, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    Screen().table(HEADERS, [ROW])
    out = capsys.readouterr().out

    assert max(map(len, out.splitlines())) <= width
    assert set(" ".join(HEADERS + ROW).replace(">", "").split()) <= set(out.split())
    assert out.count("Interviewer") == len(re.findall("─+", out))
    assert (out.count("Interviewer") == 1) == (width >= 80)


def luminance(rgb):
    linear = [(part / 255) ** 2.2 for part in rgb]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05


def test_colours_read_on_dark_and_light_terminals():
    colours = [*map(Color.from_ansi, story._COLOURS.values()), Screen().get_style("yellow").color]
    for colour in colours:
        own = luminance(colour.get_truecolor())
        assert min(luminance((255, 255, 255)) / own, own / luminance((30, 30, 30))) > 2.95, colour


def test_a_lone_person_among_ais_is_told_one_goal_once(bluffhouse):
    said = bluffhouse("play", "bot-among-us", "--human", typed="/leave\n").out
    said = " ".join(said.replace("│", "").split())

    assert said.count("Last to the final two") == 1
    assert "People win when" not in said


def test_a_long_claim_follows_its_speech(bluffhouse):
    out = bluffhouse("play", "among-us", "--seed", 5).out

    assert re.search(r"^ +(suspects \w+ and )?claims to have been in", out, re.MULTILINE)
    assert not re.search(r"claims to have been in \w+,[^:\n]*:", out)


def test_a_vote_that_was_only_said_is_pointed_out(bluffhouse):
    words = ["play", "bot-among-us", "--human", "--seed", 1]
    name = re.search(r"2 Vote (\w+)", bluffhouse(*words, typed="/leave\n").out)[1]
    said = bluffhouse(*words, typed=f"vote {name}\nvote wisely\n/vote {name}\n/leave\n").words

    assert said.count("only said aloud") == said.count(f"✓ Vote {name}") == 1
    assert f"type /vote {name}" in said


def test_a_narrow_menu_keeps_each_hint_whole(bluffhouse, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    out = bluffhouse("play", "among-us", "--human", "--seed", 2, typed="/leave\n").out

    assert re.search(r"\(Security\)\n    2 ticks, via Upper Engine\n", out.partition("▶")[2])


def test_a_title_in_the_rules_has_its_own_line(bluffhouse):
    assert re.search(r"(?m)^Locations *$", bluffhouse("rules", "spyfall").out)
