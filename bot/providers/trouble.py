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
_STYLE_SIGNS = {
    Trouble.TOKEN_PARAMETER: r"max_completion_tokens|(unsupported|unknown|unrecognized).{0,40}max_tokens",
    Trouble.TEMPERATURE: r"temperature",
    Trouble.TOOL_CHOICE: r"tool.choice|forced tool",
    Trouble.EFFORT: r"reasoning|effort",
    Trouble.SYSTEM_ROLE: r"system.{0,20}(role|message|prompt)|role.{0,40}system|must alternate|developer instr",
    Trouble.CACHE_MARKERS: r"cache_control|content.{0,40}string",
    Trouble.SCHEMA: r"response.format|json.schema|structured output",
    Trouble.TOOLS: r"\btools?\b|function.call|requested parameters",
}
WRONG_STYLE = set(_STYLE_SIGNS)
_SIGNS = {
    Trouble.TOO_LONG: r"context.(length|size|window)|prompt is too long",
    Trouble.NO_MODEL: r"model_not_(found|available)|not a valid model|(unknown|invalid|no such) model|decommissioned",
    **_STYLE_SIGNS,
}
_NO_CREDIT = (
    r"insufficient_quota|credit balance|(insufficient|out of) (credit|balance)|key limit|models-per-day"
)
_TEMPLATE_ERROR = r"jinja|raise_exception|not supported|must alternate"


@dataclass(frozen=True, slots=True)
class Failure:
    trouble: Trouble
    retry_after: float | None = None


def diagnose(status: int, said: str, retry_after: float | None = None) -> Failure:
    """What an error means, from its status and its body."""
    said = said[:4000].lower()
    if status == 402 and retry_after is not None and "in_flight_budget" in said:
        return Failure(Trouble.BUSY, retry_after)
    if status == 402 or re.search(_NO_CREDIT, said):
        return Failure(Trouble.CREDIT)
    if status == 429:
        return Failure(Trouble.BUSY, retry_after)
    if re.search(r"moderation|flagged|guardrail block|content_(policy|filter)", said):
        return Failure(Trouble.MODERATED)
    if status in (401, 403) or re.search(r"api.key.(not valid|invalid)|(invalid|incorrect).api.key", said):
        return Failure(Trouble.NO_MODEL if "model_not_found" in said else Trouble.KEY)
    # Some servers report a model's malformed tool call as an error of their own.
    if re.search(
        r"tool_use_failed|json_validate_failed|(failed to parse|error parsing) (input at|tool call)", said
    ):
        return Failure(Trouble.NO_CALL)
    # Local servers report what a chat template refuses as a 500.
    if status in (408, 409) or (status >= 500 and not re.search(_TEMPLATE_ERROR, said)):
        return Failure(Trouble.BROKEN, retry_after)
    return Failure(_rejection(status, said))


def _rejection(status: int, said: str) -> Trouble:
    if status in (404, 405, 410) and "no endpoints found that" not in said:
        return Trouble.NO_MODEL if re.search(r"model|endpoints", said) else Trouble.NO_API
    for trouble, sign in _SIGNS.items():
        if re.search(sign, said):
            return trouble
    return Trouble.BROKEN if status >= 500 else Trouble.REJECTED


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
