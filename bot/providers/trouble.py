"""Why a call gave no answer. A provider's own words are read here, and go no further."""

import re
from dataclasses import dataclass
from enum import StrEnum

from bot.providers.provider import NoSuchModel, OutOfCredit, Provider, ProviderDown


class Trouble(StrEnum):
    """Each value is safe to show, and completes "The call failed: ..."."""

    SLOW = "the model did not answer in time"
    # The reply was bad.
    NO_CALL = "the reply held no readable tool call"
    SEVERAL = "the reply held more than one tool call"
    CUT_OFF = "the reply ran past the output limit"
    # Worth another try.
    UNREACHABLE = "the provider could not be reached"
    BUSY = "the provider's rate limit was reached"
    BROKEN = "the provider had an error"
    GARBLED = "the provider's answer was unreadable"
    # This request won't do.
    TOO_LONG = "the prompt is longer than the model's context"
    MODERATED = "the provider's content filter stopped it"
    REJECTED = "the provider rejected the request"
    # No request in this style will do.
    TOOLS = "the model takes no tools"
    PARAMETERS = "no host of the model takes all of these settings"
    TOOL_CHOICE = "the model can't be forced to call a tool"
    SCHEMA = "the model takes no JSON schema"
    TOKEN_PARAMETER = "the model takes another parameter for its output limit"
    TEMPERATURE = "the model doesn't take that temperature"
    EFFORT = "the model doesn't take that reasoning effort"
    SYSTEM_ROLE = "the model takes no system message"
    CACHE_MARKERS = "the model takes no cache markers"
    # No request will do.
    KEY = "the key was refused"
    CREDIT = "the account is out of credit"
    NO_MODEL = "the model is unknown or retired"
    NO_API = "there is no API at that address"


BAD_REPLY = {Trouble.NO_CALL, Trouble.SEVERAL, Trouble.CUT_OFF}
PASSING = {Trouble.UNREACHABLE, Trouble.BUSY, Trouble.BROKEN, Trouble.GARBLED}

_ERROR_TYPES = {
    "context_length_exceeded": Trouble.TOO_LONG,
    "max_tokens_exceeded": Trouble.CUT_OFF,
    "authentication": Trouble.KEY,
    "rate_limit_exceeded": Trouble.BUSY,
    "provider_overloaded": Trouble.BROKEN,
    "provider_unavailable": Trouble.BROKEN,
    "content_policy_violation": Trouble.MODERATED,
    "refusal": Trouble.NO_CALL,
}
"""OpenRouter's `error.metadata.error_type`, where it says more than the status."""
_QUOTING_SIGNS = {
    Trouble.MODERATED: r"moderation|flagged|guardrail|content_(policy|filter)",
    Trouble.NO_CALL: r"tool_use_failed|json_validate_failed|failed to parse input at|error parsing tool call",
}
"""These errors quote what a player wrote, so no other sign is looked for in them."""
_STYLE_SIGNS = {
    Trouble.TOKEN_PARAMETER: r"max_completion_tokens|(unsupported|unknown|unrecognized).{0,40}max_tokens",
    Trouble.TEMPERATURE: r"temperature",
    Trouble.TOOL_CHOICE: r"tool.choice|forced tool",
    Trouble.EFFORT: r"reasoning|effort",
    Trouble.SYSTEM_ROLE: r"system.{0,20}(role|message|prompt)|role.{0,40}system|alternate|developer instr",
    Trouble.CACHE_MARKERS: r"cache_control|content.{0,40}string",
    Trouble.SCHEMA: r"response.format|json.schema|structured output",
    Trouble.PARAMETERS: r"requested parameters",
    Trouble.TOOLS: r"\btools?\b|function.call",
}
WRONG_STYLE = set(_STYLE_SIGNS)
_REJECTION_SIGNS = {
    Trouble.TOO_LONG: r"context.(length|size|window)|prompt is too long",
    Trouble.NO_MODEL: r"model_not_(found|available)|(not a valid|unknown|invalid) model|decommissioned",
    **_STYLE_SIGNS,
}
_NO_CREDIT = (
    r"insufficient.(quota|credit|balance)|credit balance|payment_required|key limit|free-models-per-day"
)
_TEMPLATE_ERROR = r"jinja|raise_exception|not supported|must alternate"


@dataclass(frozen=True, slots=True)
class Failure:
    trouble: Trouble
    retry_after: float | None = None


def diagnose(status: int, error: object, retry_after: float | None = None) -> Failure:
    """What an error means, from its status and its body."""
    said = str(error)[:4000].lower()
    trouble = _first_sign(_QUOTING_SIGNS, said) or _lack_of_credit(status, said, retry_after)
    match error:
        case {"metadata": {"error_type": str(kind)}}:
            trouble = trouble or _ERROR_TYPES.get(kind)
    return Failure(trouble or _by_status(status, said), retry_after)


def _lack_of_credit(status: int, said: str, retry_after: float | None) -> Trouble | None:
    if status == 402 and retry_after is not None and "in_flight_budget" in said:
        return Trouble.BUSY
    return Trouble.CREDIT if status == 402 or re.search(_NO_CREDIT, said) else None


def _by_status(status: int, said: str) -> Trouble:
    if status == 429:
        return Trouble.BUSY
    if status in (401, 403) or re.search(r"api.key.(not valid|invalid)|(invalid|incorrect).api.key", said):
        return Trouble.NO_MODEL if "model_not_found" in said else Trouble.KEY
    # Local servers report what a chat template refuses as a 500.
    if status in (408, 409) or (status >= 500 and not re.search(_TEMPLATE_ERROR, said)):
        return Trouble.BROKEN
    if status in (404, 405, 410) and "no endpoints found that" not in said:
        return Trouble.NO_MODEL if re.search(r"model|endpoints|availability", said) else Trouble.NO_API
    return _first_sign(_REJECTION_SIGNS, said) or (Trouble.BROKEN if status >= 500 else Trouble.REJECTED)


def _first_sign(signs: dict[Trouble, str], said: str) -> Trouble | None:
    return next((trouble for trouble, sign in signs.items() if re.search(sign, said)), None)


def raise_if_lasting(trouble: Trouble, provider: Provider, model: str = "") -> None:
    name = provider.name
    match trouble:
        case Trouble.KEY:
            did = "refused the key" if provider.key else "needs a key"
            raise ProviderDown(f"{name} {did}. The operator can set {provider.setting('KEY')} in .env.")
        case Trouble.CREDIT:
            raise OutOfCredit(f"{name} is out of credit or quota. The operator can add more there.")
        case Trouble.NO_MODEL:
            raise NoSuchModel(
                f"{name} doesn't serve {model}: it is unknown, retired or closed to this account."
            )
        case Trouble.NO_API:
            raise ProviderDown(f"{name} has no API at its address. Check {provider.setting('URL')} in .env.")
