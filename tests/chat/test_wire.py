import asyncio

import aiohttp
import discord
import pytest

from bot.chat import wire
from tests.loopback.clock import Clock
from tests.loopback.faults import once
from tests.loopback.server import Discord
from tests.loopback.world import BOT_ID, TOKEN


@pytest.fixture
async def line(monkeypatch):
    async with Discord(Clock()) as server:
        monkeypatch.setattr(discord.http.Route, "BASE", f"{server.url}/api")
        async with discord.Client(
            intents=discord.Intents.none(), http_trace=wire.Wire(lambda: BOT_ID)
        ) as client:
            await client.login(TOKEN)
            yield server, client


@pytest.mark.parametrize(
    "fault", ["503", "reset", "hang", "error under 200", "page under 200", "done, then reset"]
)
async def test_a_failure_is_a_passing_one_and_a_retry_with_a_nonce_posts_once(line, monkeypatch, fault):
    server, client = line
    monkeypatch.setattr(wire, "REQUEST_SECONDS", 0.2)
    (channel,) = server.add_guild().channels
    server.fault = once(post=fault)
    await wire.persist(lambda: client.get_partial_messageable(channel.id).send("Hi", nonce="1"), [0] * 50)
    assert server.calls["post"] > 1
    assert [message.content for message in channel.messages] == ["Hi"]


async def test_a_refused_request_is_not_tried_again(line):
    server, client = line
    with pytest.raises(discord.NotFound):
        await wire.persist(lambda: client.fetch_channel(7))
    assert server.calls["get_channel"] == 1


async def test_a_burst_over_many_channels_stays_under_the_global_limit(line):
    server, client = line
    await asyncio.gather(*(client.fetch_channel(each.id) for each in server.add_guild(70).channels))
    assert not server.limits.refused


async def test_a_global_429_is_waited_out_by_the_next_request_and_blocks_none_for_good(line):
    server, client = line
    (channel,) = server.add_guild().channels
    server.fault, began = once(get_channel="global 429"), server.clock.now()
    with pytest.raises(aiohttp.ClientError, match="global"):
        await client.fetch_channel(channel.id)
    await client.fetch_channel(channel.id)
    assert server.clock.now() - began >= 0.99
