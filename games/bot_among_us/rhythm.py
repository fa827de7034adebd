"""Human time for a seat that no person holds: when it gets turns, and when its moves show.

A phase's turns are all drawn as it opens. Being addressed, or a lull, brings the next one forward and never
adds one, so no amount of chat can take a model's calls past the plan.
"""

from collections import deque
from math import inf
from random import Random
from statistics import median

CHAT_TURNS = range(5, 9)
VOTE_ASKS = 3
LEAST_ROOM = 8
"""Seconds that a turn leaves before the deadline, for even the quickest model."""
ANSWER_AHEAD = 10
"""How many seconds further than a lull an answer may run ahead of the plan."""
BARRAGE = 4
"""Addressed this often since its last turn, a seat keeps to its plan and answers everything at once."""


class Rhythm:
    """It hears only public events and its own seat's replies, so its timing can give no other seat away."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._keys_a_second = Random(seed).uniform(4, 7)
        self._latencies: deque[float] = deque(maxlen=5)

    def plan(self, phase: str, now: float, seconds: float) -> None:
        rng = self._rng = Random(f"{self._seed}:{phase}")
        first = min(4 + rng.lognormvariate(2.4, 0.7), seconds / 3)
        later = rng.choice(CHAT_TURNS) - 1
        stride = (seconds - 2 * LEAST_ROOM - first) / later
        self._turns = deque([now + first, *(now + first + stride * (i + rng.random()) for i in range(later))])
        self._vote_at = now + seconds * rng.uniform(0.25, 0.65)
        self._vote_asks = 0
        self._patience = rng.uniform(8, 20)
        self._rested_at = now + rng.uniform(3.5, 6)
        self._used_to = self._heard_at = self._woken_at = now
        self._answer_at, self._addressed = inf, 0

    def hear(self, now: float) -> None:
        self._heard_at = now

    def address(self, now: float) -> None:
        self._addressed += 1
        if self._addressed == 1:
            self._answer_at = now + self.reaction()
        elif self._addressed == BARRAGE:
            self._answer_at = inf

    def reaction(self) -> float:
        return self._rng.uniform(0.5, 3)

    def hurry_vote(self, now: float) -> None:
        """Others are voting, and always being the last would be a tell."""
        self._vote_at = min(self._vote_at, now + self._rng.uniform(2, 30))

    def chat_turn_at(self, now: float, deadline: float) -> float:
        """When the next free turn is due, or infinity if there is none that a usual reply would fit in."""
        if not self._turns:
            return inf
        answer = max(self._answer_at, self._used_to - ANSWER_AHEAD)
        lull = max(self._heard_at + self._patience, self._used_to)
        at = max(min(self._turns[0], answer, lull), self._rested_at, now)
        return at if at + self._room() <= deadline else inf

    def vote_turn_at(self, now: float, deadline: float) -> float:
        if self._vote_asks == VOTE_ASKS or now + 1 > deadline:
            return inf
        # Room for a reply that is already under way, and for every ask to be a slow one.
        return max(min(self._vote_at, deadline - (VOTE_ASKS + 2) * self._room()), now)

    def take_chat_turn(self, now: float) -> None:
        self._used_to = self._turns.popleft()
        self._woken_at, self._answer_at, self._addressed = now, inf, 0

    def take_vote_turn(self, now: float) -> None:
        self._vote_asks += 1
        self._woken_at = now

    def replied(self, now: float) -> None:
        self._latencies.append(now - self._woken_at)
        self.rest(now)

    def rest(self, now: float) -> None:
        self._rested_at = now + self._rng.uniform(2, 5)

    def typed_at(self, line: str) -> float:
        """When a person who began at this seat's waking would send the line."""
        typing = len(line) / self._keys_a_second * self._rng.uniform(0.8, 1.3)
        return self._woken_at + self._rng.uniform(2, 4) + typing

    def clicked_at(self) -> float:
        return self._woken_at + self._rng.uniform(2, 6)

    def _room(self) -> float:
        return max(LEAST_ROOM, 2 * median(self._latencies or [0]))
