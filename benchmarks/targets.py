"""How a benchmark fails."""

from collections.abc import Mapping


def hold(targets: Mapping[str, object]) -> None:
    """Exit non-zero, naming each target that was not met."""
    if missed := [name for name, met in targets.items() if not met]:
        raise SystemExit(f"Missed: {'; '.join(missed)}.")
