"""The operator's settings, from the environment and .env. Each is explained in .env.example."""

import io
import json
import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from dotenv.parser import parse_stream
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    HttpUrl,
    IPvAnyAddress,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from bot.providers.provider import BUILT_IN, Provider
from games.core import Refusal

_PROVIDER_KEY = re.compile(r"PROVIDER__([A-Z0-9]+(?:[_-][A-Z0-9]+)*)__(URL|KEY|RPM)")
_LIKE_PROVIDER_KEY = re.compile(r"PROVIDERS?__|PROVIDERS?_\w+_(URL|KEY|RPM)$")
_PROVIDER_HINT = "PROVIDER__<NAME>__URL, __KEY or __RPM, with double underscores"
_LARGEST_FILE = 100_000
_SHORTEST_API_KEY = 24


def _sendable(secret: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[!-~]+", secret.get_secret_value()):
        raise ValueError("it holds a space or a special character, so paste it again on its own")
    return secret


def _plain_address(url: HttpUrl) -> HttpUrl:
    if url.username or url.password or url.query or url.fragment:
        raise ValueError("give the address alone, and any key in its own setting")
    return url


def _bucket_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]", name):
        raise ValueError("give the bucket's name alone: 3 to 63 small letters, digits, dots and dashes")
    return name


def _model_name(name: str) -> str:
    provider, _, model = name.partition(":")
    if not (provider and model):
        raise ValueError("name a model as provider:model-id")
    return f"{provider.lower()}:{model}"


def _split(ids: object) -> object:
    return ids.replace(",", " ").split() if isinstance(ids, str) else ids


def _by_number(host: object) -> object:
    return "127.0.0.1" if host == "localhost" else host


def _no_dollar_sign(amount: object) -> object:
    return amount.removeprefix("$") if isinstance(amount, str) else amount


Secret = Annotated[SecretStr, AfterValidator(_sendable)]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False), BeforeValidator(_no_dollar_sign)]
ModelName = Annotated[str, AfterValidator(_model_name)]
Tokens = Annotated[int, Field(ge=0)]
Level = Annotated[
    Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(lambda level: str(level).upper())
]


class ProviderSettings(BaseModel, frozen=True):
    url: Annotated[HttpUrl, AfterValidator(_plain_address)] | None = None
    key: Secret | None = None
    rpm: float | None = Field(None, gt=0, allow_inf_nan=False)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(frozen=True, hide_input_in_errors=True)

    discord_token: Secret | None = None
    operator_ids: Annotated[tuple[Annotated[int, Field(gt=0)], ...], BeforeValidator(_split)] = ()
    data_dir: Annotated[Path, AfterValidator(lambda path: Path(os.path.expanduser(path)))] = Path("data")  # noqa: PTH111
    log_level: Level = "INFO"
    forensic_judge: str | None = None

    http_api_port: int | None = Field(None, ge=1, le=65535)
    http_api_host: Annotated[IPvAnyAddress, BeforeValidator(_by_number)] = IPv4Address("127.0.0.1")
    http_api_key: Secret | None = None

    daily_cap_usd: Dollars = 5
    server_cap_usd: Dollars = 2
    member_cap_usd: Dollars = 1
    daily_cap_tokens: Tokens = 5_000_000
    server_cap_tokens: Tokens = 2_000_000
    member_cap_tokens: Tokens = 1_000_000

    agent_model: ModelName | None = None
    agent_embedder: ModelName | None = None
    agent_embedder_price: Dollars | None = None
    agent_call_seconds: float = Field(10, gt=0, allow_inf_nan=False)
    agent_memory_mb: int = Field(1024, ge=512, le=1_000_000)

    openrouter_api_key: Secret | None = None
    openai_api_key: Secret | None = None
    together_api_key: Secret | None = None
    provider: dict[str, ProviderSettings] = {}

    archive_bucket: Annotated[str, AfterValidator(_bucket_name)] | None = None
    archive_endpoint: Annotated[HttpUrl, AfterValidator(_plain_address)] | None = None
    archive_region: str = Field("us-east-1", pattern=r"^[A-Za-z0-9-]{1,40}$")
    archive_key_id: Secret | None = None
    archive_secret_key: Secret | None = None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # Only `load_settings` reads the environment, so settings made in code never pick up a real key.
        return (init_settings,)

    @classmethod
    def names(cls) -> list[str]:
        """Every key but those of the PROVIDER__ family."""
        return [field.upper() for field in cls.model_fields if field != "provider"]

    @model_validator(mode="after")
    def _providers_have_addresses(self) -> Self:
        for name, given in self.provider.items():
            if given.url is None and name not in BUILT_IN:
                raise Refusal(f"The provider {name} has no address. Set PROVIDER__{name.upper()}__URL.")
        return self

    @model_validator(mode="after")
    def _archive_is_whole(self) -> Self:
        needed = ("archive_key_id", "archive_secret_key")
        missing = [name.upper() for name in needed if getattr(self, name) is None]
        if self.archive_bucket and missing:
            raise Refusal(
                f"The archive also needs {' and '.join(missing)}. To switch it off, clear ARCHIVE_BUCKET."
            )
        return self

    @model_validator(mode="after")
    def _api_has_a_key_of_its_own(self) -> Self:
        if self.http_api_key is None:
            return self
        key, remedy = self.http_api_key.get_secret_value(), "Make one with: openssl rand -hex 32"
        if self.secrets().count(key) > 1:
            raise Refusal(f"HTTP_API_KEY is also another setting's key, and must be its own. {remedy}")
        if len(key) < _SHORTEST_API_KEY:
            raise Refusal(f"HTTP_API_KEY needs at least {_SHORTEST_API_KEY} characters. {remedy}")
        return self

    def providers(self) -> dict[str, Provider]:
        found = {}
        for name in BUILT_IN | self.provider:
            given = self.provider.get(name, ProviderSettings())
            key = given.key or (getattr(self, f"{name}_api_key") if name in BUILT_IN else None)
            if key or given.url:
                found[name] = Provider(name, str(given.url or BUILT_IN[name]).rstrip("/"), key, given.rpm)
        return found

    def secrets(self) -> list[str]:
        values = [*dict(self).values(), *(given.key for given in self.provider.values())]
        return [value.get_secret_value() for value in values if isinstance(value, SecretStr)]


def load_settings(env_file: Path = Path(".env")) -> Settings:
    """The environment wins over the file, and an empty value is no value."""
    environment = {key.upper(): value.strip() for key, value in os.environ.items() if value.strip()}
    given = _read(env_file) | {key: value for key, value in environment.items() if _is_setting(key)}
    _refuse_near_misses(environment, given)
    values: dict[str, Any] = {"provider": {}}
    for key, value in given.items():
        if part := _PROVIDER_KEY.fullmatch(key):
            values["provider"].setdefault(part[1].lower(), {})[part[2].lower()] = value
        else:
            values[key.lower()] = value
    try:
        return Settings(**values)
    except ValidationError as error:
        problem = error.errors()[0]
    key = "__".join(part for part in problem["loc"] if isinstance(part, str)).upper()
    why = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if key.endswith("__URL"):
        why += ". An address looks like http://localhost:11434/v1"
    raise Refusal(f"{key} in {'the environment' if key in environment else env_file} is not valid: {why}.")


def _is_setting(key: str) -> bool:
    return key in Settings.names() or bool(_PROVIDER_KEY.fullmatch(key))


def _likely_meant(key: str, closeness: float) -> str | None:
    if _LIKE_PROVIDER_KEY.match(key):
        return _PROVIDER_HINT
    return next(iter(get_close_matches(key, Settings.names(), 1, closeness)), None)


def _refuse_near_misses(environment: Mapping[str, str], given: Mapping[str, str]) -> None:
    for key in environment.keys() - given.keys():
        meant = _likely_meant(key, 0.86)
        # Names such as LOGLEVEL and MY_OPENAI_API_KEY belong to other programs.
        if meant and meant not in given and key != "LOGLEVEL" and not key.endswith(f"_{meant}"):
            raise Refusal(f"{key} in the environment is not a setting. Did you mean {meant}?")


def _read(env_file: Path) -> dict[str, str]:
    try:
        with env_file.open("rb") as file:
            raw = file.read(_LARGEST_FILE + 1)
    except FileNotFoundError:
        if (misnamed := env_file.with_name(f"{env_file.name}.txt")).exists():
            raise Refusal(f"The settings are in {misnamed}. Rename it to {env_file.name}.") from None
        return {}
    except OSError as error:
        raise Refusal(f"{env_file} can't be read: {error.strerror}.") from None
    if len(raw) > _LARGEST_FILE:
        raise Refusal(f"{env_file} is over {_LARGEST_FILE // 1000} kB, too large for a settings file.")
    text = raw.decode(json.detect_encoding(raw), errors="replace")
    values = {}
    for entry in parse_stream(io.StringIO(text, newline=None)):
        # An entry starts with the blank lines above it.
        blank = entry.original.string.removesuffix(entry.original.string.lstrip())
        where = f"{env_file}, line {entry.original.line + blank.count(chr(10))}"
        if entry.error or (entry.key and entry.value is None):
            raise Refusal(f"{where}: write each setting as NAME=value, and close any quotes.")
        if entry.key and (value := _checked(entry.key, (entry.value or "").strip(), where)):
            values[entry.key.upper()] = value
    return values


def _checked(key: str, value: str, where: str) -> str:
    if not _is_setting(key.upper()):
        meant = _likely_meant(key.upper(), 0.7)
        # What stands before an equals sign may be a pasted secret, so only a likely name is repeated.
        shown = key if meant or re.fullmatch(r"[A-Za-z_]{1,20}|[A-Z0-9]+(_[A-Z0-9]+)+", key) else "that"
        hint = f"Did you mean {meant}?" if meant else "They are all listed in .env.example."
        raise Refusal(f"{where}: {shown} is not a setting. {hint}")
    if "\ufffd" in value:
        raise Refusal(f"{where}: {key} has a character that can't be read. Save the file as UTF-8.")
    if not value.isprintable() or value.startswith(("“", "‘")):
        raise Refusal(f"{where}: {key} has odd quotes or a hidden character. Type it again, without quotes.")
    return "" if value.startswith("#") else value
