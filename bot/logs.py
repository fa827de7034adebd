"""The log, with secrets blanked."""

import logging
import re
from collections.abc import Iterable

_DISCORD_TOKEN = r"((?:webhooks|interactions)/\d+/)[\w.-]+"
_CHATTY = (
    "boto3",
    "botocore",
    "urllib3",
    "filelock",
    "openai",
    "httpx2",
    "httpcore2",
    "aiosqlite",
    "discord.http",
    "discord.gateway",
    "discord.webhook",
)
"""Below a warning, these log every request, some with its whole body."""


class BlankingFormatter(logging.Formatter):
    """Works on the finished line, so tracebacks are covered too."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        # Longest first, in case one secret holds another.
        known = sorted(filter(None, secrets), key=len, reverse=True)
        self._secret = re.compile("|".join([_DISCORD_TOKEN, *map(re.escape, known)]))

    def format(self, record: logging.LogRecord) -> str:
        return self._secret.sub(r"\1[hidden]", super().format(record))


def set_up_logging(level: str, secrets: Iterable[str]) -> None:
    """Log to standard error, in place of any earlier set-up."""
    handler = logging.StreamHandler()
    handler.setFormatter(BlankingFormatter(secrets))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in _CHATTY:
        logging.getLogger(name).setLevel(max(logging.WARNING, logging.getLogger().level))
