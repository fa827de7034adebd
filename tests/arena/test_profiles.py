from unittest.mock import patch

import pytest

from bot.arena import boards, cards, profiles, upkeep
from games.core import Refusal
from storage.matches import Status
from tests.arena.arenas import open_arena
from tests.arena.stored import model, person, store

ONE, TWO, THREE = model("one"), model("two"), model("three")


async def test_the_history_is_the_boards_rating_after_each_game(tmp_path):
    async with open_arena(tmp_path) as arena:
        expected = []
        for number, (hider, *seekers) in enumerate([(ONE, TWO, TWO), (TWO, ONE, ONE), (THREE, ONE, TWO)] * 2):
            await store(arena, f"m{number}", hider, seekers, hider_wins=number % 2 == 0)
            standings = (await boards.leaderboard(arena, "spyfall")).standings
            expected += [each.mu for each in standings if each.id == "one"]
        assert (await profiles.profile(arena, "one", server=None)).history == pytest.approx(expected)


async def test_head_to_head_counts_each_opponent_once_a_game_and_no_void_game(tmp_path):
    async with open_arena(tmp_path) as arena:
        await store(arena, "a", ONE, [TWO, TWO, ONE])
        await store(arena, "b", TWO, [ONE, THREE])
        await store(arena, "c", ONE, [THREE, THREE])
        await upkeep.void(arena, "c")
        found = await profiles.profile(arena, "one", server=None)
        assert found.rivals == [("two", 2, 1)]
        assert len(found.history) == found.standing.games == 3
        with patch.object(profiles, "RIVAL_GAMES", 1), patch.object(cards, "RIVAL_GAMES", 1):
            recent = cards.career(await profiles.profile(arena, "one", server=None))
        assert (recent.rivals[0].wins, recent.rivals[0].losses) == (0, 1)
        assert "last 1" in recent.rivals_title


async def test_people_are_seen_only_from_their_own_server(tmp_path):
    async with open_arena(tmp_path) as arena:
        ann = person("Ann", "home")
        await store(arena, "a", ONE, [ann, TWO])
        for server, rivals in (("home", {"Ann", "two"}), ("away", {"two"}), (None, {"two"})):
            assert {
                each.name for each in (await profiles.profile(arena, "one", server=server)).rivals
            } == rivals
        with pytest.raises(Refusal, match="no record here"):
            await profiles.profile(arena, ann.id, server="away")


async def test_with_no_game_named_it_is_the_most_played(tmp_path):
    async with open_arena(tmp_path) as arena:
        for number, game in enumerate(["spyfall", "among-us", "among-us"]):
            await store(arena, f"m{number}", game=game)
        assert (await profiles.profile(arena, "one", server=None)).game.key == "among-us"


async def test_a_variants_record_counts_this_servers_finished_games(tmp_path):
    async with open_arena(tmp_path) as arena:
        ann, bob, stranger = person("Ann", "home"), person("Bob", "home"), person("Sam", "away")
        reverse = {"game": "bot-among-us", "variant": "reverse", "rated": False}
        for number, (who, lost) in enumerate([(ann, True), (bob, False), (bob, True), (stranger, False)]):
            await store(arena, f"m{number}", ONE, [who], hider_wins=lost, **reverse)
        for status in (Status.VOID, Status.RUNNING, Status.FAILED):
            await store(arena, status.value, ONE, [ann], status=status, **reverse)
        await store(arena, "standard", ONE, [ann], game="bot-among-us")
        record = await profiles.variant_record(arena, arena.game("bot-among-us"), "reverse", server="home")
        assert record == ("1", [("Bob", 2, 1), ("Ann", 1, 0)])
        assert (await profiles.profile(arena, ann.id, server="home")).variants == {"reverse": ("Ann", 1, 0)}
