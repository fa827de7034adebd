"""The model and embedder that the operator chose for agents, or offline stand-ins for them."""

import re
import zlib
from base64 import b64encode
from collections.abc import Sequence

from assets.agents.seat_host.budget import TOKENS_A_ROUND, WIDTH
from bot.players.agents.line import Prompt
from bot.providers.client import CallFailed, Providers
from bot.providers.meter import Charge, Meter
from bot.providers.provider import ProviderDown
from bot.providers.spec import CHARACTERS_A_TOKEN, ModelSpec, Price
from bot.providers.trouble import Trouble
from bot.settings import Settings
from games.core import Refusal
from storage import competitors
from storage.competitors import Kind
from storage.database import Database

STAND_IN_REPLY = "This is an offline stand-in, not a model."
_CALL_SECONDS = 120
_USUAL_CALLS_A_ROUND = 2


class Language:
    def __init__(self, settings: Settings, providers: Providers, db: Database) -> None:
        self._settings, self._providers, self._db = settings, providers, db
        self._specs: dict[str, ModelSpec] = {}

    def summary(self) -> str:
        model, embedder = self._settings.agent_model, self._settings.agent_embedder
        return (
            f"Model: {model or 'an offline stand-in, since AGENT_MODEL is not set'}. "
            f"Embedder: {embedder or 'an offline stand-in, since AGENT_EMBEDDER is not set'}."
        )

    async def model(self) -> ModelSpec | None:
        return await self._spec(self._settings.agent_model)

    async def embedder(self) -> ModelSpec | None:
        spec, usd = await self._spec(self._settings.agent_embedder), self._settings.agent_embedder_price
        return spec and (
            spec if usd is None else spec.model_copy(update={"price": Price(input=usd, output=0)})
        )

    def estimate(self, rounds: int) -> Charge:
        """For a seat that uses all its tokens in every round. Nothing until `model` has found the price."""
        if (model := self._specs.get(self._settings.agent_model or "")) is None:
            return Charge()
        prompt = max(0, TOKENS_A_ROUND / _USUAL_CALLS_A_ROUND - model.usual_output)
        return model.estimate(rounds * _USUAL_CALLS_A_ROUND, round(prompt * CHARACTERS_A_TOKEN))

    async def reply(self, prompt: Prompt, room: int, meter: Meter) -> str:
        if (model := await self.model()) is None:
            return STAND_IN_REPLY
        messages = [{"role": role, "content": text} for role, text in prompt.messages]
        try:
            return await self._providers.chat(model, messages, room, prompt.temperature, meter, _CALL_SECONDS)
        except CallFailed as failed:
            if failed.trouble is not Trouble.TEMPERATURE:
                raise
        return await self._providers.chat(model, messages, room, None, meter, _CALL_SECONDS)

    async def embed(self, texts: Sequence[str], meter: Meter) -> str:
        """The vectors as the host reads them: 32-bit floats in base 64."""
        import numpy as np  # Slow to load, and most commands never get here.

        table = np.zeros((len(texts), WIDTH), np.float32)
        if (embedder := await self.embedder()) is None:
            for row, text in zip(table, texts, strict=True):
                for word in re.findall(r"\w+", text.lower()) or [""]:
                    row[zlib.crc32(word.encode()) % WIDTH] += 1
                row /= np.linalg.norm(row)
        else:
            # Some providers refuse an empty text, such as a silent answer.
            spoken = [text if text.strip() else "…" for text in texts]
            vectors = await self._providers.embed(embedder, spoken, meter, _CALL_SECONDS)
            # Submissions count on the competition's width.
            for row, vector in zip(table, vectors, strict=True):
                row[: len(vector)] = vector[:WIDTH]
                if len(vector) > WIDTH and row.any():
                    row *= np.linalg.norm(vector) / np.linalg.norm(row)
        return b64encode(table.tobytes()).decode()

    async def _spec(self, name: str | None) -> ModelSpec | None:
        if name and name not in self._specs:
            self._specs[name] = await self._look_up(name)
        return self._specs.get(name or "")

    async def _look_up(self, name: str) -> ModelSpec:
        """A model on the roster brings its price and the request settings that work for it."""
        everyone = await self._db.read(competitors.machines)
        added = (ModelSpec.model_validate(each.spec) for each in everyone if each.kind == Kind.MODEL)
        if known := next((spec for spec in added if spec.name == name), None):
            return known
        served_by, _, model = name.partition(":")
        provider = self._providers.named(served_by)
        try:
            listings = await self._providers.catalogue(provider.name)
        except ProviderDown:
            raise
        except Refusal:
            raise CallFailed(name, Trouble.UNREACHABLE) from None
        return ModelSpec(
            provider=provider.name,
            model=model,
            price=next((each.price for each in listings if each.id == model), None),
            token_parameter=provider.token_parameter,
        )
