"""One call to an agent's process. Whatever comes back is bounded in size, number and time, and checked."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field, JsonValue, TypeAdapter

from bot.players.agents.launcher import Streams

_MOST_REQUESTS, _MOST_BYTES = 1100, 1_000_000
"""In one call. Each request costs a token, so an honest agent stays below both."""


@dataclass(frozen=True, slots=True)
class Call:
    round: int
    method: str
    arguments: tuple[JsonValue, ...] = ()


class Prompt(BaseModel):
    kind: Literal["prompt"]
    messages: list[tuple[Literal["system", "user", "assistant"], str]] = Field(min_length=1, fail_fast=True)
    room: int = Field(ge=0)
    temperature: float = Field(ge=0, le=2)


class Embed(BaseModel):
    kind: Literal["embed"]
    texts: list[str] = Field(min_length=1, fail_fast=True)


class Returned(BaseModel):
    kind: Literal["returned"]
    value: JsonValue
    printed: str


class Raised(BaseModel):
    kind: Literal["raised"]
    problem: str
    trace: str
    printed: str


class Lost(Exception):
    """The process is of no more use. The message says what the call did, as in "took over 10 s"."""


class Hung(Lost):
    pass


Serve = Callable[[int, Prompt | Embed], Awaitable[str | None]]
_Message = Prompt | Embed | Returned | Raised
_MESSAGE: TypeAdapter[_Message] = TypeAdapter(Annotated[_Message, Field(discriminator="kind")])


async def put(streams: Streams, call: Call, seconds: float, serve: Serve) -> Returned | Raised:
    """Make the call, serving its requests. Time spent waiting for a model is not the agent's."""
    loop, left, received = asyncio.get_running_loop(), seconds, 0
    outgoing: object = {"round": call.round, "method": call.method, "arguments": call.arguments}
    for _ in range(_MOST_REQUESTS):
        deadline = loop.time() + left
        try:
            async with asyncio.timeout_at(deadline):
                line = await _exchange(streams, outgoing)
            message = _MESSAGE.validate_json(line)
        except TimeoutError:
            raise Hung(f"took over {seconds:g} s") from None
        except (OSError, EOFError):
            raise Lost("ended its process") from None
        except (ValueError, asyncio.LimitOverrunError):
            raise Lost("wrote to the arena's line") from None
        if isinstance(message, Returned | Raised):
            return message
        left, received = deadline - loop.time(), received + len(line)
        if received > _MOST_BYTES:
            break
        outgoing = await serve(call.round, message)
        # Lines that are already buffered would otherwise keep every other game waiting.
        await asyncio.sleep(0)
    raise Lost("flooded the arena with requests")


async def _exchange(streams: Streams, outgoing: object) -> bytes:
    reader, writer = streams
    writer.write(json.dumps(outgoing).encode() + b"\n")
    await writer.drain()
    return await reader.readuntil(b"\n")
