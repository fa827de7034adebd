"""The ways in which a call to Discord can fail."""

import asyncio
import json

from aiohttp import web

from tests.loopback.limits import TooMany

FAULTS = (
    "429",
    "global 429",
    "500",
    "503",
    "reset",
    "hang",
    "error under 200",
    "page under 200",
    "done, then 502",
    "done, then reset",
    "done, then hang",
)
"""After "done", Discord has carried out the request, and only its answer is lost."""


def at_random(share, rng, kinds=FAULTS):
    return lambda route: rng.choice(kinds) if rng.random() < share else None


def once(**faults):
    """Fail the next request of each route named."""
    return lambda route: faults.pop(route, None)


def respond(body, status=200, headers=None):
    # discord.py reads JSON only under this exact type, and takes a 429 without Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback", **(headers or {})}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


async def fail(fault, request):
    match fault.removeprefix("done, then "):
        case "429":
            return respond(TooMany(1.5).body, 429)
        case "global 429":
            refusal = TooMany(1, everywhere=True)
            return respond(refusal.body, 429, refusal.headers)
        case "error under 200":
            return respond({"message": "Internal error", "code": 0})
        case "page under 200":
            return web.Response(text="<html>Something went wrong</html>", content_type="text/html")
        case "hang":
            return await asyncio.Future()
        case "reset":
            request.transport.abort()
            return web.Response()
        case status:
            return web.Response(status=int(status), text="upstream connect error")
