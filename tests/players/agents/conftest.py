import json
from contextlib import AsyncExitStack

import pytest

from bot.players.agents.allowance import Allowance
from bot.players.agents.line import Call, Raised, put
from bot.players.agents.submission import Submission, copy_in
from tests.arena.arenas import open_arena
from tests.model_server import OpenMeter
from tests.players.agents.teams import PUPPET, write_team


@pytest.fixture
async def arena(tmp_path):
    async with open_arena(tmp_path / "data") as arena:
        yield arena


@pytest.fixture
def puppet_code(tmp_path):
    submission = Submission(tmp_path / "data" / "agents" / "puppet", trusted=True)
    copy_in(write_team(tmp_path / "puppet", PUPPET), submission, tmp_path / "data")
    return submission


@pytest.fixture
async def puppet(puppet_code):
    """Seats an agent. The result runs code in its process, and gives what that returned or raised."""
    async with AsyncExitStack() as seats:

        async def seat(arena, launcher=None, meter=None):
            streams = await seats.enter_async_context((launcher or arena.launcher).seat(puppet_code))
            serve = Allowance(arena.language, meter or OpenMeter()).serve
            await put(streams, Call(0, "import", (1,)), 60, serve)
            await put(streams, Call(0, "__init__", ("Owls", "Bank", 5, 3)), 60, serve)

            async def run(code, round_number=1):
                result = await put(streams, Call(round_number, "answer_question", (code,)), 60, serve)
                return result.problem if isinstance(result, Raised) else json.loads(result.value)

            return run

        yield seat
