"""A server that speaks the OpenAI API, and how it can fail for good."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from pydantic import SecretStr

from games.core import Refusal

BUILT_IN = {
    "openrouter": "https://openrouter.ai/api/v1",
    "openai": "https://api.openai.com/v1",
    "together": "https://api.together.xyz/v1",
}


@dataclass(frozen=True, slots=True)
class Provider:
    name: str
    url: str
    key: SecretStr | None = None
    rpm: float | None = None
    """The most calls a minute."""

    def is_a(self, built_in: str) -> bool:
        """Whether this is that service, even under another name or behind a proxy."""
        return self.name == built_in or urlsplit(self.url).hostname == urlsplit(BUILT_IN[built_in]).hostname

    @property
    def token_parameter(self) -> Literal["max_tokens", "max_completion_tokens"]:
        """Servers that don't know the newer name ignore it silently, and so leave the output uncapped."""
        return "max_completion_tokens" if self.is_a("openai") else "max_tokens"

    def setting(self, part: str) -> str:
        """The name under which the operator sets its URL, KEY or RPM."""
        if part == "KEY" and self.name in BUILT_IN:
            return f"{self.name.upper()}_API_KEY"
        return f"PROVIDER__{self.name.upper()}__{part}"


class ProviderDown(Refusal):
    """A failure that no retry will cure, such as a wrong key. The message holds nothing from the provider."""


class OutOfCredit(ProviderDown):
    """The account or key has no money or quota left."""


class NoSuchModel(ProviderDown):
    """The model is unknown, retired or filtered out."""
