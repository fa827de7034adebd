"""What a tournament sets aside for each match.

If matches held only their estimates and all overran, all would be cut short together, paid for and unrated.
"""

from dataclasses import dataclass

from storage.matches import MatchRecord

_FIRST_OVERRUN = 7
"""How many estimates more a match is allowed, until finished ones show what they really cost."""


@dataclass(slots=True)
class Headroom:
    estimate: float
    """Of one match. All amounts are in dollars."""
    finished: int = 0
    spent: float = 0
    dearest: float = 0

    def learn(self, record: MatchRecord) -> None:
        usd = record.total("usd")
        self.finished, self.spent, self.dearest = self.finished + 1, self.spent + usd, max(self.dearest, usd)

    def offers(self, *, alone: bool) -> list[float]:
        """The amounts to try in turn. A match alone can spoil only itself, so an average will do."""
        ample = max(self.dearest, self.estimate * (1 + _FIRST_OVERRUN / (1 + self.finished)))
        return [ample, self.spent / max(1, self.finished)] if alone else [ample]
