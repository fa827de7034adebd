"""`python -m tests.loopback.launch URL SPEED EPOCH WORD...`: `bluffhouse WORD...`, with Discord at URL."""

import selectors
import sys
import time
from datetime import UTC, datetime

import discord
from yarl import URL

from tests.loopback.clock import Clock


def point_at(url):
    discord.http.Route.BASE = f"{url}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = URL(f"{url}/gateway").with_scheme("ws")
    discord.Asset.BASE = f"{url}/cdn"


def hasten(clock):
    """Must come before Bluffhouse is imported, since its modules take these functions by name."""
    monotonic, select = time.monotonic, selectors.DefaultSelector.select
    time.monotonic = lambda: monotonic() * clock.speed
    selectors.DefaultSelector.select = lambda self, timeout=None: select(
        self, timeout and timeout / clock.speed
    )
    discord.utils.utcnow = lambda: datetime.fromtimestamp(clock.now(), UTC)


if __name__ == "__main__":
    _, url, speed, epoch, *words = sys.argv
    point_at(url)
    if float(speed) != 1:
        hasten(Clock(float(speed), float(epoch)))
    sys.argv = ["bluffhouse", *words]
    from bot.cli.main import main

    sys.exit(main())
