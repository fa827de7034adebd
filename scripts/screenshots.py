"""Plays each game in a simulated server and photographs it with simcord's preview, which imitates Discord.

python -m scripts.screenshots FOLDER

Needs Chromium on the PATH, and: pip install "simcord[screenshot]==3.2.1" "linkify-it-py<3"
"""

import asyncio
import io
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partialmethod
from itertools import cycle
from pathlib import Path
from typing import Any
from unittest.mock import patch

from PIL import Image, ImageOps
from playwright.async_api import BrowserType
from simcord import MemberActor
from simcord.backend.cdn import CDN_BASE
from simcord.preview import _capture, _snapshot

from bot.pictures.avatars import avatar
from games.core import Match
from tests.chat.club import Club, labels, open_club
from tests.chat.playing import Night, open_lobby, start
from tests.model_server import legal_moves

WIDTH, MARGIN = 640, 12
MODEL_LINES = cycle(
    [
        "hey all",
        "who wants to be mayor lol",
        "ok that's exactly what a bot would say",
        "That is a fair point.",
    ]
)


class Camera:
    def __init__(self, club: Club, folder: Path) -> None:
        self._club, self._folder = club, folder

    async def shoot(self, name: str, night: Night, viewer: MemberActor, target: object = None) -> None:
        """The end of the thread as that member sees it, or one message."""
        env, whole = self._club.env, target is None
        place = night.channel if getattr(target, "id", None) == night.thread.id else night.thread
        faces = {
            f"{host}/emojis/{emoji.id}.png": (
                "face.png",
                avatar(emoji.name.removeprefix("seat_").title()).data,
            )
            for emoji in env.backend.application_emojis.values()
            for host in (CDN_BASE, "https://cdn.discordapp.com")
        }
        layout, mode, height = ("channel", "viewport", 875) if whole else ("message", "surface", 1600)
        async with env.preview(place, viewers=[viewer], assets=faces, presentation_time=env.now()) as preview:
            shot = await preview.screenshot(
                target=target,
                layout=layout,
                mode=mode,
                viewport=(WIDTH, height),
                allow_incomplete=True,
            )
        image = Image.open(io.BytesIO(shot.png)).convert("RGB")
        ImageOps.expand(image, MARGIN, image.getpixel((0, 0))).save(
            self._folder / f"{name}.webp", quality=80, method=6
        )
        print(name)


def people_are(*roles: str) -> Callable[[Match], bool]:
    def fits(match: Match) -> bool:
        return sorted(seat.role for seat in match.seats.values() if seat.person) == sorted(roles)

    return fits


async def spyfall(club: Club, camera: Camera) -> None:
    lobby = await open_lobby(club, "spyfall", club.cat, club.dan, club.eve, rounds=8)
    await camera.shoot("lobby", lobby, club.cat, lobby.lobby)
    await club.cat.slash(lobby.thread, "stop")
    night = await start(club, "spyfall", club.ann, size=5, rounds=8, deal=people_are("spy"))
    await club.eve.slash(night.thread, "vote", choice=night.seat(club.ann))
    await night.prompted()
    await camera.shoot("spyfall-opening", night, club.ann, night.posts[0])
    while "Abstain" not in labels(night.last):
        await night.prompted()
        if decision := night.decision(club.ann):
            if (move := decision.offers[0].move).command != "say":
                break
            line = (
                "Do you come here often?" if move.name == "ask" else "Only when I have to. It gets so loud."
            )
            await night.fill_in(club.ann, night.last, move.label, line)
        await club.wait(3)
    innocent = next(seat.name for seat in night.live.record.seats if seat.role != "spy")
    await club.cat.slash(night.thread, "vote", choice=night.seat(club.ann))
    await club.dan.slash(night.thread, "vote", choice=innocent)
    await camera.shoot("spyfall-thread", night, club.eve)
    await camera.shoot("spyfall-panel", night, club.ann, (await night.panel(club.ann)).response)
    await night.finish()
    ending = next(post for post in night.posts if "Rematch" in labels(post))
    await camera.shoot("ending", night, club.eve, ending)


async def among_us(club: Club, camera: Camera) -> None:
    night = await start(club, "among-us", club.bob, deal=people_are("crewmate"))
    await night.prompted()
    panel = (await night.panel(club.bob)).response
    await club.bob.click(panel, label=labels(panel)[0])
    await club.wait(6)
    await camera.shoot("among-us-panel", night, club.bob, panel)
    while "Speak" not in labels(night.last):
        if "Wait here" in labels(panel):
            await club.bob.click(panel, label="Wait here")
        await club.wait(2)
    while "Skip" not in labels(night.last):
        if "Pass" in labels(night.last) and night.decision(club.bob):
            await club.bob.click(night.last, label="Pass")
        await club.wait(1)
    await club.wait(3)
    await camera.shoot("among-us-thread", night, club.eve)
    await club.bob.slash(night.thread, "stop")


async def spectating(club: Club, camera: Camera) -> None:
    with patch("secrets.randbits", return_value=3):
        night = await open_lobby(club, "among-us", club.ann, watch=True)
    night.note_match()
    await night.until(lambda: any("dead in" in post.content for post in night.posts[-1:]), step=1)
    panel = (await club.eve.click(night.last, label="Make your call")).response
    await club.eve.click(panel, label=labels(panel)[2])
    await camera.shoot("spectator-panel", night, club.eve, panel)
    await club.eve.click(panel, label="Peek (ends your calls)")
    await camera.shoot("peek", night, club.eve, panel)
    await club.ann.slash(night.thread, "stop")


async def bot_among_us(club: Club, camera: Camera) -> None:
    await club.add_models("alpha", "beta")
    members = club.ann, club.bob, club.cat, club.dan
    night = await start(club, "bot-among-us", *members, size=6)
    await night.prompted()
    lines = "hi, fellow humans", "nice try", "i vote for whoever types slowest", "wait how do i vote"
    for member, line in zip(members, lines, strict=True):
        await club.wait(9)
        await member.slash(night.thread, "say", text=line)
        if member in (club.cat, club.dan):
            await member.slash(night.thread, "vote", choice=night.seat(club.bob))
    await club.wait(6)
    await camera.shoot("bot-among-us-thread", night, club.eve)
    await camera.shoot("bot-among-us-panel", night, club.ann, (await night.panel(club.ann)).response)


def chatter(body: dict[str, Any]) -> tuple[str, dict[str, str]]:
    legal = legal_moves(body)
    if "send_message" in legal:
        return "send_message", {"message": next(MODEL_LINES)}
    return "vote", {"target": legal["vote"]["target"][0]}


async def main(folder: Path) -> None:
    same_author = _snapshot._is_compact_message
    with (
        tempfile.TemporaryDirectory() as data,
        patch.object(
            BrowserType, "launch", partialmethod(BrowserType.launch, executable_path=shutil.which("chromium"))
        ),
        patch.object(_capture, "_CAPTURE_DEADLINE", 120),  # For a busy machine.
        # Discord starts a new block for each persona of a webhook.
        patch.object(
            _snapshot,
            "_is_compact_message",
            lambda a, b, *rest: same_author(a, b, *rest) and a.author_name == b.author_name,
        ),
    ):
        async with open_club(Path(data), models=(), brain=chatter) as club:
            club.env.backend.bot_user.name = "Bluffhouse"
            for scene in (spyfall, among_us, spectating, bot_among_us):
                await scene(club, Camera(club, folder))


if __name__ == "__main__":
    (destination := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    asyncio.run(main(destination))
