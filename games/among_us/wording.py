"""The words that imported Among Us logs are retold with."""

from games.core.wording import counted, listed

__all__ = ["counted", "listed"]
