import re

from bot.arena import boards, records, starting
from bot.arena.starting import MatchRequest, Person
from bot.chat.upkeep import CONFIRM_WITHIN
from storage.matches import Search, Viewer
from storage.spending import Payer
from tests.arena.arenas import play
from tests.chat.club import labels, words
from tests.chat.operating import ask, open_office
from tests.model_server import error

HOUSE = ("house-easy", "house-hard")


async def start(club, **options):
    return re.search("`(\\w+)`", await ask(club, "arena start", game="spyfall", **options))[1]


async def stored(club):
    return {each.id for each in await records.search(club.arena, Viewer(operator=True), Search())}


async def test_games_are_started_listed_shown_and_voided(tmp_path):
    async with open_office(tmp_path) as club:
        chosen = await start(club, models="house-easy, house-hard")
        assert "**Two** · 0 games · current\n**1** · 1 game" in await ask(club, "arena seasons", start="Two")
        matched = await start(club, players=4)
        shown = await ask(club, "arena show", id=matched)
        assert all(part in shown for part in ("Completed", "Alpha", "Beta", "model calls"))
        assert "no longer counts" in await ask(club, "arena void", id=chosen, reason="A test.")
        for only, wanted in (
            ({"status": "void"}, chosen),
            ({"model": "alpha"}, matched),
            ({"season": "1"}, chosen),
        ):
            assert re.findall(r"\*\*(\w+)\*\*", await ask(club, "arena games", **only)) == [wanted]
        assert "No game fits" in await ask(club, "arena games", game="among-us")
        before = await boards.leaderboard(club.arena, "spyfall")
        assert await ask(club, "arena recalculate") == "Recalculated 2 boards."
        assert await boards.leaderboard(club.arena, "spyfall") == before


async def test_a_failed_game_says_why(tmp_path):
    async with open_office(tmp_path, brain=lambda _: error(401)) as club:
        shown = await ask(club, "arena show", id=await start(club))
        assert re.search(r"Failed.*\n\*\*Why:\*\* .*key", shown, re.IGNORECASE)


async def test_a_running_game_shows_no_seat_and_another_servers_person_no_name(tmp_path):
    async with open_office(tmp_path) as club:
        request = MatchRequest(game="spyfall", people=(Person(member="7", name="Zed"),), server="elsewhere")
        match_id = (await starting.start(club.arena, request)).record.id
        assert "Alpha" not in await ask(club, "arena show", id=match_id)
        await ask(club, "arena void", id=match_id)
        shown = await ask(club, "arena show", id=match_id)
        assert "a person elsewhere" in shown
        assert "Zed" not in shown


async def test_nothing_is_deleted_without_a_fresh_confirmation(tmp_path):
    async with open_office(tmp_path) as club:
        ids = [(await play(club.arena, models=HOUSE)).id for _ in range(3)]

        async def answer(label, wait=0, **options):
            question = (await club.ann.slash(club.channel, "arena delete", **options)).response
            await club.wait(wait)
            after = (await club.ann.click(question, label=label)).response
            assert after.ephemeral
            assert not labels(after)
            return words(after)

        assert "or set all" in await ask(club, "arena delete")
        assert "Nothing was deleted" in await answer("Keep", all=True)
        assert "expired" in await answer("Delete every game", CONFIRM_WITHIN.total_seconds() + 1, all=True)
        await answer("Delete this game", id=ids[0])
        assert await stored(club) == {*ids[1:]}
        assert "Deleted 2 games" in await answer("Delete every game", all=True)
        assert not await stored(club)


async def test_spending_names_the_server_and_the_models(tmp_path):
    async with open_office(tmp_path) as club:
        await play(club.arena, size=4, payer=Payer(str(club.guild.id), str(club.bob.id)))
        shown = await ask(club, "arena spend")
        assert re.search(r"Game Night: \$0\.\d+ spent, \$1\.\d+ of \$2\.00 left", shown)
        assert all(part in shown for part in ("of $5.00 left", f"<@{club.bob.id}>", "alpha: $", "beta: $"))
