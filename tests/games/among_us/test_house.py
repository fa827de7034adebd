from random import Random

import pytest

from games.among_us.moves import Button, Go, Kill, Report, Skip, Vote
from games.core import Setup, Strength, visible
from tests.games.among_us.staging import GAME, send, staged, turn, witnessed_kill
from tests.games.selfplay import house_scripts, play_out


def choice(match, seat, strength=Strength.HARD):
    script = GAME.house(strength, seat, Random(0))
    for event in visible(match.events, seat):
        script.observe(event)
    return script.decide(match.decision(seat))


@pytest.mark.parametrize("strength", Strength)
def test_a_witness_reports_names_the_killer_and_votes_for_them(strength):
    match = witnessed_kill()
    move = choice(match, "Pink", strength).move
    assert (type(move), move.suspect, move.rooms) == (Report, "Red", ("Cafeteria", "Admin"))
    assert "kill Green" in move.text
    turn(match, Pink="report")
    turn(match)
    assert choice(match, "Pink", strength).move == Vote(target="Red")


@pytest.mark.parametrize("strength", Strength)
def test_a_crewmate_believes_an_eyewitness_in_their_own_words(strength):
    match = witnessed_kill()
    turn(match, Pink=("report", {"text": "omg i SAW red kill them", "suspect": "Red"}))
    turn(match)
    assert choice(match, "Orange", strength).move == Vote(target="Red")


def test_a_crewmate_catches_a_claim_that_leaves_out_where_it_saw_the_speaker():
    match = staged()
    send(match, Red="Medbay", Green="Medbay")
    turn(match, Pink="button")
    turn(match, Red=("say", {"text": "I never left.", "rooms": ["Cafeteria"]}))
    move = choice(match, "Green").move
    assert move.suspect == "Red"
    assert "Red was in Medbay" in move.text


def test_a_strong_crewmate_skips_with_no_evidence():
    match = staged()
    turn(match, Pink="button")
    turn(match)
    assert choice(match, "Green").move == Skip()


def test_a_crewmate_who_sees_a_vent_goes_for_the_button():
    match = staged(cooldown=9)
    send(match, Green="Admin")
    turn(match, Red=("vent", "Admin"))
    assert choice(match, "Green").move == Go(room="Cafeteria")
    assert isinstance(choice(match, "Pink").move, Button)


def test_a_crewmate_who_sees_a_body_on_camera_goes_to_report_it():
    match = staged()
    send(match, Red="Admin", Green="Admin", Pink="Security")
    turn(match, Red=("kill", "Green"), Pink=("watch", "Admin"))
    assert choice(match, "Pink").move == Go(room="Admin")


def test_a_strong_impostor_kills_only_unseen_and_a_weak_one_anyway():
    match = staged()
    send(match, Red="Admin", Green="Admin", Pink="Admin")
    assert not isinstance(choice(match, "Red").move, Kill)
    assert isinstance(choice(match, "Red", Strength.EASY).move, Kill)
    send(match, Pink="Storage")
    assert choice(match, "Red").move == Kill(target="Green")


@pytest.mark.parametrize("strength", Strength)
def test_every_move_has_a_thought_and_only_impostors_make_false_claims(strength):
    liars = set()
    for seed in range(10):
        match = GAME.start(Setup(seed=seed))
        steps = play_out(match, house_scripts(GAME, match, lambda _: strength))
        assert all(step.thought for step in steps)
        liars |= {
            match.seats[seat].role for seat, tally in match.outcome.tallies.items() if tally["false_claims"]
        }
    assert liars == {"impostor"}
