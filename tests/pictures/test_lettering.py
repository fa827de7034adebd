import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.pictures.lettering import drawable, fitted, font, width, wrapped
from tests.pictures.samples import AWKWARD


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Tomás", "Tomás"),
        ("Toma\u0301s", "Tomás"),
        ("Дмитрий", "Дмитрий"),
        ("山田", "ShanTian"),
        ("𝓕𝓪𝓷𝓬𝔂", "Fancy"),
        (AWKWARD[4], "Zalgo"),
        ("🦊🔥Bob🔥", "Bob"),
        ("🦊", ":fox:"),
        ("a\n\tb\x00", "a b"),
        ("\u200b\u202e", "?"),
        ("", ""),
    ],
)
def test_names_keep_what_the_font_has_and_spell_out_the_rest(name, shown):
    assert drawable(name) == shown


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(), max_size=60) | st.sampled_from(AWKWARD), st.integers(40, 600))
def test_any_text_fits_its_room_with_no_missing_glyph(text, room):
    line = fitted(text, 22, room)
    box = bytes(font(22).getmask("山"))
    assert any(box)
    assert all(bytes(font(22).getmask(character)) != box for character in line)
    assert width(line, 22) <= room


def test_only_a_name_that_is_too_long_gets_an_ellipsis():
    assert fitted("Marguerite", 22, 200) == "Marguerite"
    assert fitted("Marguerite", 22, 80).endswith("…")


def test_wrapping_leaves_the_overflow_on_the_last_line():
    assert wrapped("one two three four", 22, 60, 2) == ["one", "two three four"]
