"""A loopback Discord, loopback models and the bot's process, set up together."""

import sqlite3
from contextlib import AsyncExitStack, asynccontextmanager, closing
from random import Random

from bot.arena.arena import DATABASE_FILE
from storage import competitors, servers
from storage.competitors import Competitor, Kind
from storage.database import Database
from storage.servers import ServerSettings
from tests.loopback.clock import Clock
from tests.loopback.members import Member
from tests.loopback.process import Bot
from tests.loopback.server import Discord
from tests.loopback.world import TOKEN
from tests.model_server import ModelServer

_NO_CAPS = {f"{payer}_CAP_USD": "1000000" for payer in ("DAILY", "SERVER", "MEMBER")}


class Rig:
    def __init__(self, folder, discord, models, settings, seed):
        self.discord, self.models, self.clock, self.rng = discord, models, discord.clock, Random(seed)
        self.data = folder / "data"
        known = {"DATA_DIR": str(self.data), "DISCORD_TOKEN": TOKEN, "PROVIDER__LOCAL__URL": models.url}
        self.bot = Bot(folder, discord, known | _NO_CAPS | settings)

    def member(self, guild):
        return Member(self.discord, guild, Random(self.rng.random()))

    async def configure(self, guild, **chosen):
        await self.write(lambda tx: servers.save(tx, str(guild.id), ServerSettings(**chosen)))

    async def write(self, work):
        self.data.mkdir(parents=True, exist_ok=True)
        async with Database.open(self.data / DATABASE_FILE) as db:
            return await db.write(work)

    def query(self, sql, *values):
        with closing(sqlite3.connect(f"file:{self.data / DATABASE_FILE}?mode=ro", uri=True)) as tx:
            tx.row_factory = sqlite3.Row
            return tx.execute(sql, values).fetchall()


@asynccontextmanager
async def open_rig(folder, *, speed=1, models=("alpha", "beta"), settings=None, seed=0):
    async with AsyncExitStack() as stack:
        discord = await stack.enter_async_context(Discord(Clock(speed)))
        server = await stack.enter_async_context(ModelServer(seed=seed, record=False))
        rig = Rig(folder, discord, server, settings or {}, seed)
        stack.push_async_callback(rig.bot.kill)

        def add_models(tx):
            for name in models:
                spec = server.spec(name).model_dump(mode="json")
                competitors.save(tx, Competitor(id=name, kind=Kind.MODEL, name=name.title(), spec=spec))

        await rig.write(add_models)
        yield rig
