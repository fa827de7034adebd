"""A game's public events, as server-sent events."""

import asyncio
import logging
import re
from contextlib import aclosing, suppress
from time import monotonic

from aiohttp import web
from pydantic import BaseModel

from bot.api.routing import Call, Problem, Rejection, Routes
from bot.api.shapes import shown
from bot.arena import sightings
from bot.arena.arena import NotFound

log = logging.getLogger(__name__)
MOST_STREAMS = 100
LONGEST_SECONDS = 3600
QUIET_SECONDS = 15
"""Proxies close a connection that says nothing for long."""
_END = "end"
routes = Routes()


@routes.public("/api/games/{id}/stream")
async def stream_game(call: Call) -> web.StreamResponse:
    """Follow a game's public events, from its start or after Last-Event-ID.

    Each `log` holds an event. Then `end` holds the game, or `error` says that it was deleted.
    """
    await sightings.look(call.arena, call.viewer, call.id)
    last = call.request.headers.get("Last-Event-ID") or "0"
    if last == _END:
        return web.Response(status=204)  # The only thing that stops a browser from reconnecting.
    if not re.fullmatch(r"[0-9]{1,9}", last):
        raise Rejection(422, "Last-Event-ID must be the id of an event from this stream.")
    streams = call.service.streams
    if streams[call.viewer] >= MOST_STREAMS:
        raise Rejection(503, f"{MOST_STREAMS} streams are open already. Try later, or poll the game's logs.")
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"})
    streams[call.viewer] += 1
    try:
        with suppress(ConnectionError, TimeoutError):
            async with asyncio.timeout(LONGEST_SECONDS):
                await response.prepare(call.request)
                await _send(call, response, int(last))
    except Exception:
        # Too late for an error's status. The client reconnects where it stood.
        log.exception("The stream of game %r failed.", call.id)
    finally:
        streams[call.viewer] -= 1
    return response


async def _send(call: Call, response: web.StreamResponse, after: int) -> None:
    spoke = monotonic()
    try:
        async with aclosing(sightings.follow(call.arena, call.viewer, call.id, after)) as feed:
            async for news in feed:
                if call.request.transport is None:
                    return
                messages = [_message("log", event, place) for place, event in news.events]
                messages += [_message("end", shown(call.arena, news.end), _END)] if news.end else []
                if messages or monotonic() - spoke > QUIET_SECONDS:
                    await response.write(b"".join(messages) or b": waiting\n\n")
                    spoke = monotonic()
    except NotFound:
        await response.write(_message("error", Problem(detail="This game was deleted."), _END))


def _message(kind: str, data: BaseModel, place: int | str) -> bytes:
    return f"id: {place}\nevent: {kind}\ndata: {data.model_dump_json()}\n\n".encode()
