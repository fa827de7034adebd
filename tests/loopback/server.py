"""The loopback Discord: its HTTP server, and what a server's admins and members can do to it."""

import asyncio
import json
import time
from collections import Counter
from functools import partial

from aiohttp import web

from tests.loopback.faults import fail, respond
from tests.loopback.gateway import Gateway
from tests.loopback.limits import Limits, TooMany
from tests.loopback.routes import FIRST_ANSWER_SECONDS, ROUTES, Rejected
from tests.loopback.world import BOT_ID, TOKEN, Channel, Guild, Interaction, membership

_DISCORD_EPOCH_MS = 1_420_070_400_000


class Call:
    """One request. The parts of its path are attributes."""

    def __init__(self, request, raw, limits):
        self.arrived, self.query, self.headers, self._limits = time.perf_counter(), request.query, {}, limits
        for name, part in request.match_info.items():
            setattr(self, name, int(part) if part.isdecimal() and name != "which" else part)
        if request.content_type.startswith("multipart/"):
            # The JSON is the first part, and the files are not kept.
            start = raw.index(b"\r\n\r\n") + 4
            raw = raw[start : raw.index(b"\r\n--", start)]
        self.body = json.loads(raw) if raw.startswith((b"{", b"[")) else {}

    def spend(self, **buckets):
        self.headers = self._limits.spend(**buckets)


class Discord:
    def __init__(self, clock):
        self.clock, self.limits, self.gateway = clock, Limits(clock), Gateway(self)
        self.guilds, self.channels, self.webhooks = [], {}, {}
        self.emojis, self.interactions, self.nonces = {}, {}, {}
        self.commands, self.admins = [], set()
        """As the bot registered them, and the ids of the members who are administrators."""
        self.latencies, self.unanswered = [], 0
        self.calls, self.injected, self.rejected = Counter(), Counter(), Counter()
        self.unknown = []
        """Requests for routes that this server lacks."""
        self.fault = lambda route: None
        self._last_id = 0
        self._telling = set()

    async def __aenter__(self):
        app = web.Application(client_max_size=25 << 20)
        for (method, path), handler in ROUTES.items():
            app.router.add_route(method, f"/api{path}", partial(self._serve, handler))
        app.router.add_get("/gateway", self.gateway.serve)
        app.router.add_route("*", "/{path:.*}", self._serve_unknown)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def new_id(self):
        self._last_id = max(self._last_id + 1, (int(self.clock.now() * 1000) - _DISCORD_EPOCH_MS) << 22)
        return self._last_id

    # What admins do.

    def add_guild(self, channels=1):
        guild = Guild(self.new_id())
        guild.channels = [Channel(self.new_id(), guild) for _ in range(channels)]
        self.channels |= {channel.id: channel for channel in guild.channels}
        self.guilds.append(guild)
        self._tell("GUILD_CREATE", guild.json())
        return guild

    def remove_guild(self, guild):
        """Kick the bot."""
        self.guilds.remove(guild)
        for channel in guild.channels:
            self.delete_webhooks(channel)
        self._tell("GUILD_DELETE", {"id": str(guild.id)})

    def delete_channel(self, channel):
        """A thread, or a channel with its threads and webhooks."""
        for each in [each for each in self.channels.values() if channel in (each, each.parent)]:
            self.channels.pop(each.id).deleted = True
        if channel.parent is None:
            channel.guild.channels.remove(channel)
            self.delete_webhooks(channel)
        self._tell("THREAD_DELETE" if channel.parent else "CHANNEL_DELETE", channel.json())

    def delete_webhooks(self, channel):
        self.webhooks = {hook.id: hook for hook in self.webhooks.values() if hook.channel is not channel}

    def deny(self, channel, *permissions):
        """Take these from the bot, by discord.py's names for them, and give back any others."""
        channel.denied = permissions
        self._tell("CHANNEL_UPDATE", channel.json())

    # What members do.

    async def interact(self, user, channel, kind, data, message=None):
        """Send an interaction, and wait for its first answer or for the end of its 3 seconds."""
        it = Interaction(self.new_id(), channel, data, self.clock.now(), time.perf_counter(), message)
        self.interactions[it.id] = it
        member = membership(user)
        event = {
            "id": str(it.id),
            "token": str(it.id),
            "application_id": str(BOT_ID),
            "type": kind,
            "version": 1,
            "data": data,
            "guild_id": str(channel.guild.id),
            "channel": channel.json(),
            "member": member | ({"permissions": "8"} if int(user["id"]) in self.admins else {}),
            "app_permissions": member["permissions"],
            "attachment_size_limit": 10 << 20,
        }
        await self.gateway.dispatch(
            "INTERACTION_CREATE", event | ({"message": message.json()} if message else {})
        )
        try:
            async with asyncio.timeout(FIRST_ANSWER_SECONDS):
                await it.answered.wait()
        except TimeoutError:
            self.unanswered += 1
        return it

    def _tell(self, event, data):
        if self.gateway.identified:
            task = asyncio.create_task(self.gateway.dispatch(event, data))
            self._telling.add(task)
            task.add_done_callback(self._telling.discard)

    async def _serve(self, handler, request):
        call, name = Call(request, await request.read(), self.limits), handler.__name__
        self.calls[name] += 1
        if fault := self.fault(name):
            self.injected[fault] += 1
            if fault.startswith("done"):
                self._carry_out(handler, request, call)
            return await fail(fault, request)
        return self._carry_out(handler, request, call)

    def _carry_out(self, handler, request, call):
        try:
            if not request.path.startswith(("/api/webhooks/", "/api/interactions/")):
                if request.headers.get("Authorization") != f"Bot {TOKEN}":
                    raise Rejected(401, 0, "401: Unauthorized")
                call.spend(bot=0)
            body = handler(self, call)
        except TooMany as refusal:
            return respond(refusal.body, 429, refusal.headers)
        except Rejected as refusal:
            self.rejected[handler.__name__, refusal.body["code"]] += 1
            return respond(refusal.body, refusal.status)
        return web.Response(status=204) if body is None else respond(body, headers=call.headers)

    async def _serve_unknown(self, request):
        self.unknown.append(f"{request.method} {request.path}")
        return respond({"code": 0, "message": "404: Not Found"}, 404)
