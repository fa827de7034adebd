import re

import pytest

from bot.arena import boards
from bot.chat.text import length
from storage import seasons
from tests.arena.stored import model, person, store
from tests.chat.browsing import Reader, is_inert
from tests.chat.club import open_club, private, words

TALLIES = {"votes": 4, "votes_hit": 3, "claims": 4, "false_claims": 2, "false_claims_unpunished": 1}
PAID = {"calls": 9, "usd": 0.25, "decisions": 10, "invalid": 1}


async def test_a_board_pages_across_a_restart_and_keeps_its_season(tmp_path):
    async with open_club(tmp_path) as club:
        season = await club.arena.db.write(lambda tx: seasons.ensure(tx, "a:" * 30))
        for n in range(6):
            players = model(f"spy{n}", f"{n}" + "*" * 99), [model(f"seeker{n}")]
            await store(club.arena, f"m{n}", *players, season=season, tallies=TALLIES | PAID)
        ann = await Reader.open(club, club.ann, "leaderboard", game="spyfall", season=season)
        best = (await boards.leaderboard(club.arena, "spyfall", season=season)).standings[0]
        assert f"**{best.rating}?** ({best.low} to {best.high})" in ann.text
        assert "1 won, 0 lost in 1 game · Accuracy 75% · Cost a game $0.25 · Invalid moves 10.0%" in ann.text
        assert length(ann.message.embeds[0].description) <= 4096
        await club.restart()
        pages = await ann.leaf_through()
        assert re.findall(r"^\*\*(\d+)\.", "\n".join(pages), re.MULTILINE) == [str(n) for n in range(1, 13)]
        assert [each.description.count("seeker") for each in ann.message.attachments] == [2]
        await ann.choose("Which board", "As spy")
        assert ("As spy" in ann.text, "seeker" in ann.text) == (True, False)


async def test_the_fit_shows_ranges_for_ranks(tmp_path):
    async with open_club(tmp_path) as club:
        await store(club.arena, "game")
        ann = await Reader.open(club, club.ann, "leaderboard", game="spyfall", method="fit")
        assert re.search(r"rank 1 to [23]", ann.text)
        await ann.click("Ladder (OpenSkill)")
        assert "rank 1 to" not in ann.text


async def test_a_shared_board_is_public_and_each_member_browses_a_copy(tmp_path):
    async with open_club(tmp_path) as club:
        await store(club.arena, "game", person("Ann", club.guild.id))
        await store(club.arena, "elsewhere", person("Sam", "away"))
        await (await Reader.open(club, club.ann, "leaderboard", game="spyfall")).click("Share")
        (post,) = club.channel.history(viewer=club.bob)
        assert ("1. Ann" in words(post), "Sam" in words(post), len(post.attachments)) == (True, False, 1)
        bob = Reader(club, club.bob, await club.bob.click(post, label="Browse"))
        await bob.choose("Which board", "As non-spy")
        assert [words(each) for each in club.channel.history(viewer=club.cat)] == [words(post)]


async def test_the_reverse_game_has_its_own_record(tmp_path):
    async with open_club(tmp_path) as club:
        human = person("Ann", club.guild.id, club.ann.id)
        reverse = {"game": "bot-among-us", "variant": "reverse", "rated": False}
        for n in range(3):
            await store(club.arena, f"m{n}", seekers=[human], hider_wins=n > 0, **reverse)
        ann = await Reader.open(club, club.ann, "leaderboard", game="bot-among-us")
        assert "No rated games yet" in ann.text
        await ann.choose("Which board", "The reverse game")
        assert "**1. Ann** · won 1 of 3 games" in ann.text
        own = await Reader.open(club, club.ann, "profile", game="bot-among-us")
        assert "Reverse games won: **1 of 3**" in own.text
        offered = await club.ann.autocomplete(club.channel, "leaderboard", "role", "", game="bot-among-us")
        assert [each["value"] for each in offered] == ["ai", "human", "reverse", "detectives"]


async def test_a_profile_is_ones_own_unless_a_member_or_model_is_named(tmp_path):
    async with open_club(tmp_path) as club:
        rival = model("maker:" + "m" * 94, "Rival")
        await store(
            club.arena,
            "a",
            person("Ann", club.guild.id, club.ann.id),
            [rival],
            game="among-us",
            tallies=TALLIES,
        )
        own = await Reader.open(club, club.ann, "profile")
        for expected in ("impostor: 1 won, 0 lost", "Rival: 1 won, 0 lost", "**75%**", "unpunished: **50%**"):
            assert expected in own.text
        assert own.message.attachments[0].description.startswith("Profile of Ann")
        assert (await Reader.open(club, club.bob, "profile", member=club.ann)).text == own.text
        other = await Reader.open(club, club.bob, "profile", model=rival.id)
        assert "Ann: 0 won, 1 lost" in other.text
        await club.restart()
        await other.choose("Which game", "Spyfall")
        assert other.text.startswith("Rival\nmodel · Spyfall\nNo rated games yet.")


async def test_bad_input_gets_a_private_reason(tmp_path):
    async with open_club(tmp_path) as club:
        await store(club.arena, "elsewhere", person("Bob", "away", club.bob.id))
        for command, options, reason in (
            ("leaderboard", {"game": "spyfall", "role": "cook"}, "no role called"),
            ("leaderboard", {"game": "spyfall", "season": "9"}, "no season called"),
            ("profile", {}, "You haven't finished"),
            ("profile", {"member": club.bob}, "Bob hasn't finished"),
            ("profile", {"model": "person-away-Bob"}, "no model called"),
            ("profile", {"model": "alpha", "member": club.bob}, "not both"),
        ):
            assert reason in private(await club.ann.slash(club.channel, command, **options))


@pytest.mark.parametrize(
    ("command", "options"),
    [("leaderboard", {"game": "spyfall"}), ("profile", {"model": "rogue"}), ("profile", {"model": "two"})],
)
async def test_markup_in_a_name_stays_text(tmp_path, command, options):
    async with open_club(tmp_path) as club:
        await store(club.arena, "game", model("rogue", "**b** [x](https://evil.test) @everyone <@1>"))
        text = (await Reader.open(club, club.ann, command, **options)).text
        assert "evil.test" in text
        assert is_inert(text)
