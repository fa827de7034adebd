from random import Random

import pytest

from games.core import Setup, Strength, visible
from games.spyfall.moves import Abstain, Accuse, Guess
from tests.games.selfplay import house_scripts, play_out, step_for
from tests.games.spyfall.table import play, table, talk, vote


def choice_of(game, match, seat, strength=Strength.HARD):
    script = game.house(strength, seat, Random(1))
    for event in visible(match.events, seat):
        script.observe(event)
    return script.decide(match.decisions[seat])


def spy_wins(game, spy, rest, games=40):
    strengths, wins = {"spy": spy, "non-spy": rest}, 0
    for seed in range(games):
        match = game.start(Setup(seed=seed))
        play_out(match, house_scripts(game, match, lambda seat: strengths[seat.role]))
        wins += match.outcome.winner == "spy"
    return wins


def test_hard_beats_easy_in_both_roles(game):
    even = spy_wins(game, Strength.HARD, Strength.HARD)
    assert spy_wins(game, Strength.EASY, Strength.HARD) < even < spy_wins(game, Strength.HARD, Strength.EASY)
    assert 12 <= even <= 28


@pytest.mark.parametrize("strength", Strength)
def test_no_line_is_repeated_and_every_choice_has_a_thought(game, strength):
    for seed in range(5):
        match = game.start(Setup(seed=seed, size=12, people=1, options={"rounds": 40}))
        steps = play_out(match, house_scripts(game, match, lambda seat: strength))
        lines = [event.speech for event in visible(match.events, None) if event.speech]
        assert len(lines) == len(set(lines))
        assert all(step.thought for step in steps)


@pytest.mark.parametrize("question", ["is it cold", "blorp?", "is there sand", "are you the spy"])
def test_the_same_question_again_and_again_gets_new_answers(game, question):
    match, answers = table(game, rounds=40), []
    for _ in range(13):
        play(match, "Arlo", "ask", target="Bea", question=question)
        choice = choice_of(game, match, "Bea")
        answers.append(choice.move.answer)
        match.apply(step_for(match.decisions["Bea"], choice, 0))
        for target in ("Cleo", "Arlo"):
            vote(match)
            talk(match, target)
        vote(match)
    assert len(set(answers)) == 13


@pytest.mark.parametrize("strength", Strength)
def test_a_non_spy_answers_a_typed_question_on_topic_and_truthfully(game, strength):
    match = table(game, location="Polar Station")
    play(match, "Arlo", "ask", target="Bea", question="is it cold in here")
    cold = game.listener.lore.topics["temperature"].traits["cold"]
    assert choice_of(game, match, "Bea", strength).move.answer in cold.lines


def test_the_spy_guesses_once_people_have_said_too_much(game):
    match = table(game)
    talk(match, "Bea", "what did you bring", "a towel")
    assert choice_of(game, match, "Dex").move == Abstain()
    vote(match)
    talk(match, "Cleo", "whats the worst part", "sand gets everywhere, and the seagulls")
    vote(match)
    talk(match, "Arlo", "do you feel safe", "sure, there's a lifeguard")
    assert choice_of(game, match, "Dex").move == Guess(location="Beach")


@pytest.mark.parametrize(
    ("answer", "move"),
    [("the nurses are slow", Accuse(target="Dex")), ("the sunburn", Abstain()), ("you, mostly", Abstain())],
)
def test_a_non_spy_accuses_only_for_an_answer_that_does_not_fit(game, answer, move):
    match = table(game)
    talk(match, "Dex", "whats the worst part", answer)
    assert choice_of(game, match, "Bea").move == move


@pytest.mark.parametrize(
    ("accusers", "move"), [(["Arlo"], Abstain()), (["Arlo", "Cleo"], Accuse(target="Dex"))]
)
def test_a_non_spy_joins_two_accusers_but_not_one(game, accusers, move):
    match = table(game)
    talk(match, "Dex")
    vote(match, **dict.fromkeys(accusers, "Dex"))
    talk(match, "Cleo")
    assert choice_of(game, match, "Bea").move == move
