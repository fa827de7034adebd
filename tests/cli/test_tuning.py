import gc
import sys

from bot.cli import tuning
from bot.providers.client import Providers
from tests.model_server import ModelServer


async def test_a_server_loads_the_sdk_without_a_call_and_leaves_python_as_it_found_it():
    before = sys.getswitchinterval(), gc.get_threshold()
    async with ModelServer() as server, Providers({"local": server.provider()}) as providers:
        with tuning.tuned(tuning.SHORT_PAUSES):
            await tuning.warm_up(providers)
            assert list(providers._wires) == ["local"]
            assert len(gc.get_objects()) < gc.get_freeze_count() / 100
            assert sys.getswitchinterval() < before[0]
    assert (sys.getswitchinterval(), gc.get_threshold(), gc.get_freeze_count()) == (*before, 0)
    assert server.calls == 0
