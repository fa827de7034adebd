"""What the competition offers beside the model."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from .data import Location, redaction_dict

_Class = TypeVar("_Class", bound=type)


def redact(text: str, location: Location | None, redacted_text: str = "<REDACTED>") -> str:
    """Replace the location's give-away words, whatever their case. The spy has none to hide."""
    words = sorted(redaction_dict[location], key=len, reverse=True) if location else []
    if not words:
        return text
    return re.sub("|".join(map(re.escape, words)), lambda _: redacted_text, text, flags=re.IGNORECASE)


def count_votes(votes: Iterable[int | None], n_players: int) -> int | None:
    """Whom these accusations would indict."""
    tally = Counter(vote for vote in votes if vote is not None)
    leaders = [player for player, count in tally.items() if count == max(tally.values())]
    return leaders[0] if len(leaders) == 1 and 2 * tally.total() > n_players else None


def relative_path_decorator(cls: _Class) -> _Class:
    """The submission's folder is always the working directory, which is all that this asks for."""
    return cls
