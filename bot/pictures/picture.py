"""A finished picture, ready to attach to a post."""

from dataclasses import dataclass, field

ALT_LIMIT = 1024


@dataclass(frozen=True, slots=True)
class Picture:
    name: str
    """A file name with its extension. It holds nothing that a member typed."""
    data: bytes = field(repr=False)
    alt: str
    """Plain text, cut to Discord's limit."""

    def __post_init__(self) -> None:
        if len(self.alt) > ALT_LIMIT:
            object.__setattr__(self, "alt", self.alt[: ALT_LIMIT - 1] + "…")
