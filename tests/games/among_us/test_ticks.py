from itertools import permutations

import pytest

from games.among_us import facts
from games.among_us.match import GLANCE_SECONDS, SHORTEST_TICK
from games.core import DEADLINE, Cause, Played, Refusal, visible
from tests.games.among_us.staging import (
    CARD,
    GARBAGE,
    NAMES,
    REACTOR,
    due,
    eject,
    expire,
    offered,
    play,
    send,
    staged,
    told,
    turn,
)


def room(match, seat):
    return match.deck.living[seat].room


def test_an_order_walks_the_shortest_way_and_asks_again_only_when_done():
    match = staged(cooldown=20)
    turn(match, Green=("task", REACTOR.label))
    places = []
    while "Green" not in due(match):
        places.append(room(match, "Green"))
        turn(match)
    assert places == ["Upper Engine", "Reactor", "Reactor"]
    assert REACTOR.label not in offered(match, "Green")["task"]["task"]


def test_ticks_in_which_nobody_is_asked_play_at_once():
    match = staged(cooldown=20)
    turn(match, **dict.fromkeys(NAMES, ("task", REACTOR.label)))
    assert match.phase.id == "tick-5"


def test_progress_on_a_long_task_is_kept():
    match = staged()
    turn(match, Green=("task", GARBAGE.label))
    turn(match, Green="wait")
    assert GARBAGE.label in offered(match, "Green")["task"]["task"]
    turn(match, Green=("task", GARBAGE.label))
    assert GARBAGE.label not in offered(match, "Green")["task"]["task"]


def test_faked_work_looks_real_and_can_be_repeated():
    match = staged()
    turn(match, Red=("task", GARBAGE.label), Green=("task", GARBAGE.label))
    turn(match)
    assert told(match, "Pink").count("Green and Red work on Empty Garbage") == 2
    assert GARBAGE.label in offered(match, "Red")["task"]["task"]


def test_a_walk_is_seen_from_both_rooms_and_the_corridor_and_nowhere_else():
    match = staged()
    send(match, Green="Admin", Pink="Admin", Orange="Medbay")
    turn(match, Green=("go", "Cafeteria"), Yellow=("go", "Admin"))
    assert "Green leaves for Cafeteria" in told(match, "Pink")
    assert "Green arrives from Admin" in told(match, "Purple")
    assert "Green passes Yellow in the corridor" in told(match, "Yellow")
    assert "from Admin" not in told(match, "Orange")


def test_a_vent_is_seen_at_both_ends_and_wakes_those_who_see_it():
    match = staged(cooldown=20)
    send(match, Pink="Admin", Orange="Admin")
    turn(match, Red=("vent", "Admin"), Green=("task", GARBAGE.label))
    assert "Red climbs into a vent" in told(match, "Green")
    assert "Red climbs out of a vent" in told(match, "Pink")
    assert "Green" in due(match)
    assert "vent" not in offered(match, "Pink")


def test_cameras_show_one_room_to_the_watcher_alone():
    match = staged()
    assert "watch" not in offered(match, "Green")
    send(match, Green="Security", Pink="Security", Orange="Admin")
    turn(match, Green=("watch", "Admin"), Orange=("task", CARD.label))
    assert "The camera in Admin shows Orange working on Swipe Card." in told(match, "Green")
    assert "Green watches the cameras" in told(match, "Pink")
    assert "Swipe Card." not in told(match, "Pink")


def test_a_kill_takes_the_victims_move_and_holds_the_witness():
    match = staged()
    send(match, Red="Admin", Green="Admin", Pink="Admin")
    turn(match, Red=("kill", "Green"), Green=("task", CARD.label), Pink=("go", "Reactor"))
    assert "Red kills Green in Admin." in told(match, "Pink")
    assert "works" not in told(match, "Pink")
    assert "kills" not in told(match, "Orange")
    assert room(match, "Pink") == "Admin"
    assert "Pink" in due(match)


def test_among_four_the_killer_is_unseen():
    match = staged()
    send(match, Red="Admin", Green="Admin", Pink="Admin", Orange="Admin")
    turn(match, Red=("kill", "Green"))
    assert "Green falls dead in the crowd" in told(match, "Pink")
    assert [e.fact.killer for e in visible(match.events, "Pink") if e.kind == "killed"] == [None]


def test_only_an_impostor_can_kill_and_only_crew_in_the_room():
    match = staged()
    send(match, Green="Admin", Pink="Admin", Orange="Admin")
    assert offered(match, "Red")["kill"] == {"target": ("Purple", "Yellow")}
    assert "kill" not in offered(match, "Yellow")


def test_the_kill_button_says_who_would_see():
    match = staged()
    assert match.decision("Red").offers[0].hints["Green"] == "unseen in the crowd"
    send(match, Red="Admin", Green="Admin", Pink="Admin", Blue="Medbay", Orange="Medbay")
    assert match.decision("Red").offers[0].hints["Green"] == "Pink would see you"
    assert match.decision("Blue").offers[0].hints == {"Orange": "no witness"}


def test_one_cooldown_serves_both_impostors_and_restarts_after_kills_and_meetings():
    match = staged(cooldown=3, alarm=9)

    def ticks_until_blue_can_kill():
        start = match.deck.tick
        while "kill" not in offered(match, "Blue"):
            turn(match)
        return match.deck.tick - start

    assert ticks_until_blue_can_kill() == 3
    turn(match, Red=("kill", "Green"))
    assert ticks_until_blue_can_kill() == 3
    turn(match, Pink="report")
    eject(match, None)
    assert ticks_until_blue_can_kill() == 3


def test_an_impostor_on_its_way_is_asked_when_it_can_kill():
    match = staged(cooldown=1)
    turn(match, **dict.fromkeys(("Red", "Green", "Pink"), ("go", "Reactor")))
    assert due(match) & {"Red", "Green", "Pink"} == {"Red"}


def test_a_seat_is_asked_once_on_being_left_alone_with_another():
    match = staged(cooldown=20)
    turn(match, Green=("task", REACTOR.label), Pink=("task", REACTOR.label))
    assert {"Green", "Pink"} <= due(match)
    turn(match)
    assert not {"Green", "Pink"} & due(match)


def test_a_seat_on_its_way_is_asked_when_it_finds_a_body():
    match = staged()
    send(match, Red="Upper Engine", Green="Upper Engine")
    turn(match, Red=("kill", "Green"))
    turn(match, Red=("go", "Medbay"), Pink=("go", "Reactor"))
    assert "Pink" in due(match)
    assert "report" in offered(match, "Pink")


CONFLICT = {"Red": ("kill", "Green"), "Blue": ("kill", "Pink"), "Orange": "button", "Yellow": "button"}


def public_and_private(match):
    return [visible(match.events, seat) for seat in (None, *NAMES)]


def test_neither_the_order_of_moves_nor_of_seats_changes_a_tick():
    first = staged()
    turn(first, **CONFLICT)
    for order in permutations(CONFLICT):
        match = staged(names=(*order, "Purple", "Pink", "Green"))
        turn(match, **{seat: CONFLICT[seat] for seat in order})
        assert public_and_private(match) == public_and_private(first)


def test_the_seed_settles_conflicts_with_one_kill_and_one_caller():
    results = set()
    for seed in range(30):
        match = staged(seed=seed)
        turn(match, **CONFLICT)
        (called,) = filter(None, (event.read(facts.Called) for event in match.events))
        results.add((called.caller, *called.also_dead))
    assert results == {(caller, dead) for caller in ("Orange", "Yellow") for dead in ("Green", "Pink")}


def test_a_killed_seat_calls_no_meeting_and_cannot_act():
    match = staged()
    turn(match, Red=("kill", "Green"), Green="button")
    assert match.meeting is None
    with pytest.raises(Refusal, match="out of this game"):
        play(match, "Green", "wait")


def test_a_tap_that_lands_a_tick_late_counts_unless_a_meeting_came_between():
    match = staged()
    tap = Played(
        at=0, seat="Green", decision=match.decision("Green").id, move="go", arguments={"room": "Admin"}
    )
    turn(match)
    match.apply(tap)
    turn(match)
    assert room(match, "Green") == "Admin"
    turn(match, Pink="button")
    eject(match, None)
    with pytest.raises(Refusal, match="moment has passed"):
        match.apply(tap)


def test_the_last_order_of_a_tick_stands():
    match = staged()
    play(match, "Green", "go", room="Admin")
    turn(match, Green=("go", "Medbay"))
    assert room(match, "Green") == "Medbay"


def test_a_missed_deadline_carries_on_with_the_order():
    match = staged(cooldown=20)
    turn(match, Green=("go", "Reactor"), Pink=("go", "Security"))
    expire(match)
    assert match.missed["Green"] == {Cause.TIMEOUT: 1}
    assert room(match, "Green") == "Reactor"


def all_wait(match):
    for seat in due(match):
        play(match, seat, "wait")


def test_with_two_people_every_tick_lasts_15_seconds():
    match = staged(people=("Green", "Pink"))
    all_wait(match)
    assert (match.phase.id, match.next_timer()) == ("tick-1", (SHORTEST_TICK, 15))
    expire(match)
    assert match.phase.id == "tick-2"


def test_a_lone_person_is_waited_for_with_a_choice_and_gets_a_glance_without():
    match = staged(people=("Green",))
    play(match, "Green", "go", room="Reactor")
    all_wait(match)
    assert (match.phase.id, match.now) == ("tick-2", 0)
    all_wait(match)
    assert match.next_timer() == (SHORTEST_TICK, GLANCE_SECONDS)


def test_ticks_have_no_least_length_once_no_person_is_alive():
    match = staged(people=("Green", "Pink"))
    turn(match, Red=("kill", "Green"))
    assert SHORTEST_TICK in match.timers
    turn(match, Red=("kill", "Pink"))
    assert list(match.timers) == [DEADLINE]


def test_between_meetings_nothing_is_public():
    match = staged()
    public = visible(match.events, None)
    turn(match, Red=("kill", "Green"), Pink=("task", GARBAGE.label))
    assert visible(match.events, None) == public
    assert match.phase.quiet
