"""Discord's rate limits. Answers to interactions have none."""

from collections import Counter
from math import ceil

LIMITS = {
    "bot": (50, 1),
    "address": (50, 1),
    "webhook": (5, 2),
    "post": (5, 5),
    "edit": (5, 5),
    "channel": (30, 60),
}
"""Requests, and the seconds that they may take. `bot` is every request with the token, and `address` every
webhook post. `channel` is every post in a channel and its threads together."""
GLOBAL = ("bot", "address")
IN_HEADERS = ("webhook", "post", "edit")
_ROOMY = {"X-RateLimit-Limit": "50", "X-RateLimit-Remaining": "49", "X-RateLimit-Reset-After": "1"}


class TooMany(Exception):
    def __init__(self, seconds, everywhere=False):
        self.body = {"message": "You are being rate limited.", "retry_after": seconds, "global": everywhere}
        self.headers = {"Retry-After": str(ceil(seconds))} | (
            {"X-RateLimit-Global": "true"} if everywhere else {}
        )


class Limits:
    def __init__(self, clock):
        self._clock = clock
        self._windows = {}
        self.refused = Counter()

    def spend(self, **buckets):
        """Count a request against each limit, for the id given. Gives its headers, or raises `TooMany`."""
        now, windows, headers = self._clock.now(), {}, _ROOMY
        for name, key in buckets.items():
            most, seconds = LIMITS[name]
            left, ends = self._windows.get((name, key), (0, 0))
            if ends <= now:
                left, ends = most, now + seconds
            if not left:
                self.refused[name] += 1
                raise TooMany(round(ends - now + 0.001, 3), name in GLOBAL)
            windows[name, key] = left - 1, ends
            if name in IN_HEADERS:
                headers = {
                    "X-RateLimit-Bucket": name,
                    "X-RateLimit-Limit": str(most),
                    "X-RateLimit-Remaining": str(left - 1),
                    "X-RateLimit-Reset-After": f"{ends - now + 0.001:.3f}",
                }
        self._windows |= windows
        return headers
