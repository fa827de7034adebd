import json
from random import Random

from assets import read_text
from games.core import Setup, Strength, visible
from tests.games.bot_among_us.table import GAME, say, settle, table
from tests.games.selfplay import house_scripts, play_out

TALK = json.loads(read_text("bot_among_us/house_talk.json"))


def choice(match, offers=slice(None), seed=0):
    script = GAME.house(Strength.HARD, "Max", Random(seed))
    for event in visible(match.events, "Max"):
        script.observe(event)
    decision = match.decisions["Max"]
    return script.decide(type(decision)(decision.id, "Max", "", decision.offers[offers])).move


def test_an_accused_house_player_defends_itself():
    match = settle(table())
    say(match, "Ann", "max is a bot")
    assert choice(match).message in [
        line.format(name="ann", quarry="bot") for line in TALK["casual"]["defend"]
    ]


def test_a_house_player_votes_for_whoever_writes_like_a_machine():
    match = settle(table())
    for seat in ("Ann", "Bob", "Di"):
        say(match, seat, "no clue")
    say(match, "Cy", "I believe that we should all consider the evidence, and then decide.")
    assert {choice(match, slice(1, 2), seed).target for seed in range(10)} == {"Cy"}


def human_wins(humans, ais, games=30):
    wins = 0
    for seed in range(games):
        match = GAME.start(Setup(seed=seed, options={"models": 2}))
        play_out(match, house_scripts(GAME, match, lambda seat: ais if seat.role == "ai" else humans))
        wins += match.outcome.winner == "human"
    return wins


def test_a_stronger_house_player_wins_more_on_either_side():
    middle = human_wins(Strength.MEDIUM, Strength.MEDIUM)
    assert human_wins(Strength.EASY, Strength.MEDIUM) < middle < human_wins(Strength.HARD, Strength.MEDIUM)
    assert human_wins(Strength.MEDIUM, Strength.HARD) < middle < human_wins(Strength.MEDIUM, Strength.EASY)
