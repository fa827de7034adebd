"""Spyfall: everyone knows the location but the spy."""

from games.spyfall.game import Spyfall

__all__ = ["Spyfall"]
