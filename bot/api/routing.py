"""A route is declared once, by its handler's signature: validation and the OpenAPI document both read it."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar, get_type_hints

from aiohttp import web
from pydantic import BaseModel, Field, TypeAdapter

from bot.arena.arena import Arena
from bot.arena.floor import Floor
from storage.matches import Viewer

KEY_HEADER = "X-API-Key"
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])
GameKey = Annotated[str, Field(description="spyfall, among-us or bot-among-us.")]
DEFAULT_GAME = "among-us"


class Given(BaseModel, frozen=True, extra="forbid", use_attribute_docstrings=True):
    """What a client sends. A misspelt field is refused, since ignoring `budgte` would cost money."""


class Shown(BaseModel, frozen=True, use_attribute_docstrings=True):
    """What a client gets."""


class Problem(Shown, frozen=True):
    detail: str
    """The cause, and what to do about it."""


class Rejection(Exception):
    """A request refused for a reason of HTTP's own."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


@dataclass(frozen=True)
class Service:
    arena: Arena
    floor: Floor
    streams: Counter[Viewer] = field(default_factory=Counter)
    """Counted apart with and without the key, so that the public can't crowd the operator out."""
    fitting: asyncio.Lock = field(default_factory=asyncio.Lock)


@dataclass(frozen=True, slots=True)
class Call:
    service: Service
    request: web.Request
    viewer: Viewer

    @property
    def arena(self) -> Arena:
        return self.service.arena

    @property
    def id(self) -> str:
        return self.request.match_info["id"]


@dataclass(frozen=True, slots=True)
class Route:
    method: str
    path: str
    """As aiohttp takes it, where `{id:.+}` may hold slashes."""
    public: bool
    status: int
    handler: Callable[..., Awaitable[Any]]
    query: type[Given] | None
    body: type[Given] | None
    answer: TypeAdapter[Any] | None
    """None for no content, and for a stream."""
    streams: bool


class Routes(list[Route]):
    """Decorates `async def name(call, query: A, body: B) -> C`, where `query` and `body` are optional."""

    def public(self, path: str) -> Callable[[Handler], Handler]:
        """Only a GET can be public."""
        return self._declare("GET", path, True, 200)

    def keyed(self, method: str, path: str, status: int = 200) -> Callable[[Handler], Handler]:
        return self._declare(method, path, False, status)

    def _declare(self, method: str, path: str, public: bool, status: int) -> Callable[[Handler], Handler]:
        def add(handler: Handler) -> Handler:
            hints = get_type_hints(handler)
            streams, empty = hints["return"] is web.StreamResponse, hints["return"] is type(None)
            answer = None if streams or empty else TypeAdapter(hints["return"])
            given = hints.get("query"), hints.get("body")
            self.append(
                Route(method, path, public, 204 if empty else status, handler, *given, answer, streams)
            )
            return handler

        return add
