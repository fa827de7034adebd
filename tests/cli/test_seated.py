import asyncio
import json

import pytest

from bot.cli import menu
from bot.cli.keyboard import Pipe
from games.among_us.moves import Go, Pass, Say, Skip, Vote
from games.core import Decision, Offer, Refusal
from games.registry import GAMES
from games.spyfall.moves import Answer, Ask

ROOMS = tuple(f"Room {letter}" for letter in "ABCDEFGHIJKL")
ASK = (Offer(Ask, {"target": ("Bea", "Dex")}),)
TALK = (Offer(Say, {"suspect": ("Bea", "Dex"), "rooms": ROOMS}), Offer(Pass))
BALLOT = (Offer(Vote, {"target": ("Bea", "Dex")}), Offer(Skip))
WALK = (Offer(Go, {"room": ROOMS}),)


def typed(offers, first, *more):
    decision = Decision("1", "Arlo", "Your move.", offers)
    form = menu.understand(first, decision, menu.items(decision))
    for line in more:
        form.fill(form.question, line)
    assert form.question is None
    return decision.read(form.offer.move.name, form.given)


@pytest.mark.parametrize(
    ("offers", "lines", "move"),
    [
        (ASK, ["2", "Why?"], Ask(target="Dex", question="Why?")),
        (ASK, ["2 Why?"], Ask(target="Dex", question="Why?")),
        (ASK, ["@dex, Why?"], Ask(target="Dex", question="Why?")),
        (ASK, ["Why?", "bea"], Ask(target="Bea", question="Why?")),
        ((Offer(Answer),), ["1"], Answer(answer="1")),
        (TALK, ["2 of us saw it"], Say(text="2 of us saw it")),
        (TALK, ["1", "Him", "2", "1, room c"], Say(text="Him", suspect="Dex", rooms=("Room A", "Room C"))),
        (TALK, ["1", "Hm", "", ""], Say(text="Hm")),
        (TALK, ["pass"], Pass()),
        (TALK, ["/say pass"], Say(text="pass")),
        (BALLOT, ["dex"], Vote(target="Dex")),
        (BALLOT, ["/vote Bea"], Vote(target="Bea")),
        (BALLOT, ["/vote skip"], Skip()),
        (BALLOT, ["3"], Skip()),
        (WALK, ["1", "12"], Go(room="Room L")),
        (WALK, ["go to room b"], Go(room="Room B")),
    ],
)
def test_what_is_typed_becomes_the_move_meant(offers, lines, move):
    assert typed(offers, *lines) == move


@pytest.mark.parametrize(
    ("offers", "line", "cause"),
    [
        (BALLOT, "arlo", "yourself"),
        (BALLOT, "9", "1 to 3"),
        (BALLOT, "not Bea", "isn't a move"),
        (TALK, "/vote Bea", "No vote is open"),
        (TALK, "/pannel", "/help"),
        (TALK, "x" * 401, "limit is 400"),
        (WALK, "/say hello", "moment to speak"),
    ],
)
def test_an_unclear_line_is_never_guessed_at(offers, line, cause):
    with pytest.raises(Refusal, match=cause):
        typed(offers, line)


@pytest.mark.parametrize("game", [game.key for game in GAMES])
def test_a_script_plays_a_whole_game(bluffhouse, game):
    ran = bluffhouse("play", game, "--human", "--seed", 4, "--json", typed="1\n" * 900)
    played = json.loads(ran.out)
    (mine,) = [seat for seat in played["seats"] if seat["competitor_name"] == "You"]
    assert (ran.status, played["status"], mine["defaults"], mine["stand_in"]) == (0, "completed", 0, False)
    assert mine["tallies"]["decisions"] > 0
    others = [seat["name"] for seat in played["seats"] if seat is not mine]
    assert f"You are {mine['name']}" in ran.err
    assert not [name for name in others if f"You are {name}" in ran.err]


def test_a_windows_script_speaks_the_same_words(bluffhouse):
    ran = bluffhouse("play", "bot-among-us", "--human", "--json", typed="olá [b]\r\n".encode("utf-8-sig"))
    assert "olá [b]" in [event["speech"] for event in json.loads(ran.out)["events"]]


@pytest.mark.parametrize("script", ["", "/help\n/panel\n/rules\n/menu\n/leave\n1\n", "/nonsense\n" * 50])
def test_leaving_is_a_loss_on_the_terminals_board(bluffhouse, script):
    ran = bluffhouse("play", "among-us", "--human", typed=script)
    assert (ran.status, ran.err) == (0, "")
    (you,) = bluffhouse("leaderboard", "among-us", "--json").json
    assert (you["name"], you["games"], you["wins"]) == ("You", 1, 0)


def test_at_a_keyboard_a_walk_waits_for_the_person(bluffhouse, monkeypatch):
    monkeypatch.setattr("games.among_us.match.GLANCE_SECONDS", 0)
    monkeypatch.setattr("bot.cli.seated.Pipe", Typist)
    ran = bluffhouse("play", "among-us", "--human", "--seed", 5)
    assert (ran.status, "Tick 3," in ran.out, "Tick 4," in ran.out) == (0, True, False)


class Typist(Pipe):
    scripted = False

    def __init__(self):
        self.lines = iter(["go navigation", "go reactor", None])

    async def read(self):
        await asyncio.sleep(0.2)
        return next(self.lines)
