from datetime import timedelta

from storage import exhibitions, spending
from tests.chat.browsing import Reader
from tests.chat.club import labels, open_club, private
from tests.chat.playing import configure, preferring

HOUR = 3600


async def schedule(club, mod, **typed):
    values = {"games": ["spyfall"], "channel": [club.channel], "hours": "1"} | typed
    return await club.mod.submit_modal(await mod.click("Schedule exhibitions"), values)


async def booked(club):
    return await club.arena.db.read(lambda tx: exhibitions.find(tx, str(club.guild.id)))


async def stop(club):
    await club.mod.slash(club.channel.threads[-1], "stop")
    await club.wait(30)


def played(club):
    return [thread.name.partition(" · ")[0] for thread in club.channel.threads]


async def test_games_take_turns_on_time_at_the_servers_cost_until_stopped(tmp_path):
    async with open_club(tmp_path, brain=preferring("abstain")) as club:
        mod = await Reader.open(club, club.mod, "settings")
        first = (club.env.now() + timedelta(minutes=10)).replace(second=0, microsecond=0)
        await schedule(club, mod, games=["spyfall", "among-us"], at=f"{first:%H:%M}", models="alpha, beta")
        assert f"Spyfall, then Among Us, every hour in <#{club.channel.id}>" in mod.text
        assert f"<t:{first.timestamp():.0f}:R>" in (await Reader.open(club, club.eve, "games")).text
        await club.wait(530)
        assert played(club) == []
        await club.wait(75)
        ((match, table),) = club.bot.venue.tables.items()
        assert {holder.id for holder in table.live.holders.values()} == {"alpha", "beta"}
        payer = await club.arena.db.read(lambda tx: spending.payer_of(tx, match))
        assert payer == spending.Payer(server=str(club.guild.id))
        assert "Only the host" in private(await club.eve.slash(club.channel.threads[-1], "stop"))
        await stop(club)
        await club.wait(HOUR - 30)
        await stop(club)
        await mod.click("Stop exhibitions")
        await club.wait(3 * HOUR)
        assert played(club) == ["Spyfall", "Among Us"]
        assert ("**Exhibitions:** off" in mod.text, "Stop exhibitions" in labels(mod.message)) == (
            True,
            False,
        )


async def test_restarts_neither_repeat_a_game_nor_catch_up(tmp_path):
    async with open_club(tmp_path, models=()) as club:
        await schedule(club, await Reader.open(club, club.mod, "settings"))
        await club.wait(2)
        for downtime, games in ((0, 1), (5.5 * HOUR, 1), (5.5 * HOUR, 2), (0, 2)):
            await stop(club)
            await club.restart(downtime)
            await club.wait(2)
            assert len(played(club)) == games
            assert ("offline" in ((await booked(club)).trouble or "")) == (bool(downtime) and games == 1)


async def test_a_game_that_cannot_start_is_skipped_quietly_and_settings_say_why(tmp_path):
    async with open_club(tmp_path) as club:

        async def trouble():
            await club.wait(HOUR)
            return (await Reader.open(club, club.mod, "settings")).text

        await configure(club, daily_cap_usd=0)
        await schedule(club, await Reader.open(club, club.mod, "settings"))
        assert "this server's daily cap of $0.00" in await trouble()
        await configure(club)
        await club.grant(manage_webhooks=False)
        assert "Manage Webhooks" in await trouble()
        assert not club.channel.history(viewer=club.eve)
        await club.grant()
        assert "skipped" not in await trouble()
        assert played(club) == ["Spyfall"]


async def test_one_exhibition_runs_at_a_time(tmp_path):
    async with open_club(tmp_path, models=()) as club:
        mod = await Reader.open(club, club.mod, "settings")
        for _ in range(2):
            await schedule(club, mod, at="")
            await club.wait(2)
        assert played(club) == ["Spyfall"]
        assert "had not finished" in (await booked(club)).trouble


async def test_a_schedule_that_could_never_work_is_refused(tmp_path):
    async with open_club(tmp_path, models=()) as club:
        mod = await Reader.open(club, club.mod, "settings")
        for typed, why in (
            *(({"hours": hours}, "1 to 168") for hours in ("0", "169", "1.5", "²")),
            *(({"at": at}, "such as 19:30") for at in ("24:00", "7pm", "12:60")),
            ({"models": "nobody"}, "no model called"),
            ({"games": ["spyfall", "bot-among-us"]}, "needs a real model"),
        ):
            assert why in private(await schedule(club, mod, **typed))
        assert await booked(club) is None
