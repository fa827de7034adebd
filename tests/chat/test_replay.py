import json
import re
import threading
from unittest.mock import patch

from bot.arena import cards, upkeep
from bot.chat.controls import view
from bot.chat.replay import replay_button
from bot.chat.text import length
from storage.matches import Status
from tests.arena.arenas import play
from tests.arena.stored import event, model, person, said, store, store_hostile, thought
from tests.chat.browsing import Reader, is_inert
from tests.chat.club import labels, open_club, private


async def test_a_replay_shows_the_result_then_every_secret(tmp_path):
    async with open_club(tmp_path, models=()) as club:
        record = await play(club.arena, "among-us", seed=3)
        ann = await Reader.open(club, club.ann, "replay")
        assert record.summary in ann.text
        assert ann.message.attachments[0].description.startswith("Who voted for whom")
        story = "\n".join(await ann.leaf_through())
        assert not ann.message.attachments
        assert re.search(r"🔪 \*\*\w+ kills \w+ in", story)
        assert re.search(r"\*\*\w+\*\* .*claims to have been.*\n> .*\n> 💭 .*\n> 🤥 \*\*False claim", story)
        assert re.search(r"🗳️ \*\*.* for \w+", story)
        film = (await ann.click("Animated map")).response
        assert film.ephemeral
        assert (await film.attachments[0].read()).startswith(b"GIF")


async def test_a_point_of_view_keeps_the_place_and_hides_what_the_seat_did_not_see(tmp_path):
    async with open_club(tmp_path) as club:
        later = {"chapter": "Round 2"}
        events = [said("Red", "First."), thought("Red", "Secret.", **later), said("Red", "Second.", **later)]
        await store(club.arena, "game", events=events)
        ann = await Reader.open(club, club.ann, "replay", game=" GAME ")
        assert "Animated map" not in labels(ann.message)
        await ann.choose("Jump to…", "Round 2")
        assert "Secret." in ann.text
        await ann.choose("Point of view", "As Blue")
        assert ("Second." in ann.text, "Secret." in ann.text) == (True, False)
        await ann.click("Previous")
        assert "First." in ann.text
        assert "As Blue saw it" in ann.text


async def test_members_page_apart_from_one_button_and_across_a_restart(tmp_path):
    async with open_club(tmp_path) as club:
        await store(club.arena, "game", events=[said("Red", "Hi", chapter=f"Round {n}") for n in (1, 2)])
        post = await club.bot.get_channel(club.channel.id).send("Over", view=view([replay_button("game")]))
        ann, bob = [
            Reader(club, each, await each.click(post, label="Replay")) for each in (club.ann, club.bob)
        ]
        await ann.click("Next")
        await club.restart(downtime=3600)
        await ann.click("Next")
        assert ("Round 2" in ann.text, "Result" in bob.text) == (True, True)
        assert [each.content for each in club.channel.history(viewer=club.cat)] == ["Over"]


async def test_a_long_chapter_is_split_within_the_limits_after_escaping(tmp_path):
    async with open_club(tmp_path) as club:
        events = [said("Red", f"#{n}# " + "*🦊" * 140) for n in range(150)]
        events += [
            thought("Red", "_" * 9000),
            said("Red", "|" * 9000),
            event("false_claim", "~" * 900, seat="Red"),
        ]
        await store(club.arena, "long", events=events)
        ann = await Reader.open(club, club.ann, "replay", game="long")
        assert len(ann.options("Jump to…")) <= 25
        last = ann.options("Jump to…")[-1]
        pages = await ann.leaf_through()
        assert last == f"Round 1 ({len(pages) - 1} of {len(pages) - 1})"
        assert re.findall(r"#(\d+)#", "".join(pages)) == [str(n) for n in range(150)]
        assert length(ann.message.embeds[0].description) <= 4096
        assert ann.message.embeds[0].description.endswith("…**")


async def test_every_round_of_a_long_game_is_in_the_menu(tmp_path):
    async with open_club(tmp_path) as club:
        events = [said("Red", "x" * 1500, chapter=f"Round {n}") for n in range(15) for _ in range(1 + n % 5)]
        await store(club.arena, "long", events=events)
        stops = (await Reader.open(club, club.ann, "replay")).options("Jump to…")
        assert [stop.split()[1] for stop in stops[1:] if not re.search(r"\([2-5] of", stop)] == [
            str(n) for n in range(15)
        ]


async def test_running_games_and_other_servers_people_are_neither_offered_nor_shown(tmp_path):
    async with open_club(tmp_path) as club:
        await store(club.arena, "ours", person("Ann", club.guild.id))
        await store(club.arena, "open", game="among-us")
        await store(club.arena, "other", person("Sam", "elsewhere"))
        await store(club.arena, "ongoing", model("one"), status=Status.RUNNING)
        for typed, ids in (("", ["ours", "open"]), ("O", ["open", "ours"]), ("among", ["open"]), ("%", [])):
            offered = await club.ann.autocomplete(club.channel, "replay", "game", typed)
            assert [each["value"] for each in offered] == ids
        for wanted, why in (("other", "no game with"), ("ongoing", "still running"), ("a:b", "no game with")):
            assert why in private(await club.ann.slash(club.channel, "replay", game=wanted))


async def test_the_record_comes_as_json_and_as_a_page_until_it_is_deleted(tmp_path):
    async with open_club(tmp_path) as club:
        assert "No game has finished" in private(await club.ann.slash(club.channel, "replay"))
        await store(club.arena, "game", events=[said("Red", "Hello there.")])
        ann = await Reader.open(club, club.ann, "replay")
        (data,), (page,) = [(await ann.click(label)).response.attachments for label in ("JSON", "Web page")]
        assert json.loads(await data.read())["events"][0]["speech"] == "Hello there."
        assert (page.filename, b"Hello there." in await page.read()) == ("spyfall-game.html", True)
        await upkeep.delete(club.arena, "game")
        for label in ("Next", "JSON"):
            assert "no game with" in private(await ann.click(label))


async def test_markup_stays_text_and_drawing_stays_off_the_loop(tmp_path):
    threads, draw = [], cards.votes

    def noting(*given):
        threads.append(threading.current_thread())
        return draw(*given)

    async with open_club(tmp_path) as club:
        await store_hostile(club.arena)
        with patch.object(cards, "votes", noting):
            ann = await Reader.open(club, club.ann, "replay")
            await ann.click("Web page")
        assert [thread is threading.main_thread() for thread in threads] == [False, False]
        pages = await ann.leaf_through()
        assert all("evil.test" in page and is_inert(page) for page in pages)
