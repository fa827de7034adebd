"""Importing AmongLLMs experiments and SDG Arena log objects as ordinary matches."""

from bot.arena.importing.intake import PREFIX, SEASON, ImportReport, ImportRequest, import_logs

__all__ = ["PREFIX", "SEASON", "ImportReport", "ImportRequest", "import_logs"]
