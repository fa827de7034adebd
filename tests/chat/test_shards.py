from tests.loopback.clock import until
from tests.loopback.party import Party
from tests.loopback.rig import open_rig


async def test_each_shard_serves_its_own_servers_and_one_resumes_without_the_other(tmp_path):
    async with open_rig(tmp_path, speed=10, models=()) as rig:
        gateway, guilds = rig.discord.gateway, {}
        gateway.split(2)
        while len(guilds) < 2:
            guild = rig.discord.add_guild()
            guilds[gateway.shard_of(guild.id)] = guild
        await rig.bot.start()
        parties = [Party(guild.channels[0], "spyfall", [rig.member(guild)]) for guild in guilds.values()]
        for party in parties:
            await party.open()
            await until(lambda party=party: party.thread.messages)

        async def sees_their_role(party):
            return bool((await party.host.click(party.thread.messages[0], "My role")).replies[0].embeds)

        gateway.stalled = True
        await next(iter(guilds)).drop()
        assert await sees_their_role(parties[1])
        gateway.stalled = False
        await until(lambda: gateway.connected)
        assert await sees_their_role(parties[0])
        assert (gateway.identified, gateway.resumed, rig.bot.errors()) == (2, 1, [])
