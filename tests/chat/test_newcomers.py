"""A member who has read no manual can always tell what to do next."""

import re

from tests.arena.stored import person, store
from tests.chat.club import open_club, private, words
from tests.chat.playing import configure, open_lobby, start
from tests.chat.test_forensics import Brain


async def test_acting_too_early_or_from_outside_says_what_to_do_instead(tmp_path):
    async with open_club(tmp_path, models=()) as club:
        night = await open_lobby(club, "among-us", club.ann)
        assert "hasn't started yet" in private(await club.ann.slash(night.thread, "say", text="Hi"))
        assert "hasn't started yet" in private(await club.ann.slash(night.thread, "vote", choice="Red"))
        assert "press Leave first" in private(await club.ann.click(night.lobby, label="Spectate"))
        await club.ann.click(night.lobby, label="Start")
        night.note_match()
        await night.prompted()
        assert "/spectate" in private(await club.eve.slash(night.thread, "say", text="Hi"))
        assert words(night.last).endswith("Press **My role** to open your panel.")


async def test_the_reverse_game_opens_with_its_own_rules_and_leads_to_its_own_profile(tmp_path):
    async with open_club(tmp_path, brain=Brain()) as club:
        night = await start(club, "bot-among-us", club.ann)
        await night.prompted()
        assert "one person hides among AIs" in words(night.posts[0])
        assert "every AI is out" not in words(night.posts[0])
        await club.ann.slash(night.thread, "stop")
        await night.finish()
        assert "Reverse games won: **0 of 1**" in private(await club.ann.slash(club.channel, "profile"))


async def test_replay_takes_a_games_name_and_in_a_thread_means_that_threads_game(tmp_path):
    async with open_club(tmp_path, models=()) as club:
        night = await start(club, "among-us", club.ann)
        assert "still running" in private(await club.eve.slash(night.thread, "replay"))
        await club.ann.slash(night.thread, "stop")
        await night.finish()
        await store(club.arena, "later", person("Sam", club.guild.id))
        for place, options, game in (
            (club.channel, {}, "later"),
            (night.thread, {}, night.id),
            (club.channel, {"game": "Among Us"}, night.id),
            (night.thread, {"game": "lat"}, "later"),
        ):
            assert f"Game {game}" in private(await club.eve.slash(place, "replay", **options))


async def test_a_nickname_that_shows_nothing_gives_way_to_the_username(tmp_path):
    async with open_club(tmp_path) as club:
        ghost = club.guild.add_member(club.env.create_user("casper"), nick="\u3164\u200b")
        assert "casper (host)" in words((await open_lobby(club, "spyfall", ghost)).lobby)


async def test_a_refusal_for_money_names_a_free_game_that_does_start(tmp_path):
    async with open_club(tmp_path) as club:
        await configure(club, daily_cap_usd=0)
        assert "free" not in private(await club.ann.slash(club.channel, "play bot-among-us"))
        refusal = private(await club.ann.slash(club.channel, "play spyfall"))
        command, models = re.search(r"free: use /(.+) models:(\S+)\.$", refusal).groups()
        assert "You're in" in private(await club.ann.slash(club.channel, command, models=models))


async def test_a_blind_game_with_no_people_says_that_models_play_their_side(tmp_path):
    async with open_club(tmp_path, brain=Brain()) as club:
        night = await open_lobby(club, "bot-among-us", club.ann, watch=True)
        await night.until(lambda: night.posts)
        assert "Most play the people" in words(night.posts[0])
