import subprocess
import sys

PROGRAM = """
import logging
from bot.logs import set_up_logging

set_up_logging("DEBUG", ["SECRET", "SECRET+LONGER", ""])
logging.getLogger("openai").debug("A whole request")
logging.debug("Posting to %s", "/api/v10/webhooks/123/TOKEN-a_b/messages/4 with SECRET+LONGER")
try:
    raise ValueError("/interactions/5/TOKEN/callback refused SECRET")
except ValueError:
    logging.exception("It failed")
"""


def test_secrets_and_discord_tokens_are_blanked_in_messages_and_tracebacks():
    log = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True).stderr
    assert "/webhooks/123/[hidden]/messages/4 with [hidden]\n" in log
    assert "ValueError: /interactions/5/[hidden]/callback refused [hidden]" in log
    assert not any(word in log for word in ("SECRET", "TOKEN", "whole request"))
