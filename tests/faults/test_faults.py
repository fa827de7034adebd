"""Short versions of `benchmarks/faults.py`, each with a real `bluffhouse serve` process."""

import sys

import pytest

from tests.faults import crashes, outages

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Signals and limits are sent as on Linux.")

SPYFALL = "spyfall", 2, {"rounds": 3, "size": 4}
WATCHED = "spyfall", 1, {"watch": True, "rounds": 6, "size": 4}
CHAT = "bot-among-us", 2, {}


async def test_games_carry_on_after_sigkill(tmp_path):
    found = await crashes.kill_at_random(tmp_path, [SPYFALL, WATCHED, CHAT], 1, speed=40, gap=6)
    assert not found.broken
    assert found.figures["games interrupted"] + found.figures["lobbies interrupted"]


async def test_sigterm_waits_for_no_hanging_call(tmp_path):
    found = await crashes.terminate_while_hanging(tmp_path, games=1)
    assert not found.broken
    assert found.figures["seconds to stop"] < 15  # The shortest timeout of any call that hangs.


async def test_games_end_though_a_fifth_of_calls_fail(tmp_path):
    found = await outages.fail_at_random(tmp_path, [WATCHED, WATCHED], 2, speed=100, hanging_models=False)
    assert not found.broken
    assert found.figures["Discord calls failed"]


async def test_a_game_outlasts_a_cut_gateway_and_a_full_disk(tmp_path):
    found = await outages.take_things_away(tmp_path, [SPYFALL], speed=60, losses=["a kicked bot"])
    assert not found.broken
