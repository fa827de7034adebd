"""Every request to Discord: under its global limit, bounded in time, and tried again if that may help."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from types import SimpleNamespace
from typing import TypeVar

import aiohttp
import discord

T = TypeVar("T")

TROUBLE = (discord.HTTPException, aiohttp.ClientError, OSError)
"""Every way in which a call to Discord fails, timeouts included."""
REQUEST_SECONDS = 15
REQUESTS_A_SECOND = 50
"""For the bot's token, and again for webhook posts, which carry none. Answers to interactions are free."""
BRIEFLY = (0.2, 1, 3)


def is_passing(error: BaseException) -> bool:
    """Whether Discord or the network failed, as against the request being refused."""
    if isinstance(error, discord.HTTPException):
        return error.status >= 429
    return isinstance(error, aiohttp.ClientError | TimeoutError | ConnectionError)


async def persist(call: Callable[[], Awaitable[T]], pauses: Sequence[float] = BRIEFLY) -> T:
    """Make a call, and again after each pause for as long as its failure is a passing one."""
    for pause in pauses:
        try:
            return await call()
        except TROUBLE as trouble:
            if not is_passing(trouble):
                raise
        await asyncio.sleep(pause)
    return await call()


class Wire(aiohttp.TraceConfig):
    """discord.py's one hook on its session, which webhooks and interactions share.

    By itself, discord.py waits five minutes for an answer, takes any 200 for the thing that it asked for, and
    learns of the global limit only by breaking it.
    """

    def __init__(self, application_id: Callable[[], int | None]) -> None:
        super().__init__()
        self._application_id = application_id
        self._slots = {signed: asyncio.Semaphore(REQUESTS_A_SECOND) for signed in (True, False)}
        self._closed_until = 0.0
        self.on_request_start.append(self._begin)
        self.on_request_end.append(self._check)
        self.on_request_exception.append(self._fail)

    async def _begin(
        self, _: aiohttp.ClientSession, request: SimpleNamespace, sent: aiohttp.TraceRequestStartParams
    ) -> None:
        request.ending = ending = AsyncExitStack()
        path, loop = sent.url.path, asyncio.get_running_loop()
        if "/interactions/" not in path and f"/webhooks/{self._application_id()}/" not in path:
            slots = self._slots["Authorization" in sent.headers]
            await slots.acquire()
            # Held until a second after the answer, so no delay on the way can crowd a second at Discord.
            ending.callback(loop.call_later, 1, slots.release)
            if (closed := self._closed_until - loop.time()) > 0:
                await asyncio.sleep(closed)
        await ending.enter_async_context(asyncio.timeout(REQUEST_SECONDS))

    async def _check(
        self, _: aiohttp.ClientSession, request: SimpleNamespace, got: aiohttp.TraceRequestEndParams
    ) -> None:
        response = got.response
        if response.status != 101:  # The gateway's socket has no end to read to.
            await response.read()
        if response.status == 200 and not await _is_a_result(response):
            raise aiohttp.ClientPayloadError("Discord sent an error under status 200.")
        if response.status == 429 and response.headers.get("X-RateLimit-Global"):
            # If discord.py is cancelled while it waits this out, none of its requests is ever sent again.
            wait = float(response.headers.get("Retry-After", 1))
            self._closed_until = asyncio.get_running_loop().time() + wait
            raise aiohttp.ClientError("Discord's global rate limit was reached.")
        await request.ending.aclose()

    async def _fail(
        self, _: aiohttp.ClientSession, request: SimpleNamespace, got: aiohttp.TraceRequestExceptionParams
    ) -> None:
        await request.ending.__aexit__(type(got.exception), got.exception, None)


async def _is_a_result(response: aiohttp.ClientResponse) -> bool:
    try:
        body = await response.json()
    except (aiohttp.ContentTypeError, ValueError):
        return False
    return not (isinstance(body, dict) and body.keys() <= {"code", "message", "error", "errors"})
