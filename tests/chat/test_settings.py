from storage import servers
from storage.servers import ServerSettings
from tests.chat.browsing import Reader
from tests.chat.club import open_club, private


async def saved(club):
    return await club.arena.db.read(lambda tx: servers.load(tx, str(club.guild.id)))


async def fill_in(reader, **typed):
    return await reader.member.submit_modal(await reader.click("Timers and spending"), typed)


async def test_a_manager_sees_changes_and_clears_each_setting(tmp_path):
    async with open_club(tmp_path) as club:
        hosts = club.guild.create_role("Hosts")
        mod = await Reader.open(club, club.mod, "settings")
        assert all(
            each in mod.text for each in ("any", "everyone", "90 seconds", "$2.00, set by the operator")
        )
        await club.grant(manage_webhooks=False)
        await club.restart()
        await club.mod.select(mod.message, [club.channel], custom_id="settings:channels")
        await club.mod.select(mod.message, [hosts], custom_id="settings:starters")
        await fill_in(mod, type_seconds=" 45 ", daily_cap_usd="$0.50")
        assert await saved(club) == ServerSettings(
            channels=(str(club.channel.id),), starter_role=str(hosts.id), type_seconds=45, daily_cap_usd=0.5
        )
        assert all(each in mod.text for each in (f"<@&{hosts.id}>", "45 seconds", "$0.50", "Manage Webhooks"))
        for menu in ("channels", "starters"):
            await club.mod.select(mod.message, [], custom_id=f"settings:{menu}")
        await fill_in(mod, type_seconds="", daily_cap_usd="")
        assert await saved(club) == ServerSettings()


async def test_a_bad_number_changes_nothing(tmp_path):
    async with open_club(tmp_path) as club:
        mod = await Reader.open(club, club.mod, "settings")
        for typed in ("14", "601", "soon", "1e2", "²"):
            assert "15 to 600" in private(await fill_in(mod, lobby_seconds="60", tap_seconds=typed))
        for typed in ("2.01", "-1", "nan", "inf", "0,5"):
            assert "cap of $2.00" in private(await fill_in(mod, lobby_seconds="60", daily_cap_usd=typed))
        assert await saved(club) == ServerSettings()


async def test_manage_server_is_checked_on_every_use(tmp_path):
    async with open_club(tmp_path) as club:
        mod = await Reader.open(club, club.mod, "settings")
        form = await mod.click("Timers and spending")
        roles = club.env.backend.guilds[club.guild.id].roles.values()
        moderators = next(role for role in roles if role.name == "Moderators")
        club.env.backend.edit_role(club.guild.id, moderators.id, {"permissions": 0})
        club.bot.tree.get_command("settings").default_permissions = None
        await club.bot.tree.sync()
        for result in (
            await club.ann.slash(club.channel, "settings"),
            await club.mod.select(mod.message, [club.channel], custom_id="settings:channels"),
            await mod.click("Timers and spending"),
            await club.mod.submit_modal(form, {"tap_seconds": "60"}),
        ):
            assert "Manage Server" in private(result)
        assert await saved(club) == ServerSettings()
