"""A real `bluffhouse serve --no-discord` in a process of its own, with the test's folder and settings."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

from aiohttp.test_utils import unused_port

API_KEY = "api-key-0123456789abcdef01234567"


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return found


@dataclass
class Served:
    port: int
    log: Path
    answers: list[str] = field(default_factory=list)
    """The headers and body of every answer so far."""

    def call(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = Request(f"http://127.0.0.1:{self.port}{path}", data, {"X-API-Key": API_KEY})
        try:
            answer = build_opener(ProxyHandler({})).open(request, timeout=60)
        except HTTPError as refused:
            answer = refused
        with answer:
            text = answer.read().decode()
        self.answers.append(f"{answer.headers}{text}")
        return json.loads(text)

    def is_up(self):
        with suppress(URLError):
            return self.call("/health")

    def start(self, *models):
        return self.call("/api/games/trigger", {"game": "spyfall", "model_ids": models})["game_id"]

    def ending(self, match_id):
        wait_for(lambda: self.call(f"/api/games/{match_id}")["status"] != "running")
        return self.call(f"/api/games/{match_id}")


@contextmanager
def serving(**settings):
    served = Served(unused_port(), Path("serve.log").absolute())
    own = {
        "HTTP_API_PORT": str(served.port),
        "HTTP_API_KEY": API_KEY,
        "PYTHONPATH": str(Path(__file__).parents[2]),
    }
    command = [sys.executable, "-m", "bot", "serve", "--no-discord"]
    with (
        served.log.open("a") as log,
        subprocess.Popen(command, env=os.environ | own | settings, stdout=log, stderr=log) as process,
    ):
        try:
            wait_for(lambda: process.poll() is not None or served.is_up())
            assert process.poll() is None, served.log.read_text()
            yield served
            assert process.poll() is None, served.log.read_text()
        finally:
            process.terminate()
