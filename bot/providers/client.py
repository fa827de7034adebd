"""Calls models: within a deadline, under the rate limit, and with every attempt metered."""

import asyncio
import logging
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from time import monotonic
from typing import TYPE_CHECKING, Self, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from bot.providers.catalogue import Listing, read_catalogue
from bot.providers.embeddings import Embeddings
from bot.providers.gate import Gate
from bot.providers.meter import Meter
from bot.providers.provider import BUILT_IN, Provider, ProviderDown
from bot.providers.reply import Completion, ToolCall
from bot.providers.request import Request, chat_body, tool_body
from bot.providers.spec import ModelSpec
from bot.providers.trouble import PASSING, Failure, Trouble, raise_if_lasting
from games.core import Refusal
from storage.calls import Call

if TYPE_CHECKING:
    from bot.providers.wire import Wire


log = logging.getLogger(__name__)

_LOOKUP_SECONDS = 20
_CATALOGUE_SECONDS = 3600
_LONGEST_BACKOFF = 20
_PATHS = {Completion: "/chat/completions", Embeddings: "/embeddings"}
_Answer = TypeVar("_Answer", bound=Completion)


class CallFailed(Refusal):
    def __init__(self, model: str, trouble: Trouble) -> None:
        super().__init__(f"The call to {model} failed: {trouble}.")
        self.trouble = trouble


class _Allowance(BaseModel):
    limit_remaining: float | None = None


class _KeyInfo(BaseModel):
    data: _Allowance


class Providers:
    def __init__(self, providers: Mapping[str, Provider], *, backoff: float = 0.5) -> None:
        """`backoff` is the wait before the first retry, which doubles with each."""
        self.providers = dict(providers)
        self._backoff = backoff
        self._wires: dict[str, Wire] = {}
        self._gates = {name: Gate() for name in providers}
        self._catalogues: dict[str, tuple[float, list[Listing]]] = {}
        for name, provider in providers.items():
            if provider.rpm:
                self._gates[name].tighten(provider.rpm)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def named(self, name: str) -> Provider:
        if provider := self.providers.get(name):
            return provider
        setting = Provider(name, "").setting("KEY" if name in BUILT_IN else "URL")
        have = f"Set up now: {', '.join(self.providers)}." if self.providers else "None is set up yet."
        raise ProviderDown(f"There is no provider called {name}. {have} To add it, set {setting} in .env.")

    @contextmanager
    def rate_limited(self, provider: str, calls_a_minute: float) -> Iterator[None]:
        """Tighten a provider's limit for a while. A looser one changes nothing."""
        gate = self._gates[self.named(provider).name]
        gate.tighten(calls_a_minute)
        try:
            yield
        finally:
            gate.loosen(calls_a_minute)

    async def connect(self, name: str) -> "Wire":
        """The provider's client, made on first use."""
        if name not in self._wires:
            provider = self.named(name)
            # Loading the SDK takes about a second, which would stall every other game.
            module = await asyncio.to_thread(import_module, "bot.providers.wire")
            if name not in self._wires:
                self._wires[name] = module.Wire(provider)
        return self._wires[name]

    async def close(self) -> None:
        while self._wires:
            await self._wires.popitem()[1].close()

    async def catalogue(self, provider: str) -> list[Listing]:
        """The provider's models. Empty if it has no such list."""
        expires, listings = self._catalogues.get(provider, (0, []))
        if monotonic() >= expires:
            listings = await self._list(self.named(provider)) or []
            self._catalogues[provider] = (monotonic() + _CATALOGUE_SECONDS, listings)
        return listings

    async def check(self, provider: str) -> None:
        """Refuse a wrong key or address, or a key with no credit, as far as that shows without spending."""
        found = self.named(provider)
        if await self._list(found) is None:
            raise ProviderDown(_wrong_address(found))
        # OpenRouter lists its models for anyone.
        if found.is_a("openrouter") and (body := await self._get(found, "/key")):
            try:
                left = _KeyInfo.model_validate_json(body).data.limit_remaining
            except ValidationError:
                raise ProviderDown(_wrong_address(found)) from None
            if left is not None and left <= 0:
                raise_if_lasting(Trouble.CREDIT, found)

    async def complete(
        self, spec: ModelSpec, request: Request, meter: Meter, seconds: float
    ) -> ToolCall | Failure:
        """Ask for one tool call. Raises CapReached, and ProviderDown for what no retry would cure."""
        # As bytes at once, or thousands of waiting calls would each keep its dicts for the collector to walk.
        body = to_json(tool_body(self.named(spec.provider), spec, request))
        answer = await self._call(spec, body, Completion, meter, seconds)
        return answer if isinstance(answer, Failure) else answer.tool_call()

    async def chat(
        self,
        spec: ModelSpec,
        messages: Sequence[Mapping[str, str]],
        max_tokens: int,
        temperature: float | None,
        meter: Meter,
        seconds: float,
    ) -> str:
        """Ask for plain text. Raises as `complete` does, and CallFailed where that gives a failure."""
        spec = spec.model_copy(update={"max_output_tokens": max_tokens, "temperature": temperature})
        body = to_json(chat_body(self.named(spec.provider), spec, messages))
        answer = await self._call(spec, body, Completion, meter, seconds)
        if isinstance(answer, Failure):
            raise CallFailed(spec.name, answer.trouble)
        return answer.text()

    async def embed(
        self, spec: ModelSpec, texts: Sequence[str], meter: Meter, seconds: float
    ) -> list[list[float]]:
        """A vector for each text. Raises as `chat` does."""
        spec = spec.model_copy(update={"max_output_tokens": 0})
        body = to_json({"model": spec.model, "input": texts})
        answer = await self._call(spec, body, Embeddings, meter, seconds)
        if isinstance(answer, Failure):
            raise CallFailed(spec.name, answer.trouble)
        if len(vectors := answer.vectors()) != len(texts):
            raise CallFailed(spec.name, Trouble.GARBLED)
        return vectors

    async def _call(
        self, spec: ModelSpec, content: bytes, kind: type[_Answer], meter: Meter, seconds: float
    ) -> _Answer | Failure:
        wire, gate = await self.connect(spec.provider), self._gates[spec.provider]
        failure, backoff, began = Failure(Trouble.BUSY), self._backoff, monotonic()
        sent: float | None = None
        try:
            async with asyncio.timeout(seconds):
                while True:
                    await gate.wait(spec.model)
                    sent = monotonic()
                    answer = await _attempt(wire, spec, content, kind, meter)
                    if not isinstance(answer, Failure):
                        return answer
                    failure, sent = answer, None
                    log.info("A call to %s failed: %s.", spec.name, failure.trouble)
                    raise_if_lasting(failure.trouble, self.named(spec.provider), spec.model)
                    if failure.trouble not in PASSING:
                        return failure
                    if failure.retry_after:
                        gate.pause(spec.model, failure.retry_after)
                    await asyncio.sleep(backoff * random.uniform(0.5, 1))
                    backoff = min(2 * backoff, _LONGEST_BACKOFF)
        except TimeoutError:
            # The model is to blame only if failures and the queue left it most of the time.
            return Failure(Trouble.SLOW) if sent is not None and sent - began < seconds / 2 else failure

    async def _list(self, provider: Provider) -> list[Listing] | None:
        body = await self._get(provider, "/models")
        return None if body is None else read_catalogue(body)

    async def _get(self, provider: Provider, path: str) -> bytes | None:
        """None if nothing of the API is at that path."""
        wire = await self.connect(provider.name)
        try:
            async with asyncio.timeout(_LOOKUP_SECONDS):
                answer = await wire.send(path)
        except TimeoutError:
            answer = Failure(Trouble.UNREACHABLE)
        if isinstance(answer, bytes):
            return answer
        if answer.trouble in (Trouble.KEY, Trouble.CREDIT):
            raise_if_lasting(answer.trouble, provider)
        if answer.trouble is Trouble.UNREACHABLE:
            raise Refusal(
                f"{provider.name} doesn't answer at {provider.url}. Check that it is running, "
                f"and check {provider.setting('URL')} in .env."
            )
        if answer.trouble in (Trouble.BUSY, Trouble.BROKEN):
            raise Refusal(f"{provider.name} can't be asked now: {answer.trouble}. Try again in a minute.")
        return None


def _wrong_address(provider: Provider) -> str:
    """Names the address, so it is for the operator's eyes."""
    setting, url = provider.setting("URL"), provider.url.rstrip("/")
    likely = url[: url.index("/v1") + 3] if "/v1" in url else f"{url}/v1"
    fix = f"Check {setting} in .env." if likely == url else f"Try {setting}={likely} in .env."
    return f"{provider.name} has no OpenAI-compatible API at {url}. {fix}"


async def _attempt(
    wire: "Wire", spec: ModelSpec, content: bytes, kind: type[_Answer], meter: Meter
) -> _Answer | Failure:
    held = spec.most(len(content))
    await meter.hold(held)
    began = monotonic()
    # Until it answers otherwise, the provider is taken to bill for the call, even a cancelled one.
    billed: Completion | None = kind()
    error: str | None = "cancelled"
    try:
        answer = await wire.send(_PATHS[kind], content)
        failure: Failure | None
        if isinstance(answer, Failure):
            billed, failure = None, answer
        else:
            try:
                completion = kind.model_validate_json(answer)
            except ValidationError:
                completion = kind()
            billed = None if completion.error and not completion.usage else completion
            failure = completion.failure()
        error = failure.trouble.value if failure else None
        return failure or completion
    finally:
        call = billed.bill(spec, len(content)) if billed else Call(usd=0 if spec.price else None)
        meter.settle(held, call.model_copy(update={"seconds": monotonic() - began, "error": error}))
