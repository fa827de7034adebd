"""Calls each `webhook_url` when its game ends. What is owed is stored, so a restart loses none."""

import asyncio
import logging
from collections.abc import Callable
from time import time

from aiohttp import ClientError, ClientSession, ClientTimeout, DummyCookieJar

from bot.api.shapes import shown
from bot.arena import sightings
from bot.arena.arena import Arena, NotFound
from storage import webhooks
from storage.database import Tx
from storage.matches import Viewer
from storage.webhooks import Webhook

log = logging.getLogger(__name__)
TIMEOUT_SECONDS = 10
WAITS = (5, 30, 300, 1800)
"""Seconds before each retry."""
_AT_ONCE = 50


async def deliver(arena: Arena) -> None:
    """Runs until cancelled."""
    async with ClientSession(timeout=ClientTimeout(TIMEOUT_SECONDS), cookie_jar=DummyCookieJar()) as session:
        while True:
            try:
                due = await arena.db.read(lambda tx: webhooks.due(tx, time(), _AT_ONCE))
                await asyncio.gather(*(_attempt(arena, session, hook) for hook in due))
            except Exception:
                # A service that fails takes the bot down with it.
                log.exception("Webhooks are held up.")
                await asyncio.sleep(WAITS[0])
            await asyncio.sleep(sightings.LOOK_SECONDS)


async def _attempt(arena: Arena, session: ClientSession, hook: Webhook) -> None:
    try:
        game = shown(arena, await sightings.look(arena, Viewer(), hook.match))
    except NotFound:
        return  # It was deleted a moment ago, and its webhook with it.
    failure = await _post(session, hook.url, {"event": "game_complete", **game.model_dump(mode="json")})
    if failure and hook.tries < len(WAITS):
        await _note(arena, lambda tx: webhooks.postpone(tx, hook, time() + WAITS[hook.tries]))
        return
    if failure:
        # Never the address, which often holds a token.
        log.warning("Gave up on the webhook of game %s: %s.", hook.match, failure)
    await _note(arena, lambda tx: webhooks.drop(tx, hook))


async def _note(arena: Arena, outcome: Callable[[Tx], None]) -> None:
    """Until it is stored the call is still due, and would be made again."""
    await arena.db.patiently(lambda: arena.db.write(outcome))


async def _post(session: ClientSession, url: str, body: object) -> str | None:
    """What went wrong, if anything. The reply's body is never read."""
    try:
        async with session.post(url, json=body, allow_redirects=False) as reply:
            return None if 200 <= reply.status < 300 else f"it answered {reply.status}"
    except (ClientError, TimeoutError, ValueError) as error:
        return type(error).__name__
