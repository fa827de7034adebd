"""What happened in a match, and who may know it."""

from collections.abc import Iterable
from typing import ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, SerializeAsAny

from games.core.steps import Cause


class Fact(BaseModel):
    """The typed content of an event. It never holds a player's own words: those are the event's speech."""

    # A stored event loads as this base class, so it opens whatever has become of the rules since.
    model_config = ConfigDict(frozen=True, extra="allow")
    kind: ClassVar[str]

    def narrate(self) -> str:
        """The fact in plain words, or nothing for a fact that only programs read."""
        return ""


F = TypeVar("F", bound=Fact)


class Event(BaseModel, frozen=True):
    kind: str
    at: float
    chapter: str
    """The part of the match that a replay shows as one page, such as "Round 3"."""
    audience: tuple[str, ...] | None
    """The seats that see it. None is everyone, and no seats is nobody until the match ends."""
    text: str
    """The game's narration. With speech, it is the short lead-in, such as "Red asks Blue"."""
    speaker: str | None = None
    speech: str = ""
    """The speaker's own words: untrusted text."""
    unmasks: str | None = None
    """A seat whose holder everyone may now know."""
    fact: SerializeAsAny[Fact]

    def read(self, kind: type[F]) -> F | None:
        """The fact as that type, if this event is of its kind. Works on live and stored events alike."""
        if self.kind != kind.kind:
            return None
        return self.fact if isinstance(self.fact, kind) else kind.model_validate(self.fact.model_dump())


def visible(events: Iterable[Event], seat: str | None) -> list[Event]:
    """What a seat may see of a running match; for None, what a bystander may. The only filter of secrets."""
    return [event for event in events if event.audience is None or seat in event.audience]


class Thought(Fact):
    """A player's private note on its next move. The note is the event's speech."""

    kind = "thought"


class Defaulted(Fact):
    kind = "defaulted"
    seat: str
    cause: Cause

    def narrate(self) -> str:
        why = {
            Cause.TIMEOUT: "ran out of time",
            Cause.INVALID: "gave no valid move",
            Cause.OUTAGE: "could not reach its provider",
            Cause.AWAY: "was away",
        }
        return f"{self.seat} {why[self.cause]}."


class Ballots(Fact):
    """A counted vote against suspects: each voter's target, or None for no one. Games word it themselves."""

    kind = "ballots"
    votes: dict[str, str | None]


class Ended(Fact):
    kind = "ended"
    ending: str
    summary: str

    def narrate(self) -> str:
        return self.summary
