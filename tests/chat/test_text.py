import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.chat.text import escape, length


@pytest.mark.parametrize(
    "words",
    [
        "@everyone",
        "<@123456789012345678>",
        "<#123456789012345678>",
        "<t:0:R>",
        "</stop:1>",
        "https://example.com",
        "DISCORD.gg/abc",
        "[here](https://example.com)",
        "# Big",
        "-# The host says",
        "> quoted",
        "1. first",
        "2027. a year",
        "one\n-# two",
        "||hidden|| **bold** `code`",
    ],
)
def test_markup_links_and_tags_show_as_typed(words):
    escaped = escape(words)
    assert re.sub(r"\\(.)", r"\1", escaped).replace("\u200b", "") == words.replace("\n", " ")
    unescaped = re.sub(r"\\.", "x", escaped)
    assert not re.search(r"(?i)@\w|[<*`|\[\n]|://|discord\.|^[#>-]|^\d+\.", unescaped)


@settings(derandomize=True, max_examples=200)
@given(st.text(alphabet="\\*<@😀a ", max_size=80), st.integers(2, 60))
def test_escaped_text_fits_its_limit_and_ends_in_no_loose_backslash(words, limit):
    escaped = escape(words, limit)
    assert length(escaped) <= limit
    assert not re.sub(r"\\.", "", escaped).endswith("\\")
