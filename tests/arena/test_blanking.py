import pytest

from bot.arena.blanking import BLANK, blank, spellings
from games.core import Event, Fact


def spoken(*lines):
    return [
        Event(kind="said", at=0, chapter="1", audience=None, text="", speaker=seat, speech=line, fact=Fact())
        for seat, line in lines
    ]


@pytest.mark.parametrize(
    ("said", "reply", "left"),
    [
        ("I teach the oboe in Leeds.", "You TEACH the oboe, in leeds? Odd.", "You [erased]? Odd."),
        ("my cat Bix ate it", "Who says “Bix”? Or 'ate it.'", "Who says “[erased]”? Or '[erased].'"),
        ("I am 14", "Red said I am 14, hm", "Red said [erased], hm"),
        ("as a harpsichordist", "A real harpsichordist!", "A real [erased]!"),
        ("私は大阪に住んでいます", "大阪に住むの?", "[erased]むの?"),
        ("I think it was Blue", "I think so too. Blue it was.", "I think so too. Blue it was."),
        ("no", "no idea", "no idea"),
        ("!!! (.*", "!!! (.*", "!!! (.*"),
    ],
)
def test_a_quote_goes_and_everyday_words_stay(said, reply, left):
    events = blank(spoken(("Blue", reply), ("Red", said), ("Blue", reply)), {"Red"})
    assert [event.speech for event in events] == [reply, BLANK, left]
    assert blank(events, {"Green"}) == events == blank(events, {"Red"})


@pytest.mark.parametrize(
    ("name", "line", "left"),
    [
        (
            "Wilhelmina de Quirk",
            "wilhelmina's de facto quirky, QUIRK",
            "[erased]'s de facto quirky, [erased]",
        ),
        ("Al", "Al, also Sal", "[erased], also Sal"),
        ("Blue", "Blue did it", "Blue did it"),
        ("(.*) erased", "is (.*) erased here", "is [erased] here"),
        ("田中", "田中さんですか", "[erased]さんですか"),
    ],
)
def test_a_name_goes_unless_a_seat_has_it(name, line, left):
    assert blank(spoken(("Blue", line)), {"Red"}, spellings(name, ["Red", "Blue"]))[0].speech == left
