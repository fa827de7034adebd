"""Serves the routes: the key, validation, errors and CORS are all here, and no handler deals with them."""

import hashlib
import hmac
import logging
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache, partial
from typing import Any, Literal

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import SecretStr, ValidationError

from bot.api import games, ladder, models, openapi, stream, tournaments, webhooks
from bot.api.routing import KEY_HEADER, Call, Given, Rejection, Route, Routes, Service, Shown
from bot.arena.arena import Arena, NotFound
from bot.arena.floor import Floor
from bot.providers.meter import CapReached
from bot.providers.provider import ProviderDown
from games.core import Refusal
from storage import seasons
from storage.database import Unwritable
from storage.matches import OPERATOR, Viewer

log = logging.getLogger(__name__)
LARGEST_BODY = 64 * 1024
_STATUSES = ((NotFound, 404), (CapReached, 429), (ProviderDown, 502), (Unwritable, 503), (Refusal, 400))
_OPEN_TO_PAGES = web.RequestKey("open_to_pages", bool)
_CAUSES = {
    404: "There is no such route. They are all listed at /openapi.json.",
    405: "This route takes another method. They are all listed at /openapi.json.",
    413: f"The body is over the limit of {LARGEST_BODY // 1024} kB.",
}
routes = Routes()


class Health(Shown, frozen=True):
    status: Literal["healthy"]


@routes.public("/health")
async def health(call: Call) -> Health:
    """Check that the server and its database answer."""
    await call.arena.db.read(seasons.current)
    return Health(status="healthy")


@routes.public("/openapi.json")
async def describe(call: Call) -> dict[str, Any]:
    """Get this document."""
    return _document()


ROUTES = [*routes, *ladder.routes, *models.routes, *games.routes, *stream.routes, *tournaments.routes]
_document = cache(partial(openapi.document, ROUTES))


async def serve(arena: Arena, floor: Floor, port: int) -> None:
    """Answer requests and call webhooks until cancelled."""
    async with listening(arena, floor, port) as address:
        closed = "" if arena.settings.http_api_key else " It is read-only until HTTP_API_KEY is set."
        log.info("The HTTP API is at %s.%s", address, closed)
        await webhooks.deliver(arena)


@asynccontextmanager
async def listening(arena: Arena, floor: Floor, port: int) -> AsyncIterator[str]:
    """Gives the address. Port 0 is any free one."""
    host = str(arena.settings.http_api_host)
    runner = web.AppRunner(_application(Service(arena, floor)), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        site = web.TCPSite(runner, host, port)
        try:
            await site.start()
        except OSError as error:
            why = os.strerror(error.errno) if error.errno else "no such address here"
            raise Refusal(
                f"Can't listen on {host}, port {port}: {why}. Check HTTP_API_HOST and HTTP_API_PORT."
            ) from None
        yield site.name
    finally:
        await runner.cleanup()


def _application(service: Service) -> web.Application:
    app = web.Application(middlewares=[_errors_as_json], client_max_size=LARGEST_BODY)
    app.on_response_prepare.append(_add_headers)
    for route in ROUTES:
        answer = partial(_answer, service, route)
        app.router.add_route(route.method, route.path, answer)
        if route.public:
            app.router.add_route("OPTIONS", route.path, _preflight)
        if route.public and not route.streams:
            app.router.add_route("HEAD", route.path, answer)
    return app


async def _answer(service: Service, route: Route, request: web.Request) -> web.StreamResponse:
    request[_OPEN_TO_PAGES] = route.public and KEY_HEADER not in request.headers
    viewer = _viewer(service.arena.settings.http_api_key, request.headers.get(KEY_HEADER), route)
    query = _valid((route.query or Given).model_validate, dict(request.query), "query")
    given = {"query": query} if route.query else {}
    if route.body:
        given["body"] = _valid(route.body.model_validate_json, await request.read() or b"{}", "body")
    answer = await route.handler(Call(service, request, viewer), **given)
    if isinstance(answer, web.StreamResponse):
        return answer
    if route.answer is None:
        return web.Response(status=route.status)
    return web.json_response(body=route.answer.dump_json(answer), status=route.status)


def _viewer(key: SecretStr | None, given: str | None, route: Route) -> Viewer:
    if given is None and route.public:
        return Viewer()
    if key is None:
        raise Rejection(403, "This server has no key, so it is read-only. Its operator can set HTTP_API_KEY.")
    # Digests, so that not even the key's length shows in the time taken.
    ours, theirs = (
        hashlib.sha256(each.encode(errors="replace")).digest()
        for each in (key.get_secret_value(), given or "")
    )
    if not hmac.compare_digest(ours, theirs):
        raise Rejection(401, f"The key is missing or wrong. Send the server's HTTP_API_KEY as {KEY_HEADER}.")
    return OPERATOR


def _valid(validate: Callable[[Any], Given], given: object, part: str) -> Given:
    try:
        return validate(given)
    except ValidationError as error:
        problem = error.errors()[0]
    where = ".".join(map(str, (part, *problem["loc"])))[:100]
    unknown = problem["type"] == "extra_forbidden"
    why = "There is no such field. See /openapi.json" if unknown else problem["msg"]
    raise Rejection(422, f"{where}: {why.removeprefix('Value error, ')}.")


@web.middleware
async def _errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    headers = {}
    try:
        return await handler(request)
    except Rejection as rejection:
        status, detail = rejection.status, str(rejection)
    except Refusal as refusal:
        status, detail = next(code for kind, code in _STATUSES if isinstance(refusal, kind)), str(refusal)
    except web.HTTPError as error:
        status, detail = error.status, _CAUSES.get(error.status, f"{error.reason}.")
        headers = {name: value for name, value in error.headers.items() if name == "Allow"}
    except (web.RequestPayloadError, ConnectionError):
        status, detail = 400, "The body could not be read. Send it as plain JSON."
    except Exception:
        log.exception("The request %s %r failed.", request.method, request.path)
        status, detail = 500, "Something went wrong inside Bluffhouse. The log has the details."
    return web.json_response({"detail": detail}, status=status, headers=headers)


async def _preflight(request: web.Request) -> web.StreamResponse:
    """The key's header is not allowed, so no page on another site can send it."""
    request[_OPEN_TO_PAGES] = request.headers.get("Access-Control-Request-Method") == "GET"
    return web.Response(status=204, headers={"Access-Control-Allow-Headers": "Last-Event-ID"})


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update({"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"})
    if request.get(_OPEN_TO_PAGES):
        response.headers["Access-Control-Allow-Origin"] = "*"
