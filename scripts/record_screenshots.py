"""Photographs boards, profiles, replays, reports and settings, after games of house players and stand-ins.

python -m scripts.record_screenshots FOLDER

It needs what `scripts.screenshots` needs.
"""

import asyncio
import shutil
import sys
import tempfile
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any
from unittest.mock import patch

from playwright.async_api import BrowserType
from simcord.preview import _capture

from scripts.screenshots import Camera
from tests.arena.arenas import play
from tests.chat.browsing import Reader
from tests.chat.club import Club, controls, open_club
from tests.chat.playing import Night, open_lobby, start
from tests.model_server import legal_moves, random_brain

MEMBER_LINES = "yo", "lol who talks like that", "not me!!", "sus", "ok im voting", "wait what", "bro", "nah"
MODEL_LINES = cycle(
    [
        "Thank you, that is a fair point. We should consider everyone carefully.",
        "I think it is too early to be certain about anyone.",
        "That is a fair point, and I appreciate the discussion.",
        "Perhaps we should hear from everyone before we decide.",
        "I agree.",
    ]
)
at_random = random_brain()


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
    settings, players = await screen("settings"), club.guild.create_role("Players", mentionable=True)
    await club.mod.select(settings.message, [players], custom_id="settings:ping")
    await camera.shoot(
        "exhibitions-form", place, club.mod, form := await settings.click("Schedule exhibitions")
    )
    schedule = {"games": ["spyfall", "among-us"], "channel": [club.channel], "hours": "6", "at": "19:00"}
    await club.mod.submit_modal(form, schedule)
    await shoot("settings", settings)
    await camera.shoot("settings-form", place, club.mod, await settings.click("Timers and spending"))


async def game_night(club: Club, camera: Camera) -> None:
    await club.add_models("alpha", "beta")
    members, place = (club.ann, club.bob, club.cat, club.dan), Night(club, club.channel, club.channel)
    night = await start(club, "bot-among-us", *members, size=6)
    lines = cycle(MEMBER_LINES)
    for ai in (seat.name for seat in night.live.record.seats if seat.role == "ai"):
        for _ in range(3):
            for member in members:
                await club.wait(11)
                await member.slash(night.thread, "say", text=next(lines))
        await night.until(lambda: night.live.shown.phase.id.startswith("elimination") and night.deadline())
        for member in members:
            await member.slash(night.thread, "vote", choice=ai)
        await club.wait(25)
    await night.finish()
    await camera.shoot("forensics", night, club.eve, night.last)
    own = await club.ann.click(night.last, label="My own report")
    await camera.shoot("forensics-own", night, club.ann, own.response)
    menu = controls(night.last)[-1]
    seat = await club.eve.select(night.last, [menu["options"][0]["value"]], custom_id=menu["custom_id"])
    await camera.shoot("forensics-seat", night, club.eve, seat.response)

    await open_lobby(club, "spyfall", club.eve, watch=True, models="house-easy, house-hard")
    await open_lobby(club, "among-us", club.ann, club.bob)
    await open_lobby(club, "bot-among-us", club.cat)
    await club.wait(6)
    await camera.shoot("ping", place, club.eve, club.channel.history(viewer=club.dan)[-1])
    for name, command, options in (
        ("games", "games", {}),
        ("profile-tells", "profile", {"model": "alpha"}),
        ("profile-member", "profile", {}),
        ("replay-blind", "replay", {"game": night.id}),
    ):
        await camera.shoot(
            name, place, club.dan, (await Reader.open(club, club.dan, command, **options)).message
        )


def stiff(body: dict[str, Any]) -> tuple[str, dict[str, str]]:
    legal = legal_moves(body)
    if "send_message" in legal:
        return "send_message", {"message": next(MODEL_LINES)}
    return ("vote", {"target": legal["vote"]["target"][0]}) if "vote" in legal else at_random(body)


async def main(folder: Path) -> None:
    launch, chromium = BrowserType.launch, shutil.which("chromium")
    with (
        tempfile.TemporaryDirectory() as data,
        patch.object(_capture, "_CAPTURE_DEADLINE", 120),  # For a busy machine.
        patch.object(BrowserType, "launch", lambda browser: launch(browser, executable_path=chromium)),
    ):
        async with open_club(Path(data), models=(), brain=stiff) as club:
            club.env.backend.bot_user.name = "Bluffhouse"
            for scene in (browse, game_night):
                await scene(club, Camera(club, folder))


if __name__ == "__main__":
    (destination := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    asyncio.run(main(destination))
