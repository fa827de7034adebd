import pytest

from benchmarks.chat_pace import measure
from games.bot_among_us.facts import Said, Voted
from games.core import DEADLINE, Cause, Missed, Resumed, visible
from tests.games.bot_among_us.table import (
    close_phase,
    facts,
    play,
    run_until,
    say,
    table,
    tick,
    until_woken,
    vote,
)


def shown_after(line, latency):
    match = table()
    until_woken(match)
    woken = match.now
    say(match, "Max", line, at=woken + latency)
    run_until(match, lambda: facts(match, Said))
    return match.now - woken


def until_asked_to_vote(match):
    run_until(match, lambda: [len(decision.offers) for decision in match.due()] == [1])


def test_a_line_waits_for_its_typing_with_the_latency_counted_in():
    assert 2 < shown_after("hi", 0) < 5 < shown_after("x" * 60, 0) < 24
    assert shown_after("x" * 60, 5) == shown_after("x" * 60, 0)
    assert shown_after("hi", 9) == pytest.approx(9)


def test_a_held_line_shows_nothing_early_and_its_thought_stays_private():
    match = table()
    until_woken(match)
    before = visible(match.events, "Ann")
    say(match, "Max", thought="act natural")
    assert visible(match.events, "Ann") == before
    assert visible(match.events, "Max")[-1].speech == "act natural"


def test_a_line_still_being_typed_at_the_deadline_never_shows():
    match = table()
    vote(match, Max="Ann")
    run_until(match, lambda: match.due() and match.now > 75)
    assert match.phase.id == "mayor-1"
    say(match, "Max", "x" * 300)
    assert match.timers["line:Max"] > 120
    run_until(match, lambda: match.now > 200)
    assert not facts(match, Said)


def test_people_are_never_due_and_idle_people_hang_nothing():
    match = table()
    while not match.outcome:
        assert {decision.seat for decision in match.due()} <= {"Max"}
        tick(match)
    assert not any(match.missed[name] for name in ("Ann", "Bob", "Cy", "Di"))


def first_turn(seed, speaker=None, line=""):
    match = table(models="Max Moe", seed=seed)
    if speaker:
        say(match, speaker, line)
    until_woken(match)
    return match.now


@pytest.mark.parametrize("speaker", ["Ann", "Moe"])
def test_being_named_by_a_person_or_a_model_brings_a_turn_forward(speaker):
    assert all(first_turn(seed, speaker, "MAX?") < 8 for seed in range(10))
    assert any(first_turn(seed, speaker, "maximum") > 12 for seed in range(10))


def test_a_lull_brings_a_turn():
    assert max(first_turn(seed) for seed in range(50)) <= 20


def test_a_missed_vote_is_asked_for_three_times_with_nothing_else_on_offer():
    match = table()
    for _ in range(3):
        until_asked_to_vote(match)
        assert match.decisions["Max"].offers[0].move.name == "vote"
        match.apply(Missed(at=match.now + 2, seat="Max", decision=match.phase.id, cause=Cause.OUTAGE))
    close_phase(match)
    assert match.missed["Max"] == {Cause.OUTAGE: 3}
    assert not [event for event in visible(match.events, None) if event.kind == "defaulted"]


def test_a_model_can_change_its_vote_and_is_reminded_of_it():
    match = table()
    until_asked_to_vote(match)
    vote(match, Max="Ann")
    assert not facts(match, Voted)
    assert "Your vote is on Ann" in until_woken(match).prompt
    vote(match, Max="Bob")
    close_phase(match)
    assert [fact.target for fact in facts(match, Voted)] == ["Ann", "Bob"]


def test_a_vote_in_the_last_second_still_counts():
    match = table()
    until_asked_to_vote(match)
    play(match, "Max", "vote", at=119.5, target="Ann")
    assert match.phase.tally == ("Ann: 1 (Max)",)


def test_a_reply_cut_short_by_the_countdown_is_no_timeout():
    match = table()
    vote(match, Max="Ann")
    run_until(match, lambda: facts(match, Voted) and match.due())
    vote(match, Ann="Bob", Bob="Ann", Cy="Ann", Di="Ann")
    while match.decisions:
        tick(match)
    assert not match.missed["Max"]


def test_a_model_over_its_share_waits_like_a_person():
    match = table(posts_a_minute=2)
    for count in (1, 2):
        until_woken(match)
        say(match, "Max")
        run_until(match, lambda count=count: len(facts(match, Said)) == count)
    first, second = (event.at for event in match.events if event.kind == "said")
    assert second - first >= 60


def test_after_a_restart_models_have_turns_for_the_longer_phase():
    match = table()
    vote(match, Max="Ann")
    run_until(match, lambda: match.next_timer()[0] == DEADLINE and not match.due())
    match.apply(Resumed(at=1000))
    until_woken(match)
    assert (match.phase.id, 1003 < match.now <= 1020) == ("mayor-1", True)


@pytest.mark.parametrize("latency", [1, 3])
def test_models_keep_peoples_pace_and_vote_and_a_flood_adds_no_calls(latency):
    calm, flood = measure(12, latency), measure(12, latency, flood=True)
    assert calm.outside() == flood.outside() == []
    assert calm.missed_votes == flood.missed_votes == 0
    assert flood.calls_a_phase <= calm.calls_a_phase
    assert max(flood.calls) <= 11
