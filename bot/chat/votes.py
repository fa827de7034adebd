"""The button on an ending that shows who voted for whom."""

import asyncio
import re

from bot.arena import cards, records
from bot.chat import browsing
from bot.chat.answers import Interaction, server_of
from bot.chat.browsing import Screen
from bot.chat.controls import Control
from storage.matches import Viewer


class VotesButton(Control, template=r"votes:(?P<match>[^:]+)"):
    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        await browsing.hold(interaction)
        arena = interaction.client.arena
        result, events = await records.replay(arena, Viewer(server_of(interaction)), found["match"])
        game = arena.game(result.record.game)
        picture = await asyncio.to_thread(cards.votes, game, result.record, events)
        await browsing.show(
            interaction, Screen(game.title, "", picture=picture, footer=f"Game {result.record.id}")
        )


def votes_button(match_id: str) -> VotesButton:
    return VotesButton.button(f"votes:{match_id}", "Who voted for whom")
