import re

from bot.arena import tournaments
from bot.arena.conducting import conduct
from bot.chat.progress import EDIT_SECONDS
from storage import progress
from tests.chat.club import words
from tests.chat.operating import ask, open_office
from tests.model_server import error

HOUSE = {"game": "spyfall", "games": 3, "models": "house-easy,house-hard"}


async def only(club):
    (found,) = await tournaments.list_all(club.arena)
    return found.tournament


async def test_a_dry_run_prices_each_model_and_plays_nothing(tmp_path):
    async with open_office(tmp_path) as club:
        quote = await ask(club, "tournament start", game="spyfall", games=100, budget=1.0, dry_run=True)
        assert re.search(
            r"100 games should cost about .* The budget buys about \d+.*alpha: \$", quote, re.DOTALL
        )
        assert "None yet" in await ask(club, "tournament list")
        assert not club.models.calls
        assert not club.channel.history()


async def test_one_public_message_follows_a_tournament_and_ends_with_the_board(tmp_path):
    async with open_office(tmp_path) as club:
        options = {"seating": "random", "concurrency": 2, "season": "Cup", "budget": 1.0, "rate_limit": "60"}
        answer = await ask(club, "tournament start", **HOUSE, **options)
        plan = (await only(club)).plan
        assert (plan.seating, plan.concurrency, plan.season, plan.budget) == ("random", 2, "Cup", 1)
        assert plan.rate_limits == {"local": 60}
        await club.wait(EDIT_SECONDS - 1)
        assert "Running, 0 of 3" in words(club.channel.history(viewer=club.bob)[0])
        await club.wait(1)
        (message,) = club.channel.history(viewer=club.bob)
        assert str(message.id) in answer
        assert re.search(r"Completed, 3 of 3.*1\. House.*2\. House", words(message), re.DOTALL)
        assert message.attachments
        assert not await club.arena.db.read(progress.every)


async def test_the_message_carries_on_through_a_pause_and_a_restart(tmp_path):
    async with open_office(tmp_path) as club:
        club.models.faults.append(error(402))
        await ask(club, "tournament start", game="spyfall", games=2, players=4, concurrency=1)
        await club.wait(EDIT_SECONDS)
        (paused,) = club.channel.history(viewer=club.bob)
        assert "Paused" in words(paused)
        assert "credit" not in words(paused)
        assert "credit" in await ask(club, "tournament list")
        await club.restart()
        assert "Resumed" in await ask(club, "tournament resume")
        await club.wait(EDIT_SECONDS)
        (ended,) = club.channel.history(viewer=club.bob)
        assert ended.id == paused.id
        assert re.search(r"Completed, 2 of 2.*Alpha", words(ended), re.DOTALL)


async def test_a_tournament_from_the_command_line_is_resumed_with_a_message_and_cancelled(tmp_path):
    async with open_office(tmp_path, brain=lambda _: error(402)) as club:
        await conduct(
            club.arena, await tournaments.create(club.arena, tournaments.plan(game="spyfall", games=2))
        )
        await ask(club, "tournament resume")
        (choice,) = await club.ann.autocomplete(club.channel, "tournament cancel", "id", "")
        assert "cancelled" in await ask(club, "tournament cancel", id=choice["value"])
        await club.wait(EDIT_SECONDS)
        (message,) = club.channel.history(viewer=club.bob)
        assert "Cancelled" in words(message)
        assert "No tournament is waiting" in await ask(club, "tournament resume")


async def test_a_deleted_message_is_forgotten(tmp_path):
    async with open_office(tmp_path) as club:
        await ask(club, "tournament start", **HOUSE)
        (place,) = await club.arena.db.read(progress.every)
        await club.bot.http.delete_message(place.channel, place.message)
        await club.wait(EDIT_SECONDS)
        assert not await club.arena.db.read(progress.every)


async def test_a_bad_plan_or_a_missing_permission_starts_nothing(tmp_path):
    async with open_office(tmp_path) as club:
        assert "Rate limits" in await ask(club, "tournament start", **HOUSE, rate_limit="local=fast")
        assert "Budget" in await ask(club, "tournament start", **HOUSE, budget=-1.0)
        everyone = club.env.backend.guilds[club.guild.id].roles[club.guild.id]
        club.env.backend.edit_role(club.guild.id, everyone.id, {"permissions": 1 << 10 | 1 << 11 | 1 << 31})
        await club.grant(embed_links=False)
        assert "needs Embed Links" in await ask(club, "tournament start", **HOUSE)
        assert not await tournaments.list_all(club.arena)
