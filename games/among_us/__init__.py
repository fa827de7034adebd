"""Among Us: a crew does its tasks on a ship while impostors pick them off."""

from games.among_us.game import AmongUs

__all__ = ["AmongUs"]
