"""What a front end sees of a running match, and what the match needs of the front end."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from games.core import Decision, Phase


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The match as far as it is committed, which is as far as it may be shown."""

    events: int
    phase: Phase
    decisions: Mapping[str, Decision]
    deadline: float | None
    """In match time. None once the match is over."""


class Stage(Protocol):
    def refresh(self) -> None:
        """More of the match may be shown now. Must not block."""

    async def caught_up(self) -> None:
        """Return once all that is public has been shown. The match's clock stands still until then."""
