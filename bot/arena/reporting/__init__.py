"""Reports for papers: a leaderboard page, and the data behind it."""

from bot.arena.reporting.folder import check_folder
from bot.arena.reporting.writing import Manifest, write_report

__all__ = ["Manifest", "check_folder", "write_report"]
