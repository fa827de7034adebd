"""An OpenAI-compatible server on loopback, whose models play random legal moves unless told otherwise.

async with ModelServer(faults=[error(503)]) as server:
    providers = Providers({"local": server.provider()})
    spec = server.spec("alpha")
"""

import asyncio
import inspect
import json
from collections import deque
from dataclasses import dataclass
from random import Random

from aiohttp import web
from pydantic import SecretStr

from bot.providers.provider import Provider
from bot.providers.spec import ModelSpec, Price

PRICE = Price(input=1, output=2, cached=0.1)
MODELS = {"alpha": PRICE, "beta": PRICE, "gamma": PRICE, "unpriced": None}


def user_text(body):
    content = body["messages"][-1]["content"]
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def legal_moves(body):
    return json.loads(user_text(body).rpartition("\n")[2].removeprefix("Legal moves: "))


def tool_schemas(body):
    """Each tool's parameters by name, from the tool list or, in the JSON styles, from the prompt."""
    if "tools" in body:
        functions = [tool["function"] for tool in body["tools"]]
    else:
        first = body["messages"][0]["content"]
        lines = (first if isinstance(first, str) else first[0]["text"]).splitlines()
        functions = [json.loads(line) for line in lines if line.startswith('{"name":')]
    return {function["name"]: function["parameters"] for function in functions}


def random_brain(seed=0):
    """The same prompt always gets the same move, whatever order requests come in."""

    def brain(body):
        text = user_text(body)
        if "\nLegal moves: " not in text:
            return "Hello."
        rng = Random(f"{seed}:{body['model']}:{text}")
        name, choices = rng.choice(list(legal_moves(body).items()))
        schema, arguments = tool_schemas(body)[name], {}
        for argument, kind in schema["properties"].items():
            wanted = argument in schema.get("required", ()) or rng.random() < 0.5
            if wanted and choices.get(argument):
                pick = rng.choice(choices[argument])
                arguments[argument] = [pick] if kind["type"] == "array" else pick
            elif wanted and "maxLength" in kind:
                arguments[argument] = f"Some words, number {rng.randrange(1000)}."
        return name, arguments

    return brain


def error(status, message="It went wrong.", retry_after=None, **fields):
    """A fault: an error response. Further fields, such as `code`, go beside the message."""
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return web.json_response({"error": {"message": message, **fields}}, status=status, headers=headers)


def completion(body, answer, finish_reason=None):
    """The reply that gives an answer, which is text or (tool, arguments), in the request's style."""
    if isinstance(answer, str):
        message = {"content": answer}
    elif "tools" in body:
        function = {"name": answer[0], "arguments": json.dumps(answer[1])}
        message = {"content": None, "tool_calls": [{"id": "1", "type": "function", "function": function}]}
    else:
        message = {"content": json.dumps({"call": {"name": answer[0], "arguments": answer[1]}})}
    reason = finish_reason or ("tool_calls" if "tool_calls" in message else "stop")
    return {
        "model": body["model"],
        "choices": [{"index": 0, "message": {"role": "assistant", **message}, "finish_reason": reason}],
        "usage": {"prompt_tokens": len(json.dumps(body)) // 4, "completion_tokens": 30},
    }


@dataclass
class Stream:
    """A fault: a reply sent in pieces, which may break off after them."""

    pieces: list[bytes]
    gap: float = 0.01
    broken: bool = False

    async def send(self, request):
        response = web.StreamResponse(headers={"Content-Type": "application/json"})
        await response.prepare(request)
        for piece in self.pieces:
            await response.write(piece)
            await asyncio.sleep(self.gap)
        if self.broken:
            request.transport.close()
        return response


class ModelServer:
    """
    brain: takes a request's body and gives an answer, and may be async. An answer is (tool, arguments),
        text, a dict to send as the whole reply, or an aiohttp response such as `error(500)`.
    faults: answers or brains, each used for one request before the brain takes over. `hang` is one.
    models: the ids listed, with their prices. Others get a 404.
    key: the only key accepted, if given.
    record: whether to keep each chat request's body in `requests`, and its headers in `headers`.
    """

    def __init__(
        self, brain=None, *, seed=0, delay=0, faults=(), models=MODELS, key=None, record=True, port=0
    ):
        self.brain = brain or random_brain(seed)
        self.delay, self.faults, self.models, self.key = delay, deque(faults), dict(models), key
        self.record, self.port = record, port
        self.requests, self.headers = [], []
        self.calls = self.in_flight = self.most_in_flight = 0
        self.credit = None
        self.embedded, self.width = [], 768

    async def __aenter__(self):
        app = web.Application(middlewares=[self._check_key])
        app.router.add_post("/v1/chat/completions", self._chat)
        app.router.add_post("/v1/embeddings", self._embeddings)
        app.router.add_get("/v1/models", self._models)
        app.router.add_get("/v1/key", self._key)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=2048).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def provider(self, name="local", rpm=None):
        return Provider(name, self.url, SecretStr(self.key) if self.key else None, rpm)

    def spec(self, model="alpha", provider="local", **fields):
        return ModelSpec(provider=provider, model=model, **{"price": self.models.get(model), **fields})

    @web.middleware
    async def _check_key(self, request, handler):
        given = request.headers.get("Authorization", "")
        if self.key and given != f"Bearer {self.key}":
            # Real providers repeat the key, too.
            return error(401, f"Incorrect API key provided: {given}", code="invalid_api_key")
        return await handler(request)

    async def _models(self, _):
        data = [{"id": model, "name": model.title()} for model in self.models]
        for entry, price in zip(data, self.models.values(), strict=True):
            if price:
                rates = {"prompt": price.input, "completion": price.output, "input_cache_read": price.cached}
                entry["pricing"] = {
                    kind: f"{usd / 1e6:.12f}" for kind, usd in rates.items() if usd is not None
                }
        return web.json_response({"data": data})

    async def _key(self, _):
        return web.json_response({"data": {"limit_remaining": self.credit}})

    async def _embeddings(self, request):
        """Each text's vector is its length, `width` times over. They come last first, as the API allows."""
        body = await request.json()
        self.embedded.append(body["input"])
        data = [{"index": at, "embedding": [len(text)] * self.width} for at, text in enumerate(body["input"])]
        return web.json_response({"data": data[::-1], "usage": {"prompt_tokens": 10 * len(data)}})

    async def _chat(self, request):
        body = await request.json()
        self.calls += 1
        if self.record:
            self.requests.append(body)
            self.headers.append(request.headers)
        if body["model"] not in self.models:
            return error(404, f"The model {body['model']} does not exist.", code="model_not_found")
        answer = self.faults.popleft() if self.faults else self.brain
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            if self.delay:
                await asyncio.sleep(self.delay)
            answer = answer(body) if callable(answer) else answer
            answer = await answer if inspect.isawaitable(answer) else answer
        finally:
            self.in_flight -= 1
        if isinstance(answer, Stream):
            return await answer.send(request)
        if isinstance(answer, web.Response):
            # A response can be sent only once, and a script may repeat one.
            return web.Response(status=answer.status, body=answer.body, headers=answer.headers)
        return web.json_response(answer if isinstance(answer, dict) else completion(body, answer))


async def hang(_):
    """A fault: no answer, ever."""
    await asyncio.Event().wait()


class OpenMeter:
    """A meter with no caps, which keeps what it is told."""

    def __init__(self):
        self.holds, self.open, self.calls = [], [], []

    async def hold(self, most):
        self.holds.append(most)
        self.open.append(most)

    def settle(self, held, call):
        self.open.remove(held)
        self.calls.append(call)
