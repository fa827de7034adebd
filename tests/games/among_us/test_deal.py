import pytest

from games.among_us import facts
from games.among_us.deal import TABLES, draw
from games.core import Setup, visible
from tests.games.among_us.staging import GAME

SHIP = GAME.ship


def test_the_ship_has_14_rooms_25_corridors_and_8_vents_all_two_way():
    assert len(SHIP.rooms) == 14
    for links, count in ((SHIP.exits, 25), (SHIP.vents, 8)):
        pairs = {(room, other) for room in links for other in links[room]}
        assert len(pairs) == 2 * count
        assert pairs == {(other, room) for room, other in pairs}


def test_a_route_follows_corridors_and_no_exit_is_a_shortcut():
    for start in SHIP.rooms:
        for goal in set(SHIP.rooms) - {start}:
            assert SHIP.route(start, goal)[1] in SHIP.exits[start]
            assert SHIP.distance(start, goal) == 1 + min(
                SHIP.distance(room, goal) for room in SHIP.exits[start]
            )


def test_models_are_told_exactly_the_corridors_that_the_rules_use():
    lines = (line.partition(": ") for line in GAME.instructions.splitlines())
    told = {(room, other) for room, _, rest in lines if room in SHIP.rooms for other in rest.split(", ")}
    assert told == set(SHIP.plan.corridors)


@pytest.mark.parametrize(("size", "variant", "impostors"), [(None, "standard", 2), (5, "small", 1)])
def test_each_table_deals_one_shared_task_and_draws_the_rest(size, variant, impostors):
    setup = Setup(seed=1, size=size)
    deal, table = draw(SHIP, setup), TABLES[size or 7]
    assert GAME.start(setup).variant == variant
    assert sum(seat.role == "impostor" for seat in deal.seats) == impostors
    (common,) = {tasks[0] for tasks in deal.tasks.values()}
    assert common in SHIP.tasks("common")
    assert len(set(deal.tasks.values())) == table.seats
    for tasks in deal.tasks.values():
        assert len(set(tasks)) == len(tasks)
        assert [task.ticks for task in tasks[1:]] == [1] * table.short_tasks + [2] * table.long_tasks


def test_each_seat_is_first_briefed_in_private_and_only_impostors_learn_the_team():
    match = GAME.start(Setup(seed=2))
    for name, seat in match.seats.items():
        first = visible(match.events, name)[0]
        assert first.audience == (name,)
        assert first.read(facts.Briefed).impostors == (match.impostors if seat.role == "impostor" else ())
