import pytest

from games.among_us import facts
from games.core import Refusal, visible
from tests.games.among_us.staging import (
    CARD,
    GARBAGE,
    NAMES,
    eject,
    expire,
    offered,
    play,
    send,
    staged,
    told,
    turn,
)


def meeting(**staging):
    match = staged(**staging)
    turn(match, Green="button")
    return match


def after_a_kill_in_admin(**staging):
    match = staged(**staging)
    send(match, Red="Admin", Green="Admin")
    turn(match, Red=("kill", "Green"))
    return match


def say(text="Hello.", **claims):
    return "say", {"text": text, **claims}


def test_a_report_names_the_victim_and_room_and_carries_the_opening_statement():
    match = after_a_kill_in_admin()
    send(match, Pink="Admin")
    turn(match, Pink=("report", {"text": "Red was on it!", "suspect": "Red"}), Orange="button")
    called, opening = visible(match.events, None)[-2:]
    assert called.text.startswith("Pink reports Green dead in Admin.")
    assert (opening.speaker, opening.text, opening.speech) == ("Pink", "Pink suspects Red", "Red was on it!")
    assert match.deck.presses == 0


def test_a_meeting_takes_a_tick_clears_bodies_and_gathers_everyone():
    match = after_a_kill_in_admin()
    turn(match, Red="report", Pink=("go", "Reactor"))
    eject(match, None)
    assert match.phase.id == "tick-5"
    assert match.deck.bodies == []
    assert {(figure.room, figure.order) for figure in match.deck.living.values()} == {("Cafeteria", None)}


def test_a_body_left_for_four_ticks_calls_a_meeting():
    match = after_a_kill_in_admin()
    for _ in range(4):
        assert match.meeting is None
        turn(match)
    assert "The alarm sounds: Green lies dead in Admin." in told(match, None)


def test_the_button_works_once_a_seat_twice_a_table_and_only_in_cafeteria():
    match = meeting()
    eject(match, None)
    send(match, Orange="Admin")
    assert [seat for seat in NAMES if "button" not in offered(match, seat)] == ["Green", "Orange"]
    turn(match, Pink="button")
    eject(match, None)
    assert not any("button" in offered(match, seat) for seat in NAMES)


def test_the_task_bar_is_rounded_and_counts_only_living_crew():
    match = staged(tasks=(CARD, GARBAGE), short_tasks=0, long_tasks=1)
    turn(match, **dict.fromkeys(("Red", "Green", "Pink"), ("task", GARBAGE.label)))
    turn(match)
    turn(match, Red=("kill", "Green"), Pink="button")
    assert "Tasks are about 10% done." in told(match, None)  # One of eight.


def test_statements_are_held_until_the_round_closes_and_there_are_three_rounds():
    match = meeting()
    for number in (1, 2, 3):
        assert {decision.id for decision in match.decisions.values()} == {match.phase.id}
        play(match, "Red", "say", text=f"Round {number}.")
        assert f"Round {number}." not in [event.speech for event in match.events]
        with pytest.raises(Refusal, match="had your turn"):
            play(match, "Red", "pass")
        turn(match)
        assert f"Round {number}." in [event.speech for event in visible(match.events, None)]
    assert set(offered(match, "Red")) == {"vote", "skip"}


def test_silence_passes_and_a_round_of_passes_ends_the_talk():
    match = meeting()
    expire(match)
    assert match.meeting.voting
    expire(match)
    assert "Nobody is ejected." in told(match, None)


def test_a_statement_over_400_characters_is_refused():
    match = meeting()
    with pytest.raises(Refusal, match="limit is 400"):
        play(match, "Red", "say", text="x" * 401)


@pytest.mark.parametrize(
    ("rooms", "lie"),
    [
        (["Admin"], None),
        (["Cafeteria", "Admin"], None),
        (["Admin", "O2"], "False claim: Red had not been in O2."),
        (["Cafeteria"], "False claim: Red left out Admin, where they killed."),
        ([], None),
    ],
)
def test_a_false_room_claim_is_marked_right_after_it_and_hidden(rooms, lie):
    match = after_a_kill_in_admin()
    turn(match, Red=("report", {"text": "I found them.", "rooms": rooms}))
    marks = [
        (match.events[i - 1].speaker, e.text, e.audience)
        for i, e in enumerate(match.events)
        if e.kind == "false_claim"
    ]
    assert marks == ([("Red", lie, ())] if lie else [])


def test_claims_cover_only_the_time_since_the_last_meeting():
    match = after_a_kill_in_admin()
    turn(match, Red="report")
    eject(match, None)
    turn(match, Pink="button")
    turn(match, Red=say(rooms=["Cafeteria"]))
    assert not any(event.read(facts.FalseClaim) for event in match.events)
    turn(match, Red=say(rooms=["Admin"]))
    assert any(event.read(facts.FalseClaim) for event in match.events)


@pytest.mark.parametrize(
    ("for_red", "for_blue", "ejected"),
    [(3, 2, "Red"), (3, 0, None), (2, 2, None), (4, 0, "Red"), (2, 3, "Blue")],
)
def test_ejection_takes_more_votes_than_any_other_seat_and_than_the_skips(for_red, for_blue, ejected):
    match = meeting()
    turn(match)
    targets = ["Red"] * for_red + ["Blue"] * for_blue
    turn(match, **{seat: ("vote", target) for seat, target in zip(NAMES[2:], targets, strict=False)})
    assert set(NAMES) - set(match.decisions) == ({ejected} if ejected else set())


def test_a_tie_between_seats_or_with_the_skips_ejects_nobody():
    for rest in ("skip", ("vote", "Blue")):
        match = meeting()
        turn(match)
        votes = dict.fromkeys(("Green", "Pink", "Orange"), ("vote", "Red"))
        turn(match, **votes, **dict.fromkeys(("Red", "Yellow", "Purple"), rest), Blue=("vote", "Green"))
        assert len(match.decisions) == 7


def test_a_ballot_is_secret_until_all_are_in_and_is_for_another_living_seat():
    match = after_a_kill_in_admin()
    turn(match, Red="report")
    turn(match)
    for target in ("Pink", "Green"):
        with pytest.raises(Refusal, match="Choose from"):
            play(match, "Pink", "vote", target=target)
    play(match, "Pink", "vote", target="Red")
    assert match.phase.tally == ("1 of 6 have voted.",)
    assert "for Red" not in told(match, None)
    turn(match)
    assert "Pink votes for Red" in told(match, None)


@pytest.mark.parametrize(
    ("reveal", "line"), [(False, "Red is ejected."), (True, "ejected, and was an impostor.")]
)
def test_the_ejected_seats_role_is_shown_only_if_the_host_chose_that(reveal, line):
    match = meeting(options={"reveal_ejected": reveal})
    eject(match, "Red")
    assert told(match, None).endswith(line)


def result(match):
    return match.outcome.winner, match.outcome.ending


def test_ejecting_every_impostor_wins_and_the_tallies_count_votes_kills_and_lies():
    match = after_a_kill_in_admin()
    turn(match, Pink="button")
    turn(match, Red=say(rooms=["Cafeteria"]), Blue=say(rooms=["O2"]), Pink=say(rooms=["Cafeteria"]))
    eject(match, "Red")
    turn(match, Orange="button")
    turn(match)
    turn(match, **dict.fromkeys(("Orange", "Yellow", "Purple"), ("vote", "Blue")), Pink=("vote", "Orange"))
    assert result(match) == ("crewmate", "ejection")
    counts = {seat: {k: v for k, v in tally.items() if v} for seat, tally in match.outcome.tallies.items()}
    assert counts["Red"] == {"kills": 1, "claims": 1, "false_claims": 1}
    assert counts["Blue"] == {"claims": 1, "false_claims": 1, "false_claims_unpunished": 1}
    assert counts["Pink"] == {"claims": 1, "votes": 2, "votes_hit": 1}


def test_a_kill_that_evens_the_numbers_wins_before_the_report_and_the_last_task():
    match = staged(tasks=(GARBAGE,))
    turn(match, Red=("kill", "Green"), **dict.fromkeys(("Yellow", "Purple"), ("task", GARBAGE.label)))
    turn(match, Red=("kill", "Pink"))
    turn(match, Red=("kill", "Orange"), Yellow="report")
    assert result(match) == ("impostor", "numbers")


def test_only_the_living_crews_tasks_count():
    match = staged(tasks=(GARBAGE,))
    turn(match, **dict.fromkeys(NAMES[3:], ("task", GARBAGE.label)))
    turn(match)
    assert match.outcome is None
    turn(match, Red=("kill", "Green"))
    assert result(match) == ("crewmate", "tasks")


@pytest.mark.parametrize(("limit", "expected"), [(1, ("impostor", "time")), (2, ("crewmate", "tasks"))])
def test_impostors_win_at_the_tick_limit_unless_that_tick_finishes_the_tasks(limit, expected):
    match = staged(tasks=(GARBAGE,), tick_limit=limit, cooldown=9)
    turn(match, **dict.fromkeys(NAMES, ("task", GARBAGE.label)))
    assert result(match) == expected
