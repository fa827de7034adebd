from typing import Annotated

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.core import Decision, Move, Offer, Pick, Refusal, Text, clean_text


class Report(Move):
    name = "report"
    label = "Report"
    target: Annotated[str, Pick("Who")]
    note: Annotated[str, Text("Note", 10)] = ""
    rooms: Annotated[tuple[str, ...], Pick("Rooms")] = ()


DECISION = Decision("d", "Red", "Go.", (Offer(Report, {"target": ("Blue",), "rooms": ("Hall", "Lab")}),))


def test_arguments_describe_a_moves_fields():
    described = [(each.name, each.required, each.many, each.limit) for each in Report.arguments()]
    assert described == [
        ("target", True, False, None),
        ("note", False, False, 10),
        ("rooms", False, True, None),
    ]


def test_picks_forgive_case_spaces_and_repeats():
    move = DECISION.read("report", {"target": " bLUE ", "rooms": ["lab", "Hall", "LAB"]})
    assert move == Report(target="Blue", rooms=("Lab", "Hall"))


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("fly", {}, "You can: report"),
        ("report", {}, "Who is missing"),
        ("report", {"target": " \u200b "}, "Who is missing"),
        ("report", {"target": "red"}, "can't pick yourself"),
        ("report", {"target": "Green"}, "Choose from Blue"),
        ("report", {"target": ["Blue"]}, "Choose from Blue"),
        ("report", {"target": "Blue", "rooms": ["Lab", 3]}, "Choose from Hall, Lab"),
        ("report", {"target": "Blue", "note": 7}, "must be text"),
        ("report", {"target": "Blue", "note": "x" * 11}, "11 characters, and the limit is 10"),
    ],
)
def test_a_bad_move_is_refused_with_its_cause(name, arguments, message):
    with pytest.raises(Refusal, match=message):
        DECISION.read(name, arguments)


@pytest.mark.parametrize(("note", "kept"), [("x" * 10, "x" * 10), ("x" * 11, "x" * 9 + "…")])
def test_long_text_can_be_cut_to_its_limit(note, kept):
    assert DECISION.read("report", {"target": "Blue", "note": note}, cut=True).note == kept


def test_clean_text_drops_controls_but_keeps_joined_emoji():
    assert clean_text(" a\r\nb\u2028c\x1b\u202e 👩\u200d🚀 ") == "a b c 👩\u200d🚀"


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters(exclude_categories=())))
def test_clean_text_is_one_storable_line_that_cleans_to_itself(text):
    cleaned = clean_text(text)
    assert len(cleaned.encode().decode().splitlines()) <= 1
    assert clean_text(cleaned) == cleaned


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("\u3164\u2800 \uffa0", ""),
        ("a" + "\u0301" * 200 + "b", "a" + "\u0301" * 6 + "b"),
        *((words, words) for words in ("བསྒྲུབས", "ที่นี่", "בְּרֵאשִׁ֖ית", "1️⃣ 👩‍❤️‍👨", "한글")),
    ],
)
def test_blank_letters_and_towers_of_accents_go_but_real_scripts_stay(typed, kept):
    assert clean_text(typed) == kept
