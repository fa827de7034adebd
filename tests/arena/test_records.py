import pytest

from bot.arena.records import played_by
from storage.competitors import Competitor, Kind
from storage.matches import SeatRecord


@pytest.mark.parametrize(
    ("kind", "marks", "label"),
    [
        (Kind.MODEL, {"stand_in": True}, "Ann, then a house player"),
        (Kind.PERSON, {"stand_in": True, "forfeit": True}, "Ann, then a house player"),
        (Kind.PERSON, {"stand_in": True}, "Ann"),
        (Kind.PERSON, {"forfeit": True}, "Ann"),
    ],
)
def test_a_house_player_is_named_only_where_it_took_a_seat_still_in_play(kind, marks, label):
    seat = SeatRecord(name="Red", role="crewmate", competitor="ann", **marks)
    assert played_by(seat, Competitor(id="ann", kind=kind, name="Ann")) == label
