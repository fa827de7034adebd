"""Discord's gateway, for one shard: identify, heartbeat, events and resume."""

import json
from collections import deque
from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.loopback.world import APPLICATION, BOT, TOKEN

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11


class Gateway:
    def __init__(self, discord):
        self.identified = self.resumed = 0
        self._discord, self._socket, self._transport, self._session = discord, None, None, None
        self._sequence, self._recent = 0, deque(maxlen=1000)

    @property
    def url(self):
        return self._discord.url.replace("http", "ws", 1) + "/gateway"

    @property
    def connected(self):
        return self._socket is not None

    async def dispatch(self, event, data):
        """While the bot is away, events are kept for a resume. A new session never sees them."""
        self._sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": event, "s": self._sequence, "d": data})
        self._recent.append((self._sequence, frame))
        if self._socket is not None:
            with suppress(ConnectionError):
                await self._socket.send_str(frame)

    async def drop(self, *, resumable=True):
        """Cut the connection without a word."""
        self._session = self._session if resumable else None
        if self._socket is not None:
            self._socket = None
            self._transport.abort()

    async def serve(self, request):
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
            if self._socket is socket:
                self._socket = None
        return socket

    async def _hear(self, socket, transport, op, d):
        if op == HEARTBEAT:
            await socket.send_json({"op": ACK})
        elif op in (IDENTIFY, RESUME) and d["token"] != TOKEN:
            await socket.close(code=4004)
        elif op == IDENTIFY:
            self._socket, self._transport = socket, transport
            await self._welcome()
        elif op == RESUME and d["session_id"] != self._session:
            await socket.send_json({"op": INVALID_SESSION, "d": False})
        elif op == RESUME:
            for sequence, frame in list(self._recent):
                if sequence > d["seq"]:
                    await socket.send_str(frame)
            self._socket, self._transport = socket, transport
            self.resumed += 1
            await self.dispatch("RESUMED", {})

    async def _welcome(self):
        self.identified += 1
        self._session, self._sequence = f"session-{self.identified}", 0
        self._recent.clear()
        guilds = list(self._discord.guilds)
        ready = {
            "user": BOT,
            "application": APPLICATION,
            "session_id": self._session,
            "resume_gateway_url": self.url,
            "shard": [0, 1],
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
        }
        await self.dispatch("READY", ready)
        for guild in guilds:
            await self.dispatch("GUILD_CREATE", guild.json())
