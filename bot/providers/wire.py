"""One provider's pooled SDK client. Importing this loads `openai`, which is slow."""

import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import aiohttp
import openai

from bot.providers.provider import Provider
from bot.providers.trouble import Failure, Trouble, diagnose

_LONGEST_PAUSE = 600
_SHORTEST_SECRET = 16
"""A shorter key is a local server's placeholder, such as "ollama", and may be a word of any answer."""


class _Client(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        # The SDK's own would carry OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and the like to every provider.
        return {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "Bluffhouse"}


class Wire:
    def __init__(self, provider: Provider) -> None:
        key = provider.key.get_secret_value() if provider.key else "none"
        # JSON may escape a slash, and does so twice within a tool's arguments.
        pattern = re.escape(key.encode()).replace(b"/", rb"\\*/")
        self._echo = re.compile(pattern) if len(key) >= _SHORTEST_SECRET else None
        self._client = _Client(
            base_url=provider.url,
            # Without a key of its own, the SDK would send OPENAI_API_KEY.
            api_key=key,
            admin_api_key="",
            max_retries=0,
            # The SDK's timeout is per read, not a deadline, so callers keep their own.
            timeout=openai.Timeout(None, connect=10),
            http_client=openai.DefaultAioHttpClient(),
        )

    async def send(self, path: str, body: bytes | None = None) -> bytes | Failure:
        """POST the body, or GET without one. Bytes both ways skip the SDK's costly type conversions."""
        try:
            if body is None:
                answer = await self._client.get(path, cast_to=bytes)
            else:
                answer = await self._client.post(path, cast_to=bytes, content=body)
        except openai.APIStatusError as error:
            wait = _retry_after(error.response.headers.get("retry-after", ""))
            return diagnose(error.status_code, error.body, wait)
        except (openai.APIConnectionError, aiohttp.ClientError) as error:
            # An answer that broke off was generated, and so will be billed: it counts as an unreadable one.
            broke_off = error.__cause__ and isinstance(error.__cause__.__cause__, aiohttp.ClientPayloadError)
            return b"" if broke_off else Failure(Trouble.UNREACHABLE)
        if answer.lstrip().startswith(b"<"):
            return Failure(Trouble.GARBLED)
        return self._echo.sub(b"[hidden]", answer) if self._echo else answer

    async def close(self) -> None:
        await self._client.close()


def _retry_after(header: str) -> float | None:
    """The header is seconds or a date."""
    for read in (float, lambda date: parsedate_to_datetime(date).timestamp() - time.time()):
        with suppress(ValueError, OverflowError):
            return min(max(0, read(header)), _LONGEST_PAUSE)
    return None
