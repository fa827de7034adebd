"""How much each seat has said, and how much more it may."""

import re
from collections import Counter, deque

MOST_LINES = 30
MOST_CHARACTERS = 2400
"""Both are for one seat in one phase, where a talkative person writes 11 lines of 8 words."""
MINUTE = 60


def mentions(line: str, seat: str) -> bool:
    return re.search(rf"\b{re.escape(seat)}s?\b", line, re.IGNORECASE) is not None


class Chat:
    def __init__(self, posts_a_minute: int | None) -> None:
        self._limit = posts_a_minute
        self._recent: deque[tuple[float, str]] = deque()
        self._characters: Counter[str] = Counter()
        self.lines: Counter[str] = Counter()

    def open_phase(self) -> None:
        self.lines.clear()
        self._characters.clear()

    def add(self, seat: str, line: str, at: float) -> None:
        self.lines[seat] += 1
        self._characters[seat] += len(line)
        self._recent.append((at, seat))
        while self._recent[0][0] + MINUTE <= at:
            self._recent.popleft()

    def has_room(self, seat: str, line: str) -> bool:
        return self.lines[seat] < MOST_LINES and self._characters[seat] + len(line) <= MOST_CHARACTERS

    def free_at(self, seat: str, seats: int) -> float:
        """When the seat may next post: once it is under its share, or the table is under half the limit."""
        if self._limit is None:
            return 0
        # Shares start at half, so that one fast typist leaves room for all the others.
        table = _under_at([at for at, _ in self._recent], self._limit // 2)
        own = _under_at([at for at, speaker in self._recent if speaker == seat], self._limit // seats)
        return min(table, own)


def _under_at(posts: list[float], most: int) -> float:
    """When fewer than `most` of these posts will be less than a minute old."""
    most = max(most, 1)
    return posts[-most] + MINUTE if len(posts) >= most else 0
