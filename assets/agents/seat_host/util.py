"""Hiding the location in a text."""

import re

from .data import Location, redaction_dict


def redact(text: str, location: Location | None, redacted_text: str = "<REDACTED>") -> str:
    """Replace the location's give-away words, whatever their case. The spy has none to hide."""
    words = sorted(redaction_dict[location], key=len, reverse=True) if location else []
    if not words:
        return text
    return re.sub("|".join(map(re.escape, words)), lambda _: redacted_text, text, flags=re.IGNORECASE)
