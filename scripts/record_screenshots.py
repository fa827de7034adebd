"""Photographs the boards, profiles, replays, rules and settings, after real games between house players.

python -m scripts.record_screenshots FOLDER

It needs what `scripts.screenshots` needs.
"""

import asyncio
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

from playwright.async_api import BrowserType

from scripts.screenshots import Camera
from tests.arena.arenas import play
from tests.chat.browsing import Reader
from tests.chat.club import Club, open_club
from tests.chat.playing import Night


async def browse(club: Club, camera: Camera) -> None:
    games = [await play(club.arena, "among-us", seed=seed) for seed in range(40)]
    screen, place = partial(Reader.open, club, club.mod), Night(club, club.channel, club.channel)

    async def shoot(name: str, reader: Reader) -> None:
        await camera.shoot(name, place, club.mod, reader.message)

    await shoot("leaderboard", await screen("leaderboard", game="among-us"))
    await shoot("leaderboard-fit", await screen("leaderboard", game="among-us", method="fit"))
    await shoot("profile", await screen("profile", model="house-hard"))
    await shoot("replay-result", replay := await screen("replay", game=games[3].id))
    await replay.choose("Jump to…", "From tick")
    await shoot("replay-ship", replay)
    await replay.choose("Jump to…", "Meeting 1")
    await shoot("replay", replay)
    await shoot("rules", await screen("rules", game="among-us"))
    await shoot("settings", settings := await screen("settings"))
    await camera.shoot("settings-form", place, club.mod, await settings.click("Timers and spending"))


async def main(folder: Path) -> None:
    launch, chromium = BrowserType.launch, shutil.which("chromium")
    with (
        tempfile.TemporaryDirectory() as data,
        patch.object(BrowserType, "launch", lambda browser: launch(browser, executable_path=chromium)),
    ):
        async with open_club(Path(data), models=()) as club:
            club.env.backend.bot_user.name = "Bluffhouse"
            await browse(club, Camera(club, folder))


if __name__ == "__main__":
    (destination := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    asyncio.run(main(destination))
