import os
import signal
from contextlib import suppress
from threading import Thread
from time import sleep
from urllib.request import ProxyHandler, build_opener

from aiohttp.test_utils import unused_port


def test_without_discord_or_a_port_there_is_nothing_to_serve(bluffhouse):
    assert "HTTP_API_PORT" in bluffhouse("serve", "--no-discord").refusal


def test_the_api_is_served_without_discord_until_sigterm(bluffhouse, discord_server, monkeypatch):
    port, answers = unused_port(), []
    monkeypatch.setenv("HTTP_API_PORT", str(port))
    monkeypatch.setenv("DISCORD_TOKEN", "unused")

    def visit():
        for _ in range(400):
            with (
                suppress(OSError),
                build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/health") as reply,
            ):
                answers.append(reply.read())
                break
            sleep(0.05)
        os.kill(os.getpid(), signal.SIGTERM)

    Thread(target=visit, daemon=True).start()
    ran = bluffhouse("serve", "--no-discord")
    assert (ran.status, answers) == (0, [b'{"status":"healthy"}'])
    assert "read-only" in ran.err
    assert not discord_server.connecting.is_set()
