"""What the default labeller measures. Each measure yields samples, where higher is more like a model."""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from bot.forensics.cues import Reading, read_lines
from bot.forensics.report import Label
from bot.forensics.transcript import Line, Transcript, Vote

Sample = tuple[Line, float]
"""A value for the line's speaker, with the line that would be quoted for it."""

RECENT_LINES = 5
FASTEST_TYPING = 12  # Characters a second, or about 145 words a minute.
ANSWER_SECONDS = 45
_PROSE = re.compile(r"[,;—]\s|\w—\w|\w\.(?:\s|$)")
_OUTBURST = re.compile(
    r"!|\?\?|[:;]-?[()DP](?!\w)|([a-z])\1\1|\b[A-Z]{4,}\b|[\u2600-\u27bf\U0001f300-\U0001faff]"
)


class Chat:
    """A transcript, read once and arranged as the measures need it."""

    def __init__(self, transcript: Transcript) -> None:
        self.readings = read_lines(transcript.lines, transcript.seats)
        self.seats = transcript.seats
        self.by_seat: dict[str, list[Reading]] = defaultdict(list)
        self.by_round: dict[tuple[int, str], list[Reading]] = defaultdict(list)
        for reading in self.readings:
            self.by_seat[reading.line.speaker].append(reading)
            self.by_round[reading.line.round, reading.line.speaker].append(reading)
        self.votes = [entry for entry in transcript.entries if isinstance(entry, Vote) and not entry.support]
        self.opened = {entry.round: entry.at for entry in reversed(transcript.entries)}
        self.closed = {entry.round: entry.at for entry in transcript.entries}

    def last_words(self, vote: Vote) -> Line | None:
        """The voter's latest line by the time of the vote."""
        lines = self.seats[vote.speaker]
        before = bisect_right(lines, (vote.round, vote.at), key=lambda line: (line.round, line.at))
        return lines[before - 1] if before else None


Sampler = Callable[[Chat], Iterable[Sample]]


def _each_line(value: Callable[[Reading], float]) -> Sampler:
    return lambda chat: ((reading.line, value(reading)) for reading in chat.readings)


def _each_word(kind: str) -> Sampler:
    """A rate by the word, so that long lines alone don't raise it."""

    def samples(chat: Chat) -> Iterator[Sample]:
        for reading in chat.readings:
            cues = reading.count(kind)
            yield from ((reading.line, index < cues) for index in range(len(reading.words)))

    return samples


def _evenness(series: Iterable[Sample]) -> Iterator[Sample]:
    """How alike each value is to the one before: 1 if equal, and a half on average for random waits."""
    for (_, before), (line, after) in pairwise(series):
        if before + after > 0:
            yield line, 1 - abs(after - before) / (after + before)


def _even_lengths(chat: Chat) -> Iterator[Sample]:
    for lines in chat.seats.values():
        yield from _evenness((line, len(line.text)) for line in lines)


def _gaps(readings: list[Reading]) -> list[Sample]:
    return [(after.line, after.line.at - before.line.at) for before, after in pairwise(readings)]


def _even_gaps(chat: Chat) -> Iterator[Sample]:
    for readings in chat.by_round.values():
        yield from _evenness(_gaps(readings))


def _even_replies(chat: Chat) -> Iterator[Sample]:
    lags: dict[str, list[Sample]] = defaultdict(list)
    for before, after in pairwise(reading.line for reading in chat.readings):
        if before.round == after.round and before.speaker != after.speaker:
            lags[after.speaker].append((after, after.at - before.at))
    for series in lags.values():
        yield from _evenness(series)


def _fast_typing(chat: Chat) -> Iterator[Sample]:
    for readings in chat.by_round.values():
        # The extra second allows for times that were rounded.
        yield from ((line, len(line.text) > FASTEST_TYPING * (gap + 1)) for line, gap in _gaps(readings))


def _early_start(chat: Chat) -> Iterator[Sample]:
    for first, *_ in chat.by_round.values():
        yield first.line, -math.log(first.line.at - chat.opened[first.line.round] + 5)


def _repeats(chat: Chat) -> Iterator[Sample]:
    for readings in chat.by_seat.values():
        phrases = [
            {each.words[:2] or each.plain, *zip(each.words, each.words[1:], each.words[2:], strict=False)}
            for each in readings
        ]
        for index in range(1, len(readings)):
            recent = phrases[max(0, index - RECENT_LINES) : index]
            yield readings[index].line, any(phrases[index] & earlier for earlier in recent)


def _unanswered(chat: Chat) -> Iterator[Sample]:
    first: dict[tuple[int, str], float] = {}
    for reading in chat.readings:
        for seat in sorted(reading.accused):
            first.setdefault((reading.line.round, seat), reading.line.at)
    for (number, seat), at in first.items():
        own = chat.by_round.get((number, seat), [])
        later = [reading for reading in own if reading.line.at > at]
        # A seat that is out, or had no time left, can't be blamed for its silence.
        if later or (own and chat.closed[number] - at >= ANSWER_SECONDS):
            answered = any(each.has("defending") for each in later if each.line.at - at <= ANSWER_SECONDS)
            yield (later[0] if later else own[-1]).line, not answered


def _final_votes(chat: Chat) -> Iterator[tuple[Vote, bool, list[Reading]]]:
    """Each seat's last vote of a round, whether it joined a clear lead, and the seat's lines that round."""
    for number, votes in groupby(chat.votes, key=lambda vote: vote.round):
        final: dict[str, tuple[Vote, bool]] = {}
        for vote in votes:
            tally = Counter(cast.target for seat, (cast, _) in final.items() if seat != vote.speaker)
            backing = tally.pop(vote.target, 0)
            final[vote.speaker] = vote, backing > max([1, *tally.values()])
        for vote, joined in final.values():
            yield vote, joined, chat.by_round.get((number, vote.speaker), [])


def _follows(chat: Chat) -> Iterator[Sample]:
    for vote, joined, said in _final_votes(chat):
        if line := chat.last_words(vote):
            yield line, joined and not any(vote.target in reading.named for reading in said)


def _odd_votes(chat: Chat) -> Iterator[Sample]:
    for vote, _, said in _final_votes(chat):
        if accusations := [each for each in said if each.accused and each.line.at <= vote.at]:
            yield accusations[-1].line, not any(vote.target in reading.named for reading in said)


def _percent(mean: float) -> str:
    return f"{mean:.0%}"


@dataclass(frozen=True, slots=True)
class Measure:
    label: Label
    what: str
    samples: Sampler
    spread: float
    """How far one person's long-run mean is assumed to lie from another's: a standard deviation."""
    show: Callable[[float], str] = _percent


MEASURES = (
    Measure(
        Label.WORDY,
        "Characters in a typical line",
        _each_line(lambda reading: math.log(max(1, len(reading.line.text)))),
        0.3,
        lambda mean: f"{math.exp(mean):.0f}",
    ),
    Measure(Label.REPETITIVE, "Lines that reuse a recent opening or phrase", _repeats, 0.1),
    Measure(Label.REPETITIVE, "Evenness of line lengths", _even_lengths, 0.06),
    Measure(Label.TIMING, "Evenness of the gaps between its lines", _even_gaps, 0.07),
    Measure(Label.TIMING, "Evenness of its reply times", _even_replies, 0.07),
    Measure(Label.TIMING, "Lines that came faster than people type", _fast_typing, 0.08),
    Measure(
        Label.TIMING,
        "Seconds to its first line of a round",
        _early_start,
        0.5,
        lambda mean: f"{abs(math.exp(-mean) - 5):.0f}",
    ),
    Measure(
        Label.LOGICAL,
        "Lines punctuated like prose",
        _each_line(lambda reading: _PROSE.search(reading.line.text) is not None),
        0.15,
    ),
    Measure(Label.LOGICAL, "Words of analysis", _each_word("reasoning"), 0.01),
    Measure(Label.NEUTRAL, "Words that hedge", _each_word("hedging"), 0.01),
    Measure(
        Label.GENERIC,
        "Lines that speak in general and name nobody",
        _each_line(lambda reading: reading.has("generic") and not reading.named),
        0.1,
    ),
    Measure(Label.POLITE, "Lines with a courtesy", _each_line(lambda reading: reading.has("polite")), 0.08),
    Measure(
        Label.NO_EMOTION,
        "Lines with no sign of feeling",
        _each_line(lambda reading: not (reading.has("feeling") or _OUTBURST.search(reading.line.text))),
        0.15,
    ),
    Measure(Label.NO_ACCUSATION, "Lines that accuse nobody", _each_line(lambda each: not each.accused), 0.1),
    Measure(Label.NO_DEFENSE, "Accusations left unanswered", _unanswered, 0.2),
    Measure(Label.FOLLOWS, "Votes that joined the lead against a seat it never named", _follows, 0.2),
    Measure(Label.ODD_VOTE, "Votes that ignored its own accusation", _odd_votes, 0.2),
)
