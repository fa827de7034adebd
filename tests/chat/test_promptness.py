"""What keeps a member's click from waiting."""

import asyncio
import gc
import threading
from unittest.mock import patch

from bot.arena import boards, fitting, profiles
from bot.arena.boards import Method
from bot.players.model import ModelPlayer
from tests.arena.arenas import open_arena, play
from tests.chat.club import controls, open_club, words
from tests.chat.playing import start


async def test_each_of_several_quick_clicks_on_a_panel_shows_at_once(tmp_path):
    async with open_club(tmp_path) as club:
        night = await start(club, "among-us", club.ann, club.bob)
        await night.prompted()
        panel = (await night.panel(club.ann)).response
        seen = [words(panel)]
        rooms = next(each for each in controls(panel) if each.get("placeholder") == "Go to…")
        for room in rooms["options"][:3]:
            await club.ann.select(panel, [room["value"]], custom_id=rooms["custom_id"])
            seen.append(words(panel))
        assert len(set(seen)) == 4


async def test_a_finished_game_that_is_still_referred_to_lets_go_of_its_players(tmp_path):
    def players():
        return sum(isinstance(each, ModelPlayer) for each in gc.get_objects())

    async with open_club(tmp_path) as club:
        night = await start(club, "spyfall", club.ann, size=4)
        gc.collect()
        kept, playing = night.live, players()
        await club.ann.slash(night.thread, "stop")
        await club.wait(10)
        gc.collect()
        assert kept.record.status.over
        assert playing - players() == 3


async def test_a_fit_holds_up_no_profile(tmp_path):
    began, release, fit_counts = threading.Event(), threading.Event(), fitting.fit_counts

    def slowly(*given):
        began.set()
        assert release.wait(20)
        return fit_counts(*given)

    async with open_arena(tmp_path) as arena:
        await play(arena, "spyfall", models=("house-easy", "house-hard"))
        with patch.object(fitting, "fit_counts", slowly):
            fit = asyncio.create_task(boards.leaderboard(arena, "spyfall", method=Method.FIT))
            await asyncio.to_thread(began.wait, 20)
            assert (await profiles.profile(arena, "house-easy", server=None)).standing
            assert not fit.done()
            release.set()
            assert (await fit).standings


async def test_films_are_drawn_one_at_a_time_and_hold_up_no_map(tmp_path):
    async with open_club(tmp_path) as club:
        await club.ann.slash(club.channel, "play among-us", watch=True)
        await club.wait(10)
        opening = club.channel.threads[-1].history()[0]
        ann, bob = [
            (await member.click(opening, label="Peek (ends your calls)")).response
            for member in (club.ann, club.bob)
        ]
        async with club.bot.exporting:
            await club.ann.click(ann, label="The action so far")
            await club.bob.click(bob, label="Refresh")
            assert [each.attachments[0].filename for each in (ann, bob)] == ["map.png"] * 2
        await club.wait(1)
        assert ann.attachments[0].filename == "map.gif"
