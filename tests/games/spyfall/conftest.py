import pytest

from assets import read_text
from games.spyfall import Spyfall


@pytest.fixture(scope="session")
def game():
    return Spyfall(read_text)
