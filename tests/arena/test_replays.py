import re
from base64 import b64encode
from hashlib import sha256
from html.parser import HTMLParser
from unittest.mock import patch

import pytest

from bot.arena import cards, records, replays
from bot.arena.replay_page import replay_page
from bot.arena.replays import Mark, Pager
from bot.pictures.ship import MOST_SCENES
from games.core import clean_text, visible
from storage.matches import Viewer
from tests.arena.arenas import open_arena, play
from tests.arena.stored import HOSTILE, event, said, store, store_hostile, thought
from tests.pictures import samples

GAMES = ["spyfall", "among-us", "bot-among-us"]
MEETING = [
    thought("Red", "Blame Blue."),
    thought("Blue", "Red did it."),
    event("voted", "Green votes.", tallied=True),
    said("Blue", "It was Red."),
    said("Red", "I was in Admin."),
    event("false_claim", "False claim: Red was not.", to=(), seat="Red"),
    event("located", to=()),
]


def gist(told):
    return [(line.event.speech or line.event.text, line.thought, line.lie) for line in told]


def test_a_speech_carries_its_thought_and_its_lie():
    assert gist(replays.lines(MEETING)) == [
        ("Green votes.", "", ""),
        ("It was Red.", "Red did it.", ""),
        ("I was in Admin.", "Blame Blue.", "False claim: Red was not."),
    ]


def test_a_seat_sees_its_own_thoughts_and_no_marked_lies():
    assert gist(replays.lines(MEETING, "Blue"))[1:] == [
        ("It was Red.", "Red did it.", ""),
        ("I was in Admin.", "", ""),
    ]


@pytest.mark.parametrize(
    "after", [[event("ejected", "Out."), said("Red", "Hi")], [said("Red", "Hi", chapter="2")]]
)
def test_a_thought_stays_behind_once_the_table_has_moved_on(after):
    told = replays.lines([thought("Red", "Vote Blue."), *after])
    assert (told[0].mark, told[-1].thought) == (Mark.THOUGHT, "")


@pytest.mark.parametrize(
    ("between", "chapter", "kept"),
    [
        (event("countdown", "Ten seconds."), "Round 1", "Red's reason."),
        (event("meeting", "Red reports.", chapter="Meeting", caller="Red"), "Meeting", "Red's reason."),
        (event("meeting", "Blue reports.", chapter="Meeting", caller="Blue"), "Meeting", ""),
    ],
)
def test_a_thought_follows_its_words_past_a_countdown_or_into_the_meeting_it_calls(between, chapter, kept):
    thoughts = [thought(name, f"{name}'s reason.") for name in ("Red", "Blue")]
    assert replays.lines([*thoughts, between, said("Red", "Hi", chapter=chapter)])[-1].thought == kept


def test_ballots_are_grouped_by_target_with_abstentions_last():
    (line,) = replays.lines([event("ballots", "Votes.", votes={"A": None, "B": "A", "C": "B", "D": "B"})])
    assert list(line.voters.items()) == [("B", ["C", "D"]), ("A", ["B"]), (None, ["A"])]


@pytest.mark.parametrize("game", GAMES)
async def test_the_pages_hold_every_line_once_in_every_point_of_view(tmp_path, game):
    async with open_arena(tmp_path) as arena:
        record = await play(arena, game, seed=3)
        _, events = await records.replay(arena, Viewer(), record.id)
        pager = Pager(arena, lambda line: 1, room=7)
        for seat in (None, *(each.name for each in record.seats)):
            pages = (await pager.outline(record, seat)).pages
            paged = [replays.lines(await pager.events(record, page.positions)) for page in pages]
            seen = events if seat is None else visible(events, seat)
            assert gist(line for page in paged for line in page) == gist(replays.lines(seen))
            assert all(0 < len(page) <= 7 for page in paged)
            words = {each for line in gist(replays.lines(seen)) for each in line}
            assert {each.speech or each.text for each in seen} - {""} <= words


async def test_a_match_is_read_whole_only_once(tmp_path):
    async with open_arena(tmp_path) as arena:
        record = await store(arena, "long", events=[said("Red", str(n)) for n in range(500)])
        pager = Pager(arena, lambda line: 1, room=10)
        await pager.outline(record)
        with patch("storage.history.events", side_effect=AssertionError):
            events = await pager.events(record, (await pager.outline(record)).pages[30].positions)
        assert [each.speech for each in events] == [str(n) for n in range(300, 310)]


async def test_more_ballots_than_the_picture_holds_keep_the_last(tmp_path):
    async with open_arena(tmp_path) as arena:
        record, game = await store(arena, "many"), arena.game("spyfall")
    held = [event("ballots", chapter=f"Round {n}", votes={"Blue": "Red"}) for n in range(1, 31)]
    assert cards.votes(game, record, held).alt.startswith("Who voted for whom: the last 20. Round 11:")
    assert cards.votes(game, record, [event("ballots", votes={"Blue": None})]) is None


def test_a_long_film_keeps_its_first_and_last_moments():
    game, match = samples.played()
    with patch("bot.pictures.ship.animation", side_effect=lambda scenes: scenes):
        kept, scenes = cards.film(game, match.events * 30), game.scenes(match.events)
    assert (len(kept), kept[0], kept[-1]) == (MOST_SCENES, scenes[0], scenes[-1])


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


async def page_of(arena, record):
    result, events = await records.replay(arena, Viewer(), record.id)
    return replay_page(arena.game(record.game), result, events), events


@pytest.mark.parametrize("game", GAMES)
async def test_the_page_tells_the_whole_game_and_loads_nothing(tmp_path, game):
    async with open_arena(tmp_path) as arena:
        page, events = await page_of(arena, await play(arena, game, seed=3))
    parsed = Parsed(page)
    assert all(
        (each.speech or each.text) in parsed.text for each in events if not each.speaker or each.speech
    )
    addresses = [attrs[key] for _, attrs in parsed.tags for key in ("src", "href") if key in attrs]
    assert all(each.startswith(("data:", "#")) for each in addresses + re.findall(r"url\((.{5})", page))
    assert ("data:image/gif" in page) == (game == "among-us")
    digest = b64encode(
        sha256(re.search("<style>(.*)</style>", page, re.DOTALL)[1].encode()).digest()
    ).decode()
    assert f"default-src 'none'; style-src 'sha256-{digest}';" in page


async def test_the_page_marks_who_did_not_see_each_line(tmp_path):
    async with open_arena(tmp_path) as arena:
        events = [event("killed", "A kill.", to=("Red", "Green")), said("Red", "Hello.")]
        page, _ = await page_of(arena, await store(arena, "seen", events=events))
    classes = [attrs.get("class", "").split() for _, attrs in Parsed(page).tags]
    assert [each for each in classes if "line" in each] == [["line", "kill", "not-1"], ["line", "speech"]]


async def test_markup_stays_text_in_the_page(tmp_path):
    async with open_arena(tmp_path) as arena:
        page, _ = await page_of(arena, await store_hostile(arena))
    parsed = Parsed(page)
    assert parsed.text.count(clean_text(HOSTILE)) > 10
    assert [tag for tag, _ in parsed.tags if tag in ("script", "style", "img")] == ["style", "img"]
    assert not {"\x1b", "\u202e"} & set(page)
