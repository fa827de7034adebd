"""Discord's gateway: identify, heartbeat, events and resume, for each shard."""

import json
from collections import deque
from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.loopback.clock import until
from tests.loopback.world import APPLICATION, BOT, TOKEN

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11


class Shard:
    def __init__(self):
        self.socket = self.transport = self.session = None
        self.sequence, self.recent = 0, deque(maxlen=1000)

    async def dispatch(self, event, data):
        """While the bot is away, events are kept for a resume. A new session never sees them."""
        self.sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": event, "s": self.sequence, "d": data})
        self.recent.append((self.sequence, frame))
        if self.socket is not None:
            with suppress(ConnectionError):
                await self.socket.send_str(frame)

    async def drop(self, *, resumable=True):
        """Close the connection with a code that invites a resume, or else cut it without a word."""
        socket, self.socket = self.socket, None
        if socket is not None and resumable:
            await socket.close(code=4000)
        elif socket is not None:
            self.session = None
            self.transport.abort()


class Gateway:
    def __init__(self, discord):
        self.identified = self.resumed = self.waiting = 0
        self.stalled = False
        """Whether new connections are kept `waiting`."""
        self.shards = [Shard()]
        self._discord = discord

    @property
    def url(self):
        return self._discord.url.replace("http", "ws", 1) + "/gateway"

    @property
    def connected(self):
        return all(shard.socket is not None for shard in self.shards)

    def split(self, count):
        """Ask for that many shards. Call it before the bot starts."""
        self.shards = [Shard() for _ in range(count)]

    def shard_of(self, guild_id):
        return self.shards[(int(guild_id) >> 22) % len(self.shards)]

    async def dispatch(self, event, data):
        await self.shard_of(data.get("guild_id") or data.get("id", 0)).dispatch(event, data)

    async def drop(self, *, resumable=True):
        for shard in self.shards:
            await shard.drop(resumable=resumable)

    def freeze(self):
        """Keep the connection, and hear no more from it."""
        for shard in self.shards:
            shard.transport.pause_reading()

    async def serve(self, request):
        self.waiting += 1
        try:
            await until(lambda: not self.stalled, None)
        finally:
            self.waiting -= 1
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        interval = 41_250 / self._discord.clock.speed
        try:
            with suppress(ConnectionError):
                await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": interval}})
                async for frame in socket:
                    if frame.type == WSMsgType.TEXT:
                        await self._hear(socket, request.transport, **frame.json())
        finally:
            for shard in self.shards:
                if shard.socket is socket:
                    shard.socket = None
        return socket

    async def _hear(self, socket, transport, op, d):
        if op == HEARTBEAT:
            await socket.send_json({"op": ACK})
        elif op in (IDENTIFY, RESUME) and d["token"] != TOKEN:
            await socket.close(code=4004)
        elif op == IDENTIFY:
            number, count = d.get("shard", (0, 1))
            if count != len(self.shards):
                await socket.close(code=4010)
                return
            shard = self.shards[number]
            shard.socket, shard.transport = socket, transport
            await self._welcome(shard)
        elif op == RESUME:
            shard = next((each for each in self.shards if each.session == d["session_id"]), None)
            if shard is None:
                await socket.send_json({"op": INVALID_SESSION, "d": False})
                return
            for sequence, frame in list(shard.recent):
                if sequence > d["seq"]:
                    await socket.send_str(frame)
            shard.socket, shard.transport = socket, transport
            self.resumed += 1
            await shard.dispatch("RESUMED", {})

    async def _welcome(self, shard):
        self.identified += 1
        shard.session, shard.sequence = f"session-{self.identified}", 0
        shard.recent.clear()
        guilds = [guild for guild in self._discord.guilds if self.shard_of(guild.id) is shard]
        ready = {
            "user": BOT,
            "application": APPLICATION,
            "session_id": shard.session,
            "resume_gateway_url": self.url,
            "shard": [self.shards.index(shard), len(self.shards)],
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
        }
        await shard.dispatch("READY", ready)
        for guild in guilds:
            await shard.dispatch("GUILD_CREATE", guild.json())
