"""The member behind an interaction."""

from bot.arena.starting import Person
from bot.chat.answers import Interaction


def person(interaction: Interaction) -> Person:
    return Person(member=str(interaction.user.id), name=interaction.user.display_name)
