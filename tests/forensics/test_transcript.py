import json

import pytest

from bot.forensics.transcript import Line, Vote, from_events, read_transcript
from games.bot_among_us.facts import Briefed, Eliminated, Said, Voted
from games.core import Event, Refusal, Thought

HELLO = '{"round": 1, "at": 2.5, "speaker": "Zoë", "text": "hi\u2028 🙂\\u001b"}'
VOTE = '{"round": 1, "at": 9, "speaker": "Bea", "vote": "Zoë"}'
ENTRIES = (
    Line(round=1, at=2.5, speaker="Zoë", text="hi 🙂"),
    Vote(round=1, at=9, speaker="Bea", target="Zoë"),
)


def read(tmp_path, content):
    path = tmp_path / "chat.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_transcript(path)


@pytest.mark.parametrize(
    "content",
    [
        f"{HELLO}\n{VOTE}",
        f"\n{VOTE}\r\n  \r\n{HELLO}\r\n",
        f"{HELLO}\r{VOTE}\r",
        f"{HELLO}\n{VOTE}\n".encode("utf-8-sig"),
        f"{HELLO}\r\n{VOTE}\r\n".encode("utf-16"),
        f'{HELLO}\n{{"round": "1", "at": "9", "speaker": " Bea ", "text": null, "vote": "ZOË", "ai": true}}',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content).entries == ENTRIES


def changed(**fields):
    return json.dumps({"round": 1, "at": 3, "speaker": "Bea", "text": "hi"} | fields)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"round": 1,', "it isn't valid JSON"),
        ("[" * 5000, "it isn't valid JSON"),
        ("[1]", "it isn't a JSON object"),
        ('{"round": 1, "at": 3, "text": "hi"}', '"speaker" is missing'),
        (changed(at="soon"), '"at": input should be a valid number'),
        (changed(at=float("nan")), '"at": input should be'),
        (changed(round=True), '"round": input should be a number'),
        (changed(speaker=" "), '"speaker": a name can\'t be blank'),
        (changed(text="a" * 4001), '"text": .* at most 4000 characters'),
        (changed(text=None), 'it needs either "text" or "vote"'),
        (changed(vote="Zoë"), 'it needs either "text" or "vote"'),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_gets_its_number_and_the_cause(tmp_path, row, cause):
    with pytest.raises(Refusal, match=f"chat.jsonl, line 3: {cause}"):
        read(tmp_path, f"{HELLO}\n\n{row}\n{VOTE}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no chat"),
        (VOTE.encode("cp1252"), "line 1: it isn't UTF-8"),
        (" " * 5_000_001, "limit of 5 MB"),
        ("\n".join(changed(speaker=f"P{number}") for number in range(101)), "101 speakers"),
    ],
    ids=["empty", "legacy encoding", "large", "crowded"],
)
def test_an_unusable_file_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(tmp_path, content)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Refusal, match="No such file"):
        read_transcript(tmp_path / "gone.jsonl")


def test_a_stored_match_gives_chat_and_votes_and_nothing_on_who_is_a_model():
    happened = [
        (Briefed(seat="Dex", role="ai", reverse=False), ""),
        (Thought(), "I am the AI"),
        (Said(seat="Dex", round=1), "hello"),
        (Voted(voter="Bea", target="Dex", purpose="mayor", round=1), ""),
        (Voted(voter="Bea", target="Dex", purpose="elimination", round=1), ""),
        (Eliminated(seat="Dex", role="ai", round=1, by_mayor=False), ""),
    ]
    events = [
        Event(kind=fact.kind, at=at, chapter="", audience=None, text="", speech=speech, fact=fact)
        for at, (fact, speech) in enumerate(happened)
    ]
    assert from_events(Event.model_validate_json(event.model_dump_json()) for event in events).entries == (
        Line(round=1, at=2, speaker="Dex", text="hello"),
        Vote(round=1, at=3, speaker="Bea", target="Dex", support=True),
        Vote(round=1, at=4, speaker="Bea", target="Dex"),
    )
