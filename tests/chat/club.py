"""The real bot in a simulated server, with models on loopback.

async with open_club(tmp_path) as club:
    result = await club.ann.slash(club.channel, "play spyfall")
    await club.wait(30)

Leaving the block fails the test if the bot logged an error, or left an interaction unanswered.
"""

import logging
from contextlib import AsyncExitStack, asynccontextmanager
from logging.handlers import BufferingHandler

import simcord
from simcord._runtime import _attach_bot
from simcord.components import walk_components

from bot.arena.arena import Arena
from bot.arena.floor import Floor
from bot.chat import permissions
from bot.chat.client import Bluffhouse
from bot.settings import Settings
from storage import competitors
from storage.competitors import Competitor, Kind
from tests.chat.simulator import mended
from tests.model_server import ModelServer


class Club:
    """Its members are ann, bob, cat, dan, eve and mod, who alone has Manage Server."""

    def __init__(self, settings, models):
        self.settings, self.models = settings, models
        self.errors = BufferingHandler(10_000)
        self.errors.setLevel(logging.ERROR)
        self._process = AsyncExitStack()

    async def boot(self):
        self.arena = await self._process.enter_async_context(Arena.open(self.settings))
        self.bot = Bluffhouse(self.arena, Floor(self.arena))

    async def shut_down(self):
        await self._process.aclose()

    async def furnish(self, env):
        self.env, self.guild = env, env.create_guild("Game Night")
        self.channel = self.guild.create_text_channel("games")
        self.ann, self.bob, self.cat, self.dan, self.eve = map(
            self.member, ("Ann", "Bob", "Cat", "Dan", "Eve")
        )
        manage = type(permissions.NEEDED)(manage_guild=True)
        self.mod = self.member("Mod", self.guild.create_role("Moderators", permissions=manage))
        await self.grant()

    def member(self, name, *roles):
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    async def grant(self, **changes):
        """Give the bot the permissions of its invite link, with changes such as `manage_webhooks=False`."""
        granted = type(permissions.NEEDED)(permissions.NEEDED.value, **changes)
        backend = self.env.backend
        (role,) = (role for role in backend.guilds[self.guild.id].roles.values() if role.managed)
        backend.edit_role(self.guild.id, role.id, {"permissions": granted.value})
        await self.env.settle()

    async def add_models(self, *names):
        for name in names:
            spec = self.models.spec(name).model_dump(mode="json")
            model = Competitor(id=name, kind=Kind.MODEL, name=name.title(), spec=spec)
            await self.arena.db.write(lambda tx, model=model: competitors.save(tx, model))

    async def wait(self, seconds):
        """Let that much virtual time pass. No timer of the bot's fires otherwise."""
        await self.env.advance_time(seconds)

    async def restart(self, downtime=0):
        """End the bot's tasks where they stand, and start a new bot and arena on the same data."""
        await self.env._detach_bot()
        await self.shut_down()
        self.env.backend.advance_clock(downtime)
        await self.boot()
        await _attach_bot(self.env, self.bot)

    def check(self):
        assert not [self.errors.format(record) for record in self.errors.buffer]
        interactions = self.env.backend.interactions.values()
        assert all(each.responded for each in interactions)
        messages = self.env.backend.messages
        assert not any(each.loading and each.message_id in messages[each.channel_id] for each in interactions)


@asynccontextmanager
async def open_club(folder, models=("alpha", "beta"), brain=None, **settings):
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(ModelServer(brain))
        club = Club(Settings(data_dir=folder, provider={"local": {"url": server.url}}, **settings), server)
        logging.getLogger().addHandler(club.errors)
        stack.callback(logging.getLogger().removeHandler, club.errors)
        stack.enter_context(mended())
        await club.boot()
        stack.push_async_callback(club.shut_down)
        await club.add_models(*models)
        # The club's own check is the stricter: simcord counts a refusal as an error, and misses a button's.
        simulation = simcord.run(club.bot, shard_count=1, settle_timeout=120, check_errors=False)
        await club.furnish(await stack.enter_async_context(simulation))
        yield club
        club.check()


def words(message):
    """All the text of a message, or of the latest answer to an interaction."""
    if isinstance(message, simcord.InteractionResult):
        message = message.followups[-1] if message.followups else message.response
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.author.name, embed.title, embed.description]
        parts += [*(f"{field.name}\n{field.value}" for field in embed.fields), embed.footer.text]
    return "\n".join(filter(None, parts))


def private(result):
    """The text of the latest answer to an interaction, which only its member may see."""
    assert (result.followups[-1] if result.followups else result.response).ephemeral
    return words(result)


def controls(message):
    """A message's buttons and selects, as Discord's JSON."""
    rows = [row if isinstance(row, dict) else row.to_dict() for row in message.components]
    return [each for each in walk_components(rows) if each["type"] in (2, 3)]


def labels(message):
    return [each.get("label") or each.get("placeholder") for each in controls(message)]
