"""The default labeller: how far each seat stands out from its own table. It needs no model or network."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist, fmean, median

from bot.forensics.measures import MEASURES, Chat, Measure, Sample
from bot.forensics.report import Finding, Label, Report, build_report
from bot.forensics.transcript import Transcript

VERSION = 1
# A tell starts at one standard error above the table, and is at full strength at three and a half.
STARTS, FULL = 1.0, 3.5
ENOUGH_LINES = 3


@dataclass(frozen=True, slots=True)
class Measured:
    without: frozenset[Label] = frozenset()

    @property
    def id(self) -> str:
        return "-".join([f"measured/{VERSION}", *sorted(self.without)])

    async def label(self, transcript: Transcript) -> Report:
        return await asyncio.to_thread(self.report, transcript)

    def report(self, transcript: Transcript) -> Report:
        chat = Chat(transcript)
        measures = [measure for measure in MEASURES if measure.label not in self.without]
        return build_report(
            self.id, transcript, (found for each in measures for found in _standouts(each, chat))
        )


def _standouts(measure: Measure, chat: Chat) -> Iterator[Finding]:
    seats: dict[str, list[Sample]] = defaultdict(list)
    for line, value in measure.samples(chat):
        seats[line.speaker].append((line, value))
    if len(seats) < 2:
        return
    means = {seat: fmean(value for _, value in samples) for seat, samples in seats.items()}
    scatter = {seat: sum((value - means[seat]) ** 2 for _, value in seats[seat]) for seat in seats}
    table_noise = sum(scatter.values()) / max(1, sum(len(samples) - 1 for samples in seats.values()))
    tries = sum(other.label == measure.label for other in MEASURES)
    for seat, samples in seats.items():
        # The median of the others, so that neither this seat nor a second model moves the yardstick.
        others = [mean for other, mean in means.items() if other != seat]
        usual = median(others)
        # One rare event must not pass for a habit, so a seat noisier than its table is held to its own noise.
        noise = max(table_noise, scatter[seat] / len(samples))
        error = math.sqrt((measure.spread**2 + noise / len(samples)) * (1 + 1 / len(others)))
        strength = _strength((means[seat] - usual) / error, tries)
        if strength > 0:
            telling = sorted((each for each in samples if each[1] > usual), key=lambda each: -each[1])
            yield Finding(
                seat,
                measure.label,
                strength * min(1, len({line for line, _ in samples}) / ENOUGH_LINES),
                [line for line, _ in telling],
                f"{measure.what}: {measure.show(means[seat])}, against {measure.show(usual)} at the table.",
            )


def _strength(errors: float, tries: int) -> float:
    """A label takes the best of its measures, so each is discounted for the number of tries (Bonferroni)."""
    normal = NormalDist()
    chance = min(0.5, max(1e-9, tries * normal.cdf(-errors)))
    return min(1, (-normal.inv_cdf(chance) - STARTS) / (FULL - STARTS))
