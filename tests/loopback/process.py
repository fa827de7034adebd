"""The `bluffhouse serve` process: started, killed and started again on the same data."""

import asyncio
import os
import re
import sys
import time
from pathlib import Path

from tests.loopback.clock import until

ROOT = Path(__file__).parents[2]
READY = "Ready, with"
START_SECONDS = 180


class Bot:
    def __init__(self, folder, discord, settings):
        self.folder, self.settings = folder, settings
        self.wrapper = ()
        """A command to run it under, such as a profiler."""
        self._discord, self._log, self._process = discord, folder / "serve.log", None
        self._log.touch()

    @property
    def pid(self):
        return self._process.pid

    @property
    def running(self):
        return self._process is not None and self._process.returncode is None

    async def launch(self):
        """Start it, without waiting for it to be ready."""
        clock = self._discord.clock
        known = {"PYTHONPATH": str(ROOT), "PATH": os.environ["PATH"]}
        line = [sys.executable, "-m", "tests.loopback.launch", self._discord.url, clock.speed, clock.epoch]
        with self._log.open("ab") as log:
            self._log_start = log.tell()
            self._process = await asyncio.create_subprocess_exec(
                *map(str, [*self.wrapper, *line, "serve"]),
                cwd=self.folder,
                env=known | self.settings,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    async def start(self):
        await self.launch()
        await until(lambda: not self.running or READY in self.log(self._log_start), START_SECONDS)
        assert self.running, self.log(self._log_start)

    async def kill(self):
        if self.running:
            self._process.kill()
            await self._process.wait()

    async def terminate(self):
        """Send SIGTERM. Gives the exit status, and the real seconds until it."""
        began = time.monotonic()
        self._process.terminate()
        return await asyncio.wait_for(self._process.wait(), START_SECONDS), time.monotonic() - began

    def log(self, start=0):
        with self._log.open("rb") as log:
            log.seek(start)
            return log.read().decode(errors="replace")

    def errors(self):
        """Each entry of the log at ERROR or above, with its traceback."""
        entries = re.split(r"(?m)^(?=\d{4}-\d\d-\d\d )", self.log())
        return [entry for entry in entries if re.match(r"\S+ \S+ (ERROR|CRITICAL) ", entry)]
