import pytest

from bot.arena import sightings
from tests.api.serving import served
from tests.model_server import ModelServer


@pytest.fixture(autouse=True)
def _look_often(monkeypatch):
    monkeypatch.setattr(sightings, "LOOK_SECONDS", 0.01)


@pytest.fixture
async def models():
    async with ModelServer() as server:
        yield server


@pytest.fixture
async def api(tmp_path, models):
    async with served(tmp_path, models) as api:
        yield api
