"""What must hold in the thread of any game. test_table.py goes into detail on Spyfall."""

import re

import pytest

from bot.chat.text import length
from games.registry import GAMES
from tests.chat.club import labels, open_club, private
from tests.chat.playing import open_lobby, preferring, start
from tests.model_server import tool_schemas

SHORT = {"spyfall": {"size": 4, "rounds": 3}, "among-us": {"size": 5}, "bot-among-us": {"size": 4}}
every_game = pytest.mark.parametrize("game", [game.key for game in GAMES])


@every_game
async def test_an_idle_member_with_closed_dms_holds_nothing_up_and_old_buttons_answer(tmp_path, game):
    async with open_club(tmp_path) as club:
        night = await start(club, game, club.ann, **SHORT[game])
        opening = night.posts[0]
        await club.ann.click(opening, label="DM me on my turn")
        club.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
        await club.restart(downtime=3600)
        assert night.seat(club.ann) in private(await club.ann.click(opening, label="My role"))

        seat, record = night.seat(club.ann), await night.finish()
        assert record.status == "completed"
        assert record.seat(seat).tallies.get("timeout", 0) <= 2
        assert sum(request.path == "/users/@me/channels" for request in club.env.http_requests) == 1
        await club.restart()
        assert "My role" in labels(opening)
        assert "game is over" in private(await club.ann.click(opening, label="My role"))


@every_game
async def test_a_models_reasoning_and_long_lines_never_reach_the_thread_whole(tmp_path, game):
    talkative = preferring("ask", "answer", "say", "send_message", "button", "abstain", "vote")
    lines = ["Hello. <think>SECRET", "SECRET</think>Hello. " + "*_<" * 2000]

    def brain(body):
        name, arguments = talkative(body)
        fields = tool_schemas(body)[name]["properties"]
        lines.reverse()
        return name, arguments | {key: lines[0] for key in fields if "maxLength" in fields[key]}

    async with open_club(tmp_path, brain=brain) as club:
        night = await open_lobby(club, game, club.ann, watch=True, **SHORT[game])

        def spoken():
            return [post.content for post in night.posts if "Hello." in post.content]

        await night.until(lambda: len({"…" in each for each in spoken()}) == 2)
        assert not re.search("SECRET|think", night.seen_by(club.eve))
        assert all(length(each) <= 2000 for each in spoken())
