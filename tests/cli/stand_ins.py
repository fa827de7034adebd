"""Loopback servers for a command to call. They run on a thread, since the command has its own event loop."""

import asyncio
import json
from contextlib import contextmanager
from threading import Event, Thread

from aiohttp import web

TOKEN = "right.token-1"
USER = {"id": "42", "username": "Bluffhouse", "discriminator": "0", "avatar": None}
APPLICATION = {"id": "42", "name": "Bluffhouse", "description": "", "icon": None, "owner": USER}
APPLICATION |= {"bot_public": True, "bot_require_code_grant": False, "verify_key": ""}


@contextmanager
def in_background(server):
    loop = asyncio.new_event_loop()
    thread = Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield asyncio.run_coroutine_threadsafe(server.__aenter__(), loop).result()
    finally:
        asyncio.run_coroutine_threadsafe(server.__aexit__(None, None, None), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


class StandIn:
    """A server on loopback, whose `_answer` takes every request."""

    async def __aenter__(self):
        server = web.Server(self._answer, access_log=None, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()


class DiscordServer(StandIn):
    """Enough of Discord's HTTP API to sign in. It never says where the gateway is, so a bot waits there."""

    def __init__(self):
        self.guilds = []
        self.connecting = Event()
        self.on_connect = lambda: None

    async def _answer(self, request):
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return web.Response(status=401)
        if request.path == "/gateway/bot":
            self.connecting.set()
            self.on_connect()
            await asyncio.Event().wait()
        known = {
            "/users/@me": USER,
            "/oauth2/applications/@me": APPLICATION,
            "/users/@me/guilds": self.guilds,
        }
        body = json.dumps(known.get(request.path, [])).encode()
        return web.Response(body=body, content_type="application/json")
