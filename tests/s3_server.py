"""S3 servers on loopback: moto always, and SeaweedFS when BLUFFHOUSE_TEST_WEED names its program."""

import json
import logging
import os
import secrets
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import pytest
from moto.server import ThreadedMotoServer

from games.core import Refusal
from storage.bucket import Bucket

KEY_ID, SECRET = "test-key-id", "test-secret-key"


@dataclass
class S3:
    url: str
    name: str = field(default_factory=lambda: f"games-{secrets.token_hex(4)}")

    def __post_init__(self):
        self.bucket = Bucket(
            self.name, endpoint=self.url, region="us-east-1", key_id=KEY_ID, secret=SECRET, patience=60
        )

    @property
    def settings(self):
        return {
            "archive_bucket": self.name,
            "archive_endpoint": self.url,
            "archive_key_id": KEY_ID,
            "archive_secret_key": SECRET,
        }

    def keys(self, prefix="games/"):
        return [key for page in self.bucket.pages(prefix) for key in page] if self.bucket.exists() else []

    def games(self):
        return {game["id"]: game for key in self.keys() for game in [json.loads(self.bucket.get(key))]}


@contextmanager
def refusing():
    """The address of a port that is ours, and takes no calls."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@contextmanager
def moto():
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    finally:
        server.stop()


@contextmanager
def seaweed(folder):
    if not (weed := os.environ.get("BLUFFHOUSE_TEST_WEED")):
        pytest.skip("Set BLUFFHOUSE_TEST_WEED to the path of SeaweedFS's weed.")
    ports = {}
    for part in (
        f"{name}.port{kind}" for name in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
    ):
        with refusing() as url:
            ports[part] = url.rpartition(":")[2]
    command = [
        weed,
        "server",
        f"-dir={folder}",
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-master.telemetry=false",
    ]
    command += ["-master.volumeSizeLimitMB=64", "-volume.max=100", "-s3", "-s3.port.iceberg=0"]
    command += [f"-{part}={port}" for part, port in ports.items()]
    keys = {"AWS_ACCESS_KEY_ID": KEY_ID, "AWS_SECRET_ACCESS_KEY": SECRET}
    with subprocess.Popen(command, env=keys, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            first = S3(f"http://127.0.0.1:{ports['s3.port']}")
            for _ in range(120):
                with suppress(Refusal):
                    first.bucket.create_if_missing()
                    first.bucket.put("warm", b"{}")
                    break
                time.sleep(0.5)
            yield first.url
        finally:
            process.kill()
