import pytest

from games.core import (
    DEADLINE,
    Cause,
    Decision,
    Defaulted,
    Ended,
    Event,
    Expired,
    Match,
    Missed,
    Move,
    Offer,
    Outcome,
    Phase,
    Played,
    Refusal,
    Resumed,
    Seat,
    Setup,
    visible,
)


class Knock(Move):
    name = "knock"
    label = "Knock"


class Door(Match):
    """Red knocks once and Blue as often as it likes, no earlier than second 1, until the deadline."""

    def __init__(self):
        super().__init__(Setup(seed=0), [Seat("Red", "guest", True), Seat("Blue", "guest", False)])
        self.heard = []
        offers = (Offer(Knock),)
        decisions = [Decision("door", "Red", "", offers), Decision("door", "Blue", "", offers, standing=True)]
        self.open(Phase("door", "Knock.", 10), decisions)
        self.timers["bell"] = 5

    def check(self, seat, move, at):
        if at < 1:
            raise Refusal("Too soon.")

    def on_move(self, seat, move):
        self.heard.append((seat, move))

    def on_timer(self, name):
        if name == DEADLINE:
            self.finish(Outcome(ending="shut", summary="Nobody is home.", winner=None))


def knock(seat, at=1, decision="door", thought=""):
    return Played(at=at, seat=seat, decision=decision, move="knock", thought=thought)


@pytest.fixture
def door():
    return Door()


def test_a_one_shot_decision_takes_one_move(door):
    door.apply(knock("Red"))
    with pytest.raises(Refusal, match="nothing for you to do"):
        door.apply(knock("Red"))
    assert door.heard == [("Red", Knock())]


def test_a_standing_decision_stays_open_but_is_due_only_when_woken(door):
    door.apply(knock("Blue"))
    door.apply(knock("Blue"))
    assert [decision.seat for decision in door.due()] == ["Red"]
    door.wake("Blue")
    assert [decision.seat for decision in door.due()] == ["Red", "Blue"]


@pytest.mark.parametrize(
    ("step", "message"),
    [(knock("Red", 0.5, thought="Hm."), "Too soon"), (knock("Red", decision="gate"), "moment has passed")],
)
def test_a_refused_move_leaves_no_trace(door, step, message):
    with pytest.raises(Refusal, match=message):
        door.apply(step)
    assert (door.now, door.events, door.heard, len(door.due())) == (0, [], [], 2)


def test_a_thought_is_cut_and_shown_to_its_seat_alone(door):
    door.apply(knock("Red", thought="a\nb" + "c" * 1000))
    assert [event.speech for event in visible(door.events, "Red")] == ["a b" + "c" * 597]
    assert visible(door.events, "Blue") == visible(door.events, None) == []


def test_a_missed_move_plays_the_default_and_hides_its_cause(door):
    door.apply(Missed(at=2, seat="Red", decision="door", cause=Cause.OUTAGE))
    assert (door.heard, door.missed["Red"]) == ([("Red", None)], {Cause.OUTAGE: 1})
    assert door.events[0].read(Defaulted) == Defaulted(seat="Red", cause=Cause.OUTAGE)
    assert visible(door.events, "Red") == []


def test_only_the_deadline_defaults_and_only_seats_that_are_due(door):
    door.apply(knock("Blue"))
    assert door.next_timer() == ("bell", 5)
    door.apply(Expired(at=5, timer="bell"))
    assert door.heard == [("Blue", Knock())]
    door.apply(Expired(at=10, timer=DEADLINE))
    assert door.heard == [("Blue", Knock()), ("Red", None)]
    with pytest.raises(Refusal, match="over"):
        door.apply(knock("Blue", 11))


def test_a_restart_gives_the_phase_its_full_time_again(door):
    door.apply(Resumed(at=4))
    assert door.timers[DEADLINE] == 14


def test_opening_a_phase_closes_the_last_ones_decisions_and_timers(door):
    door.open(Phase("hall", "Wait.", 3))
    assert (door.decisions, door.timers) == ({}, {DEADLINE: 3})


def test_a_stored_event_reads_as_its_own_kind_alone(door):
    door.apply(Expired(at=10, timer=DEADLINE))
    event = Event.model_validate_json(door.events[-1].model_dump_json())
    assert event.read(Ended) == Ended(ending="shut", summary="Nobody is home.")
    assert event.read(Defaulted) is None
