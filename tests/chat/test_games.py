import re

from discord import PermissionOverwrite

from bot.arena import upkeep
from bot.chat.text import length
from storage import threads
from storage.lobbies import Plan
from storage.threads import Thread
from tests.arena.stored import person, store
from tests.chat.browsing import Reader
from tests.chat.club import labels, open_club, private
from tests.chat.playing import open_lobby, preferring


async def store_thread(club, match_id, *, server=None, channel=None, done=True, **more):
    await store(club.arena, match_id, person("Sam", server or club.guild.id), **more)
    place = {"server": str(server or club.guild.id), "channel": (channel or club.channel).id}
    thread = Thread(match=match_id, **place, thread=10**18, host=None, plan=Plan(game="spyfall"), done=done)
    await club.arena.db.write(lambda tx: threads.add(tx, thread))


async def test_a_game_moves_from_the_lobbies_to_the_live_games_to_the_recent_ones(tmp_path):
    async with open_club(tmp_path, brain=preferring("abstain")) as club:
        eve = await Reader.open(club, club.eve, "games")
        assert "Nothing is on" in eve.text
        night = await open_lobby(club, "spyfall", club.ann, rounds=4)
        link = re.escape(f"[Spyfall](https://discord.com/channels/{club.guild.id}/{night.thread.id})")
        await eve.click("Refresh")
        assert re.search(rf"Open lobbies\*\*\n1\. {link} · 1 of up to \d+ in · starts <t:", eve.text)
        assert "You're in" in private(await eve.click("Join Spyfall"))

        await club.ann.click(night.lobby, label="Start")
        night.note_match()
        await club.restart()
        await eve.click("Refresh")
        assert re.fullmatch(rf".*\n\*\*Playing now\*\*\n- {link} · with members · began <t:\d+:R>", eve.text)

        record = await night.finish()
        await eve.click("Refresh")
        assert re.search(
            rf"Recent\*\*\n- {link} · <t:\d+:R> · \|\|the {re.escape(record.winner)} side won\|\|", eve.text
        )
        await eve.choose("Replay a recent game…", "Spyfall")
        assert "Spyfall · Result" in eve.text


async def test_a_blind_lobby_reads_the_same_whoever_has_joined(tmp_path):
    async with open_club(tmp_path) as club:
        night = await open_lobby(club, "bot-among-us", club.ann, size=6, models="alpha")
        eve = await Reader.open(club, club.eve, "games")
        before = eve.text, labels(eve.message)
        await club.bob.click(night.lobby, label="Join")
        await eve.click("Refresh")
        assert (eve.text, labels(eve.message)) == before
        assert re.search(r"1\. \[Bot Among Us\]\(\S+\) · starts <t:\d+:R>$", eve.text)


async def test_no_unposted_ending_hidden_channel_or_other_server_is_shown(tmp_path):
    async with open_club(tmp_path) as club:
        staff = club.guild.create_text_channel(
            "staff", overwrites={club.eve: PermissionOverwrite(view_channel=False)}
        )
        await open_lobby(club, "among-us", club.ann, channel=staff)
        await store_thread(club, "staff", channel=staff)
        await store_thread(club, "away", server="1")
        await store_thread(club, "early", done=False)
        await store_thread(club, "void")
        await upkeep.void(club.arena, "void")
        assert (await Reader.open(club, club.bob, "games")).text.count("side won") == 1
        eve = await Reader.open(club, club.eve, "games")
        assert re.fullmatch(
            r".*\n\*\*Playing now\*\*\n- .*began \S+\n\n\*\*Recent\*\*\n- .* · void", eve.text
        )
        assert len(eve.options("Replay a recent game…")) == 1


async def test_a_busy_server_fits_one_screen(tmp_path):
    async with open_club(tmp_path) as club:
        for number in range(10):
            await open_lobby(club, "among-us", club.member(f"Host {number}"))
            await store_thread(club, f"live{number}", done=False, game="bot-among-us")
            await store_thread(club, f"done{number}", hider_wins=number == 9, game="bot-among-us")
        eve = await Reader.open(club, club.eve, "games")
        assert eve.text.count("and 2 more") == 2
        assert re.findall(r"\|\|the (\w+)", eve.text) == ["ai"] + ["human"] * 4
        assert length(eve.message.embeds[0].description) < 4000


async def test_replay_offers_no_game_from_a_channel_that_the_member_cannot_see(tmp_path):
    async with open_club(tmp_path) as club:
        hidden = {club.eve: PermissionOverwrite(view_channel=False)}
        await store_thread(club, "open")
        await store_thread(club, "staff", channel=club.guild.create_text_channel("staff", overwrites=hidden))
        for member, games in ((club.bob, ["staff", "open"]), (club.eve, ["open"])):
            for typed in ("", "spyfall"):
                offered = await member.autocomplete(club.channel, "replay", "game", typed)
                assert [each["value"] for each in offered] == games
            assert f"Game {games[0]}" in private(await member.slash(club.channel, "replay"))
        assert "no game with" in private(await club.eve.slash(club.channel, "replay", game="sta"))
