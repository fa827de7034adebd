"""What a token can do, found out without connecting to the gateway."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import discord

from bot.chat import permissions
from bot.chat.wire import TROUBLE, Wire
from games.core import Refusal

_PAGE = 200
_TOKEN_REVOKED = 4004


@dataclass(frozen=True, slots=True)
class Server:
    name: str
    missing: tuple[str, ...]
    """Permissions that the bot's roles lack. A channel may still grant or deny its own."""


@dataclass(frozen=True, slots=True)
class Checkup:
    name: str
    invite: str
    servers: tuple[Server, ...]


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=permissions.NEEDED)


@contextmanager
def signing_in() -> Iterator[None]:
    """Turns a failure to sign in into a refusal."""
    try:
        yield
    except (discord.LoginFailure, discord.ConnectionClosed) as error:
        if isinstance(error, discord.ConnectionClosed) and error.code != _TOKEN_REVOKED:
            raise Refusal(f"Discord closed the bot's connection for good, with code {error.code}.") from None
        raise Refusal(
            "Discord rejected DISCORD_TOKEN. In the Developer Portal, open your application's Bot page, "
            "press Reset Token and copy the new one."
        ) from None
    except TROUBLE as trouble:
        raise Refusal(f"Can't reach Discord: {str(trouble)[:200] or 'it did not answer'}.") from None


async def inspect(token: str) -> Checkup:
    async with discord.Client(intents=discord.Intents(guilds=True), http_trace=Wire(lambda: None)) as client:
        with signing_in():
            await client.login(token)
            application = client.application or await client.application_info()
            return Checkup(application.name, invite_link(application.id), await _servers(client))


async def _servers(client: discord.Client) -> tuple[Server, ...]:
    # The raw list has the bot's permissions in each server, which `fetch_guilds` drops.
    guilds = page = await client.http.get_guilds(_PAGE, with_counts=False)
    while len(page) == _PAGE:
        page = await client.http.get_guilds(_PAGE, after=page[-1]["id"], with_counts=False)
        guilds = guilds + page
    return tuple(
        Server(guild["name"], permissions.missing(discord.Permissions(int(guild.get("permissions", 0)))))
        for guild in guilds
    )
