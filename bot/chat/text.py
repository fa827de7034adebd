"""Makes anyone's words safe to post, and makes them fit."""

import re
from collections.abc import Iterable
from datetime import datetime

from discord.utils import format_dt

from games.core import clean_text
from storage.lobbies import Lobby
from storage.threads import Thread

MESSAGE_LIMIT = 2000
_BREAK = "\u200b"
_MARKUP = re.compile(r"[\\*_~`|\[\]<]|^[#>+-]")
_NUMBERED = re.compile(r"^\d+(?=\.)")
# A backslash stops neither a ping nor a link, so these get an invisible break.
_LIVE = re.compile(r"(?<=@)|(?<=<)|(?<=:)(?=//)|(?<=discord)(?=(app)?\.\w)", re.IGNORECASE)


def escape(words: str, limit: int = MESSAGE_LIMIT) -> str:
    """One line that shows as typed, with no markup, link, ping or tag, and fits the limit once escaped."""
    inert = _MARKUP.sub(r"\\\g<0>", _LIVE.sub(_BREAK, clean_text(words)))
    return cut(_NUMBERED.sub(r"\g<0>\\", inert), limit)


def length(text: str) -> int:
    """In UTF-16 units, the strictest way that Discord counts."""
    return len(text.encode("utf-16-le", "replace")) // 2


def cut(text: str, limit: int) -> str:
    """For labels and titles, which show no markup, and for text that is already escaped."""
    if length(text) <= limit:
        return text
    kept = text.encode("utf-16-le", "replace")[: 2 * (limit - 1)].decode("utf-16-le", "ignore")
    return kept.rstrip("\\ ") + "…"


def lines(parts: Iterable[str], limit: int = MESSAGE_LIMIT) -> str:
    """The parts that aren't empty, one a line."""
    return cut("\n".join(filter(None, parts)), limit)


def small(text: str) -> str:
    return f"-# {text}" if text else ""


def countdown(moment: datetime) -> str:
    """Each member's client shows it as "in 40 seconds", and keeps it ticking."""
    return format_dt(moment, "R")


def thread_link(place: Lobby | Thread) -> str:
    return f"https://discord.com/channels/{place.server}/{place.thread}"
