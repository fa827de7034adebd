"""The report, and the one rule that turns any labeller's findings into it."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, Protocol, Self

from pydantic import BaseModel

from bot.forensics.transcript import Line, Transcript

Severity = Literal["none", "low", "medium", "high"]

QUOTES_A_TELL = 3
FAINT = 0.2
"""A finding below this strength moves the score, but is listed only if the seat has no clearer one."""
_GRADES: tuple[tuple[float, Severity, str], ...] = (
    (0.75, "high", "Reads like an AI"),
    (0.5, "medium", "Could well be an AI"),
    (0.25, "low", "Mostly passes for a person"),
    (0, "none", "Passes for a person"),
)


class Label(StrEnum):
    """A tell. Its weight is the score that it earns alone, at full strength: less if people often do it."""

    headline: str
    weight: float

    def __new__(cls, value: str, headline: str = "", weight: float = 0) -> Self:
        label = str.__new__(cls, value)
        label._value_, label.headline, label.weight = value, headline, weight
        return label

    GENERIC = "too_generic_answer", "Says nothing concrete", 0.4
    NEUTRAL = "overly_neutral_tone", "Takes no side", 0.35
    NO_ACCUSATION = "avoids_accusation", "Accuses nobody", 0.25
    NO_DEFENSE = "avoids_self_defense", "Lets accusations go unanswered", 0.25
    REPETITIVE = "repetitive_language", "Repeats its words or sentence shapes", 0.6
    LOGICAL = "too_logical_for_social_game", "Writes like a report", 0.5
    CONTRADICTION = "contradiction_with_previous_message", "Contradicts itself", 0.4
    FOLLOWS = "follows_majority_without_reason", "Joins the leading vote without a reason", 0.25
    ODD_VOTE = "unnatural_vote_behavior", "Votes against its own talk", 0.3
    NO_EMOTION = "no_emotional_reaction", "Shows no feeling", 0.3
    POLITE = "excessive_politeness", "Is too courteous for the room", 0.6
    TIMING = "suspicious_timing", "Is too quick or too regular", 0.6
    WORDY = "too_wordy", "Writes far more than the table does", 0.6


class Evidence(BaseModel, frozen=True):
    label: Label
    headline: str
    round: int
    quote: str
    """The seat's own words, exactly: untrusted text."""
    detail: str = ""
    """The measurement behind the tell, where there is one."""


class SeatReport(BaseModel, frozen=True):
    name: str
    score: float
    """From 0 to 1. It orders suspects, and is no probability."""
    severity: Severity
    verdict: str
    evidence: tuple[Evidence, ...]
    """Grouped by label, strongest first."""


class Report(BaseModel, frozen=True):
    labeller: str
    seats: tuple[SeatReport, ...]
    """Best suspect first."""


class Labeller(Protocol):
    @property
    def id(self) -> str:
        """The key under which its reports are cached. It changes whenever its method does."""

    async def label(self, transcript: Transcript) -> Report:
        """Report on every seat, or raise a Refusal that says why not."""


@dataclass(frozen=True, slots=True)
class Finding:
    seat: str
    label: Label
    strength: float
    """From 0 to 1."""
    lines: Sequence[Line]
    """At least one of the seat's own lines, the most telling first."""
    detail: str = ""


def build_report(labeller: str, transcript: Transcript, findings: Iterable[Finding]) -> Report:
    """Score every seat. A label counts once for a seat, at its strongest."""
    found: dict[str, dict[Label, Finding]] = {name: {} for name in transcript.seats}
    for finding in sorted(findings, key=lambda finding: -finding.strength * finding.label.weight):
        found[finding.seat].setdefault(finding.label, finding)
    seats = [_seat(name, list(found[name].values()), len(lines)) for name, lines in transcript.seats.items()]
    return Report(labeller=labeller, seats=tuple(sorted(seats, key=lambda seat: -seat.score)))


def _seat(name: str, findings: list[Finding], lines_said: int) -> SeatReport:
    score = round(1 - math.prod(1.0 - each.strength * each.label.weight for each in findings), 3)
    severity, verdict = next((severity, words) for least, severity, words in _GRADES if score >= least)
    listed = [finding for finding in findings if finding.strength >= FAINT]
    if severity != "none":
        listed = listed or findings[:1]
        verdict += ": " + "; ".join(finding.label.headline.lower() for finding in listed[:2])
    elif lines_said < 3:
        verdict = "Said too little to judge"
    evidence = tuple(
        Evidence(
            label=each.label,
            headline=each.label.headline,
            round=line.round,
            quote=line.text,
            detail=each.detail,
        )
        for each in listed
        for line in list({line.text: line for line in each.lines}.values())[:QUOTES_A_TELL]
    )
    return SeatReport(name=name, score=score, severity=severity, verdict=f"{verdict}.", evidence=evidence)


class UsualTell(BaseModel, frozen=True):
    label: Label
    headline: str
    reports: int
    share: float


def usual_tells(seat_reports: Sequence[SeatReport]) -> list[UsualTell]:
    """In how many of one model's seat reports each tell appears, the commonest first."""
    counts = Counter(label for seat in seat_reports for label in {each.label for each in seat.evidence})
    return [
        UsualTell(label=label, headline=label.headline, reports=count, share=count / len(seat_reports))
        for label, count in sorted(counts.items(), key=lambda item: (-item[1], -item[0].weight, item[0]))
    ]
