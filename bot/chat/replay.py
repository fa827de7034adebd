"""Replays of finished games."""

import re
from typing import TYPE_CHECKING

from bot.chat.answers import Interaction, tell
from bot.chat.controls import Control
from bot.chat.text import escape

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse


class ReplayButton(Control, template=r"replay:(?P<match>[^:]+)"):
    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        await tell(
            interaction, f"The operator can show this game with: bluffhouse replay {escape(found['match'])}"
        )


def replay_button(match_id: str) -> ReplayButton:
    return ReplayButton.button(f"replay:{match_id}", "Replay")


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(ReplayButton)
