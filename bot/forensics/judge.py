"""A model as the labeller. Nothing that it writes reaches a report: its quotes only point at the record."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from string import Template

from pydantic import BaseModel, Json, ValidationError

from assets import read_text
from bot.forensics.report import QUOTES_A_TELL, Finding, Label, Report, build_report
from bot.forensics.transcript import Line, Transcript, Vote, fold
from bot.providers.client import Providers
from bot.providers.meter import Meter
from bot.providers.request import Request, Tool, compact
from bot.providers.spec import ModelSpec
from bot.providers.trouble import BAD_REPLY, Failure, Trouble
from games.core import Refusal, clean_text

PREFIX, VERSION = "judge/", 1
MAX_CHARACTERS = 300_000
EXTRA_OUTPUT_TOKENS = 2048
"""A model's own limit is sized for one move, and a report is longer."""

_INSTRUCTIONS = Template(read_text("forensics/judge.md")).substitute(
    labels="\n".join(f"- {label}: {label.headline.lower()}" for label in Label)
)
_CLAIM = {
    "seat": {"type": "string"},
    "label": {"type": "string", "enum": [label.value for label in Label]},
    "quotes": {"type": "array", "items": {"type": "string"}},
}
_EACH = {"type": "object", "properties": _CLAIM, "required": [*_CLAIM], "additionalProperties": False}
TOOL = Tool(
    "report", "Report every tell found.", {"findings": {"type": "array", "items": _EACH}}, ("findings",)
)


class Claim(BaseModel):
    seat: str
    label: str
    quotes: list[str]


class Claims(BaseModel):
    findings: list[Claim] | Json[list[Claim]]
    """Small models often send a list as a string of JSON."""


def judge_id(spec: ModelSpec) -> str:
    wording = hashlib.sha256(_INSTRUCTIONS.encode()).hexdigest()[:6]
    return f"{PREFIX}{VERSION}.{wording}/{spec.name}"


def judge_request(transcript: Transcript) -> Request:
    record = "".join(f"{compact(_record(entry))}\n" for entry in transcript.entries)
    return Request(_INSTRUCTIONS, (), f"{record}\nThat is the whole record. Call report.", (TOOL,))


def _record(entry: Line | Vote) -> dict[str, object]:
    if isinstance(entry, Line):
        content = {"text": clean_text(entry.text)}
    else:
        content = {"supports" if entry.support else "vote": entry.target}
    return {"round": entry.round, "at": round(entry.at), "speaker": entry.speaker, **content}


@dataclass(frozen=True, slots=True)
class Judge:
    spec: ModelSpec
    providers: Providers
    meter: Meter
    seconds: float = 180
    """How long each of at most two requests may take."""

    @property
    def id(self) -> str:
        return judge_id(self.spec)

    async def label(self, transcript: Transcript) -> Report:
        claims = await self._ask(judge_request(transcript)) if transcript.lines else []
        findings = list(_checked(claims, transcript))
        if claims and not findings:
            # An empty report would clear every seat, which is not what the judge said.
            raise self._failed("none of its findings matched the record")
        return build_report(self.id, transcript, findings)

    async def _ask(self, request: Request) -> list[Claim]:
        if len(request.question) > MAX_CHARACTERS:
            raise Refusal(
                f"This chat is over a judge's limit of {MAX_CHARACTERS:,} characters. Try without one."
            )
        limit = self.spec.max_output_tokens + EXTRA_OUTPUT_TOKENS
        spec = self.spec.model_copy(update={"max_output_tokens": limit})
        for _ in range(2):
            answer = await self.providers.complete(spec, request, self.meter, self.seconds)
            if isinstance(answer, Failure):
                if answer.trouble not in BAD_REPLY:
                    raise self._failed(answer.trouble)
                why = answer.trouble
            else:
                try:
                    return Claims.model_validate(answer.arguments).findings
                except ValidationError:
                    why = Trouble.NO_CALL
            request = replace(request, question=f"{request.question}\nLast time, {why}. Keep it short.")
        raise self._failed(why)

    def _failed(self, why: str) -> Refusal:
        return Refusal(f"The analysis by {self.spec.name} failed: {why}. Ask again, or try another labeller.")


def _checked(claims: list[Claim], transcript: Transcript) -> Iterator[Finding]:
    """The claims that the record bears out, each as strong as the number of lines behind it."""
    seats = {fold(name): name for name in transcript.seats}
    labels = {label.value: label for label in Label}
    quoted: dict[tuple[str, Label], list[Line]] = defaultdict(list)
    for claim in claims:
        seat, label = seats.get(fold(claim.seat).strip()), labels.get(fold(claim.label).strip())
        if seat is None or label is None:
            continue
        found = quoted[seat, label]
        for quote in claim.quotes:
            # A quote given twice stands for two lines only if the seat said it twice.
            found += [line for line in _sources(quote, transcript.seats[seat]) if line not in found][:1]
    for (seat, label), lines in quoted.items():
        if lines:
            yield Finding(seat, label, (1 + min(len(lines), QUOTES_A_TELL)) / (1 + QUOTES_A_TELL), lines)


def _sources(quote: str, lines: list[Line]) -> list[Line]:
    """The lines that are the quote or, failing those, that hold it as whole words."""
    if not (wanted := fold(clean_text(quote))):
        return []
    said = [(line, fold(clean_text(line.text))) for line in lines]
    within = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)")
    exact = [line for line, text in said if text == wanted]
    return exact or [line for line, text in said if within.search(text)]
