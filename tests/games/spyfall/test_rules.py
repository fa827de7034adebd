import pytest

from games.core import Ballots, Expired, Pace, Refusal, Setup, visible
from games.spyfall.rules import indicted_by
from tests.games.spyfall.table import NAMES, miss, play, table, talk, vote


def points(match):
    return [tally["points"] for tally in match.outcome.tallies.values()]


def test_the_default_table_has_six_seats_and_grows_to_fit_its_people(game):
    assert [len(game.start(Setup(seed=1, people=people)).seats) for people in (0, 6, 9)] == [6, 6, 9]


@pytest.mark.parametrize("rounds", [0, 41, "many"])
def test_rounds_out_of_bounds_are_refused(game, rounds):
    with pytest.raises(Refusal, match=r"^Option rounds should be (at least 1|at most 40|a valid integer)"):
        game.start(Setup(seed=1, options={"rounds": rounds}))


def test_only_non_spies_are_told_the_location(game):
    match = table(game)
    for seat in match.seats:
        [briefing] = seen = visible(match.events, seat)
        panel = game.panel(seat, seen)
        assert ("Beach" in briefing.text) == ("Beach" in panel.title) == (seat != "Dex")


def test_people_and_models_are_shown_all_27_locations(game):
    assert len(game.locations) == 27
    assert all(name in game.rules and name in game.instructions for name in game.locations)


@pytest.mark.parametrize("target", ["Arlo", "Bea"])
def test_the_answerer_asks_next_but_not_back_nor_itself(game, target):
    match = table(game)
    talk(match, "Bea")
    vote(match)
    with pytest.raises(Refusal, match="Choose from Cleo, Dex"):
        play(match, "Bea", "ask", target=target, question="And you?")


@pytest.mark.parametrize(
    ("votes", "indicted"),
    [("AABC---", "A"), ("AAA----", None), ("AABB---", None), ("AAA---", None), ("AAB-", "A"), ("----", None)],
)
def test_indictment_takes_over_half_the_table_and_one_leader(votes, indicted):
    assert indicted_by({NAMES[i]: None if to == "-" else to for i, to in enumerate(votes)}) == indicted


@pytest.mark.parametrize(
    ("guess", "votes", "ending", "winner", "scores"),
    [
        ("Beach", {"Arlo": "Dex", "Bea": "Dex", "Cleo": "Dex"}, "right-guess", "spy", [0, 0, 0, 4]),
        ("Bank", {}, "wrong-guess", "non-spy", [1, 1, 1, 0]),
        (None, {"Arlo": "Dex", "Bea": "Dex", "Dex": "Bea"}, "spy-indicted", "non-spy", [1, 1, 1, 0]),
        (None, {"Arlo": "Bea", "Bea": "Dex", "Dex": "Bea"}, "non-spy-indicted", "spy", [0, 0, 0, 4]),
        (None, {}, "out-of-rounds", "spy", [0, 0, 0, 2]),
    ],
)
def test_each_ending_scores_and_reveals_the_deal(game, guess, votes, ending, winner, scores):
    match = table(game, rounds=1)
    talk(match, "Bea")
    if guess:
        play(match, "Dex", "guess", location=guess)
    vote(match, **votes)
    assert (match.outcome.ending, match.outcome.winner, points(match)) == (ending, winner, scores)
    assert all(word in visible(match.events, None)[-1].text for word in ("Dex", "Beach"))


def test_accuracy_counts_only_the_accusations_of_non_spies(game):
    match = table(game, rounds=2)
    talk(match, "Bea")
    vote(match, Arlo="Bea", Dex="Bea")
    talk(match, "Cleo")
    vote(match, Arlo="Dex")
    assert match.outcome.tallies["Arlo"] == {"points": 0, "votes": 2, "votes_hit": 1}
    assert match.outcome.tallies["Dex"]["votes"] == 0


def test_only_the_spy_may_guess_and_no_public_button_says_so(game):
    match = table(game)
    talk(match, "Bea")
    assert [offer.move.name for offer in match.phase.offers] == ["accuse", "abstain"]
    assert {decision.id for decision in match.decisions.values()} == {match.phase.id}
    with pytest.raises(Refusal, match="isn't open to you"):
        play(match, "Arlo", "guess", location="Beach")


def test_accusations_are_shown_only_once_all_are_in(game):
    match = table(game)
    talk(match, "Bea")
    play(match, "Cleo", "accuse", target="Dex")
    assert not any(event.read(Ballots) for event in match.events)
    with pytest.raises(Refusal, match="Your choice is in"):
        play(match, "Cleo", "abstain")
    vote(match, Arlo="Dex")
    assert match.events[-1].text == "Arlo and Cleo accuse Dex. It takes 3 accusers to indict."
    panel = game.panel("Bea", visible(match.events, "Bea"))
    assert "Dex: asked 0, answered 0, accused by Arlo, Cleo" in panel.sections[0].lines


@pytest.mark.parametrize(
    ("options", "targets"),
    [
        ({}, ["Bea", "Cleo", "Dex"]),
        ({}, ["Bea", "Cleo", "Arlo", "Bea", "Cleo", "Arlo"]),
        ({"rounds": 3}, ["Bea", "Cleo"]),
        ({"early_accusations": True}, ["Bea"]),
    ],
)
def test_with_people_accusations_wait_for_every_seat_or_half_the_rounds(game, options, targets):
    match = table(game, people=["Bea"], **options)
    for target in targets:
        assert match.phase.id.startswith("ask")
        talk(match, target)
    assert match.phase.id == f"accuse-{len(targets)}"


def test_a_missed_question_passes_the_turn_to_a_legal_seat(game):
    heirs = set()
    for seed in range(20):
        match = table(game, people=["Bea"], seed=seed)
        talk(match, "Bea")
        miss(match, "Bea")
        heirs |= set(match.decisions)
    assert heirs == {"Cleo", "Dex"}


def test_a_missed_answer_is_silence_and_a_missed_accusation_abstains(game):
    match = table(game)
    play(match, "Arlo", "ask", target="Bea", question="Well?")
    for _ in range(2):
        match.apply(Expired(at=match.next_timer()[1], timer="deadline"))
    told = [event.text for event in visible(match.events, None)]
    assert told[1:] == ["Bea meets Arlo's question with silence.", "Nobody points a finger."]
    assert list(match.decisions) == ["Bea"]


def test_phases_keep_the_tables_pace(game):
    match = game.start(Setup(seed=1, pace=Pace(type_seconds=50, tap_seconds=7)))
    assert match.phase.seconds == 50
    miss(match, match.asker)
    assert match.phase.seconds == 7
