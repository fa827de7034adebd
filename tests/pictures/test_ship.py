from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import numpy
import pytest

from bot.pictures.deck import deck
from bot.pictures.ship import _draw, _frames, animation, scene
from games.core import Refusal, Token
from tests.pictures.samples import crowd, opened, panel_scene, played


@pytest.fixture(scope="module")
def scenes():
    game, match = played()
    return game.scenes(match.events)


def test_the_real_rooms_stand_apart_and_no_corridor_runs_under_one(scenes):
    ship = deck(scenes[0].places, scenes[0].paths, (), 900)
    for one, other in combinations(ship.rooms.values(), 2):
        assert max(one[0] - other[2], other[0] - one[2], one[1] - other[3], other[1] - one[3]) >= 20
    for way in ship.corridors.values():
        assert len(way) >= 8
        for left, top, right, bottom in ship.rooms.values():
            assert not any(left < x < right and top < y < bottom for x, y in way)


def test_alt_text_says_who_is_where_and_the_way_to_each_task(scenes):
    routes = ("Admin", "Storage", "Shields"), ("Admin",)
    picture = scene(replace(crowd(scenes[0], 4, "Admin"), caption="Tick 2", routes=routes))
    assert picture.alt == (
        "Map of the ship. Tick 2. In Admin: Red (you), Blue, Green (impostor), Pink (body). "
        "Task 1: Storage, then Shields. Task 2: here."
    )


def test_every_state_of_a_token_looks_different_in_its_room(scenes):
    room = deck(scenes[0].places, scenes[0].paths, (), 900).rooms["Admin"]
    states = "you", "alive", "hostile", "body"
    pictures = (scene(replace(scenes[0], tokens=(Token("Red", "Admin", state),))) for state in states)
    assert len({opened(picture).crop(room).convert("L").tobytes() for picture in pictures}) == 4


def test_a_seats_map_holds_no_trace_of_maps_drawn_before_or_beside_it(scenes):
    mine = panel_scene(*played())
    deck.cache_clear()
    alone = scene(mine)
    secret = replace(mine, tokens=tuple(replace(each, state="hostile", place="O2") for each in mine.tokens))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(scene, [secret, mine] * 4))[1::2] == [alone] * 4


def test_the_map_is_small_and_keeps_its_colours(scenes):
    full = crowd(scenes[0], 10, "Admin")
    picture, drawn = scene(full), numpy.asarray(_draw(full, 10).image, dtype=int)
    errors = abs(numpy.asarray(opened(picture).convert("RGB"), dtype=int) - drawn).max(axis=2)
    assert len(picture.data) < 90_000
    assert errors.mean() < 2
    assert errors.max() < 64


def test_an_animation_has_a_frame_for_each_scene_even_when_nothing_moves(scenes):
    film = opened(animation([scenes[0], scenes[0], crowd(scenes[0], 2)]))
    assert (film.format, film.n_frames, film.info["loop"]) == ("GIF", 3, 0)


def test_each_frame_of_a_film_plays_back_exactly_as_it_was_drawn(scenes):
    film, durations = opened(animation(scenes[:5])), []
    for number, drawn in enumerate(_frames(scenes[:5])):
        film.seek(number)
        durations.append(film.info["duration"])
        assert film.convert("RGBA").tobytes() == drawn.convert("RGBA").tobytes()
    assert durations == [1100] * 4 + [4000]


@pytest.mark.parametrize("count", [0, 101])
def test_an_empty_or_endless_animation_is_refused(scenes, count):
    with pytest.raises(Refusal, match="1 to 100"):
        animation(scenes[:1] * count)
