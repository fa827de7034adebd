import asyncio

import discord
import pytest

from storage import lobbies
from tests.chat.club import labels, open_club, private, words
from tests.chat.playing import configure, open_lobby, start


async def test_a_lobby_shows_the_rules_and_its_players_and_starts_when_its_countdown_ends(tmp_path):
    async with open_club(tmp_path, models=()) as club:
        await configure(club, lobby_seconds=45, type_seconds=200)
        night = await open_lobby(club, "spyfall", club.ann, rounds=3)
        welcome = private(await club.member("*Zed* @everyone").slash(club.channel, "join"))
        assert f"/{club.guild.id}/{night.thread.id}" in welcome
        assert "providers" in welcome
        assert str(night.thread.id) in private(await club.eve.click(night.lobby, label="Spectate"))
        assert labels(night.lobby) == ["Join", "Leave", "Spectate", "Start"]
        for part in (
            *club.arena.games["spyfall"].summary,
            "Ann (host)",
            "\\*Zed\\* @\u200b",
            "Rounds: 3",
            ":R>",
        ):
            assert part in words(night.lobby)
        await club.wait(44)
        assert not night.posts
        await club.wait(1)
        night.note_match()
        assert "Playing now" in words(night.lobby)
        assert (night.live.record.setup.people, night.live.record.setup.pace.type_seconds) == (2, 200)


async def test_a_lobby_closes_and_its_task_ends_with_its_last_player(tmp_path):
    async with open_club(tmp_path) as club:
        tasks = len(asyncio.all_tasks())
        night = await open_lobby(club, "spyfall", club.ann, club.bob)
        await club.ann.click(night.lobby, label="Leave")
        assert "Bob (host)" in words(night.lobby)
        await club.bob.slash(club.channel, "leave")
        assert "Everyone left" in words(night.lobby)
        assert len(asyncio.all_tasks()) == tasks
        assert await club.arena.db.read(lobbies.load) == []


async def test_a_full_lobby_starts_at_once_and_a_late_joiner_stays_free(tmp_path):
    async with open_club(tmp_path) as club:
        club.env.inject_error("PATCH", "/channels/*/messages/*", times=None)  # Its buttons stay.
        night = await open_lobby(club, "spyfall", club.ann, club.bob, club.cat, club.dan, size=4)
        night.note_match()
        assert "has started" in private(await club.eve.click(night.lobby, label="Join"))
        assert "You're in" in private(await club.eve.slash(club.channel, "play spyfall"))


@pytest.mark.parametrize(
    ("game", "options", "answer"),
    [
        ("spyfall", {"models": "alpha, bta"}, "no model called 'bta'. Did you mean beta?"),
        ("spyfall", {"size": 3}, "takes 4 to 12 seats, not 3"),
        ("among-us", {"size": 6}, "takes 5 or 7 seats, not 6"),
        ("spyfall", {"rounds": 0}, "rounds"),
        ("spyfall", {"models": "alpha " * 13}, "at most 12"),
        ("bot-among-us", {"models": "house-easy"}, "needs a real model"),
    ],
)
async def test_a_bad_table_is_refused_before_any_lobby_opens(tmp_path, game, options, answer):
    async with open_club(tmp_path) as club:
        assert answer in private(await club.ann.slash(club.channel, f"play {game}", **options))
        assert not club.channel.history(viewer=club.eve)
        assert not club.bot.venue.lobbies.open


async def test_missing_permissions_and_spent_budgets_are_named_before_the_lobby_opens(tmp_path):
    async with open_club(tmp_path) as club:
        await club.grant(manage_webhooks=False, create_public_threads=False)
        shut = {club.guild.default_role: discord.PermissionOverwrite(embed_links=False)}
        answer = private(
            await club.ann.slash(club.guild.create_text_channel("b", overwrites=shut), "play spyfall")
        )
        assert "Embed Links, Manage Webhooks" in answer
        await club.grant()
        await configure(club, daily_cap_usd=0)
        assert "cap" in private(await club.ann.slash(club.channel, "play spyfall"))
        assert not club.channel.threads


async def test_a_thread_that_discord_refuses_leaves_no_lobby_behind(tmp_path):
    async with open_club(tmp_path) as club:
        club.env.inject_error("POST", "*/threads", status=400, code=160006, message="Too many active threads")
        assert "Too many active threads" in private(await club.ann.slash(club.channel, "play spyfall"))
        assert not club.channel.history(viewer=club.eve)
        assert "You're in" in private(await club.ann.slash(club.channel, "play spyfall"))


async def test_a_server_chooses_its_game_channels_and_who_may_start_games(tmp_path):
    async with open_club(tmp_path) as club:
        hosts, arcade = club.guild.create_role("Hosts"), club.guild.create_text_channel("arcade")
        await configure(club, channels=(str(arcade.id),), starter_role=str(hosts.id))
        assert "the Hosts role" in private(await club.ann.slash(club.channel, "play spyfall"))
        await club.member("Hal", hosts).slash(club.channel, "play spyfall")
        assert (len(arcade.threads), club.channel.threads) == (1, [])
        assert "You're in" in private(await club.ann.slash(club.channel, "join"))


async def test_only_the_host_or_a_moderator_starts_or_stops_a_game(tmp_path):
    async with open_club(tmp_path) as club:
        night = await open_lobby(club, "spyfall", club.ann, club.bob)
        assert "Only the host" in private(await club.bob.click(night.lobby, label="Start"))
        await club.mod.click(night.lobby, label="Start")
        night.note_match()
        assert "Only the host" in private(await club.bob.slash(night.thread, "stop"))
        await club.ann.slash(night.thread, "stop")
        record = await night.finish()
        assert "stopped by its host" in words(night.last)
        assert not record.rated
        holders = (await night.result()).holders
        assert [holders[seat.name].name for seat in record.seats if seat.counted] == ["Ann"]


async def test_a_member_is_in_one_lobby_or_game_at_a_time(tmp_path):
    async with open_club(tmp_path) as club:
        playing = await start(club, "spyfall", club.ann, club.cat)
        waiting = await open_lobby(club, "among-us", club.bob)
        assert "still in a game" in private(await club.ann.click(waiting.lobby, label="Join"))
        assert "already in a lobby" in private(await club.bob.slash(club.channel, "play spyfall"))
        assert "counts as a loss" in private(await club.ann.slash(playing.thread, "leave"))
        assert "You're in" in private(await club.ann.click(waiting.lobby, label="Join"))
        assert not playing.over


async def test_join_asks_which_lobby_when_several_are_open(tmp_path):
    async with open_club(tmp_path) as club:
        assert "No lobby is open" in private(await club.eve.slash(club.channel, "join"))
        await open_lobby(club, "spyfall", club.ann)
        second = await open_lobby(club, "among-us", club.bob)
        assert "Several lobbies" in private(await club.eve.slash(club.channel, "join"))
        await club.eve.slash(second.thread, "join")
        assert "Eve" in words(second.lobby)


async def test_a_game_that_cannot_start_after_all_closes_its_lobby_with_the_reason(tmp_path):
    async with open_club(tmp_path) as club:
        night = await open_lobby(club, "bot-among-us", club.ann, models_count=1)
        assert "bring a friend" in private(await club.ann.click(night.lobby, label="Start"))
        await club.wait(120)
        assert "could not start" in words(night.lobby)


async def test_models_are_completed_one_name_at_a_time(tmp_path):
    async with open_club(tmp_path) as club:
        choices = await club.ann.autocomplete(club.channel, "play spyfall", "models", "alpha,BE")
        assert [choice["value"] for choice in choices] == ["alpha, beta"]


async def test_members_who_press_rematch_together_share_one_lobby(tmp_path):
    async with open_club(tmp_path, models=()) as club:
        night = await start(club, "spyfall", club.ann, club.bob)
        await club.ann.slash(night.thread, "stop")
        await night.finish()
        ending = night.last
        # The first lobby is still being posted when the second press comes.
        club.env.inject_error("POST", "*/threads", status=503)
        await club.ann.click(ending, label="Rematch")
        await club.bob.click(ending, label="Rematch")
        await club.wait(1)
        (rematch,) = club.bot.venue.lobbies.open.values()
        assert list(rematch.people.values()) == ["Ann", "Bob"]
