import pytest

from bot.providers.client import Providers
from tests.model_server import ModelServer, OpenMeter


@pytest.fixture
async def server():
    async with ModelServer(key="sk-right") as server:
        yield server


@pytest.fixture
async def providers(server):
    """The one server, under the name of each kind of provider."""
    names = ("local", "openai", "openrouter")
    async with Providers({name: server.provider(name) for name in names}, backoff=0.002) as providers:
        yield providers


@pytest.fixture
def meter():
    return OpenMeter()
