import asyncio
import socket
from dataclasses import replace

import pytest

from bot.players.agents import sandbox
from bot.players.agents.launcher import Launcher
from tests.players.agents.teams import needs_sandbox

pytestmark = needs_sandbox


@pytest.fixture(autouse=True, params=["forked", "alone"])
def each_kind_of_sandbox(request, monkeypatch):
    found = sandbox.find_sandbox()
    if request.param == "alone":
        monkeypatch.setattr(sandbox, "find_sandbox", lambda: replace(found, forks=False))
    elif not found.forks:
        pytest.skip("Bubblewrap gives no namespaces to the programs in it here.")


async def test_an_agent_has_no_keys_files_or_packages_of_ours(arena, puppet, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-for-this-test")
    (tmp_path / ".env").write_text("OPENAI_API_KEY=sk-made-for-this-test")
    run = await puppet(arena)
    private = [tmp_path / ".env", tmp_path / "data/bluffhouse.db", tmp_path / "puppet/submission.py"]

    assert all(path.exists() for path in private)
    assert await run(f"return [os.path.exists(p) for p in {[*map(str, private)]}]") == [False] * 3
    assert "sk-made" not in await run("return repr(os.environ)")
    assert await run("return [m for m in ('assets', 'bot', 'games', 'storage') if m in sys.modules]") == []


async def test_private_files_inside_a_library_folder_are_covered(arena, puppet, puppet_code):
    inside = puppet_code.libraries
    (inside / "data").mkdir()
    for name in (".env", "data/bluffhouse.db", "module.py"):
        (inside / name).write_text("made for this test")
    launcher = Launcher(1024, [inside / ".env", inside / "data"])
    run = await puppet(arena, launcher)

    assert await run("return open('/libraries/0/module.py').read()") == "made for this test"
    assert "made for" not in await run("return open('/libraries/0/.env').read()")
    assert await run("return os.listdir('/libraries/0/data')") == []
    launcher.close()


async def test_an_agent_has_no_network(arena, puppet):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        run = await puppet(arena)
        said = await run(f"import socket\nsocket.create_connection({listener.getsockname()}, 5)")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert said.startswith("PermissionError")


async def test_two_seats_of_one_agent_share_no_memory_files_or_processes(arena, puppet):
    first, second = await asyncio.gather(puppet(arena), puppet(arena))
    written = "type(self).told = 'Bank'\nfor p in ('told', '/tmp/told'): open(p, 'w').close()\nreturn 'done'"

    assert await first(written) == "done"
    looked = "return [hasattr(self, 'told'), os.path.exists('told'), os.path.exists('/tmp/told')]"
    assert await first(looked) == [True] * 3
    assert await second(looked) == [False] * 3
    assert await first("return os.getpid()") == await second("return os.getpid()")
    for shared in ("/told", "/dev/told", "/submission/told", "/libraries/0/told"):
        assert "Read-only" in await first(f"open({shared!r}, 'w')")


async def test_memory_files_and_processes_are_limited_but_threads_work(arena, puppet):
    run = await puppet(arena)
    capabilities = (
        "import ctypes, struct\nheld = ctypes.create_string_buffer(b'x' * 24)\n"
        "ctypes.CDLL(None).capget(struct.pack('Ii', 0x20080522, 0), held)\nreturn any(held.raw)"
    )

    assert (await run("bytes(1_200_000_000)")).startswith("MemoryError")
    assert (await run("os.fork() or os._exit(0)")).startswith("PermissionError")
    assert (await run("os.memfd_create('more')")).startswith("PermissionError")
    assert await run(capabilities) is False
    assert await run("return await asyncio.to_thread(len, 'four')") == 4
    assert "No space left" in await run("open('big', 'wb').write(bytes(40_000_000))")
