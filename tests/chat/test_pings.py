from tests.chat.browsing import Reader
from tests.chat.club import open_club, private
from tests.chat.playing import configure, open_lobby


def pings(club):
    """Every request that allows any mention."""
    bodies = (each.json for each in club.env.http_requests if isinstance(each.json, dict))
    return [body for body in bodies if any((body.get("allowed_mentions") or {}).values())]


async def test_only_the_chosen_role_is_pinged_outside_the_thread(tmp_path):
    async with open_club(tmp_path) as club:
        role = club.guild.create_role("Players")
        mod = await Reader.open(club, club.mod, "settings")
        refused = await club.mod.select(mod.message, [club.guild.default_role], custom_id="settings:ping")
        assert "never ping everyone" in private(refused)
        await club.mod.select(mod.message, [role], custom_id="settings:ping")
        assert "Nobody is notified until" in mod.text
        club.env.backend.edit_role(club.guild.id, role.id, {"mentionable": True})
        assert "notified" not in (await Reader.open(club, club.mod, "settings")).text

        night = await open_lobby(club, "bot-among-us", club.member("@everyone"))
        await club.wait(6)
        (ping,) = pings(club)
        assert ping["allowed_mentions"] == {"parse": [], "roles": [role.id]}
        posted = club.channel.history(viewer=club.eve)[-1]
        assert posted.content.startswith(f"<@&{role.id}> A lobby is open for Bot Among Us.")
        assert (posted.reference.message_id, night.posts) == (night.thread.id, [])


async def test_opening_and_closing_lobbies_pings_once_in_half_an_hour_restarts_or_not(tmp_path):
    async with open_club(tmp_path, models=()) as club:
        await configure(club, ping_role=str(club.guild.create_role("Players").id))

        async def open_for(seconds, member=club.ann, **options):
            night = await open_lobby(club, "spyfall", member, **options)
            await club.wait(seconds)
            await member.slash(night.thread, "stop")
            await club.wait(10)
            return len(pings(club))

        assert [await open_for(1), await open_for(6, watch=True)] == [0, 0]
        assert [await open_for(6), await open_for(6, club.bob)] == [1, 1]
        await club.restart(downtime=1700)
        assert await open_for(6) == 1
        await club.wait(100)
        assert await open_for(6) == 2
