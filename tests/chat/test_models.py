import asyncio

from bot.arena import roster
from bot.chat.models import PATIENCE_SECONDS
from bot.providers.provider import Provider, ProviderDown
from tests.chat.club import labels, words
from tests.chat.operating import ask, open_office


async def test_a_model_is_found_added_changed_rested_and_removed(tmp_path):
    async with open_office(tmp_path) as club:
        (offer,) = await club.ann.autocomplete(club.channel, "models add", "model", "gam")
        assert (offer["name"], offer["value"]) == ("local:gamma · $1.00 in, $2.00 out", "local:gamma")
        assert "Added **gamma**" in await ask(
            club, "models add", model="local:gamma", id="gamma", effort="low"
        )
        await ask(club, "models edit", model="gamma", name="**G**", vendor="V", colour="#AABBCC", price="3,4")
        await ask(club, "models disable", model="gamma")
        listed = await ask(club, "models list")
        assert "**\\*\\*G\\*\\*** · disabled\n-# gamma · V · #aabbcc · $3.00 in, $4.00 out" in listed
        assert "disabled" not in await ask(club, "models enable", model="gamma")
        assert "six hex digits" in await ask(club, "models edit", model="gamma", colour="red")
        assert roster.spec_of(await roster.get(club.arena, "gamma")).effort == "low"
        await ask(club, "models remove", model="gamma")
        assert "gamma" not in await ask(club, "models list")


async def test_a_long_roster_has_pages(tmp_path):
    async with open_office(tmp_path, models=[f"m{number}" for number in range(11)]) as club:
        first = (await club.ann.slash(club.channel, "models list")).response
        assert "m10" not in words(first)
        second = (await club.ann.click(first, label="Next")).response
        assert "m10" in words(second)
        assert labels(second) == ["Previous"]


async def test_a_slow_or_broken_provider_holds_up_no_suggestion(tmp_path, monkeypatch):
    async with open_office(tmp_path) as club:
        providers, fetch, asked = club.arena.providers, club.arena.providers.catalogue, []

        async def catalogue(provider):
            asked.append(provider)
            if provider == "broken":
                raise ProviderDown("It is down.")
            return await (asyncio.Event().wait() if provider == "slow" else fetch(provider))

        monkeypatch.setattr(providers, "catalogue", catalogue)
        for name in ("slow", "broken"):
            monkeypatch.setitem(providers.providers, name, Provider(name, club.models.url))
        await fetch("local")
        for _ in range(2):
            offering = asyncio.create_task(club.bot.get_cog("Models").offer("beta"))
            await club.env.settle()
            await club.wait(PATIENCE_SECONDS)
            assert [choice.value for choice in await offering] == ["local:beta"]
        assert asked.count("slow") == 1
