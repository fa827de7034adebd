"""The member behind an interaction."""

from bot.arena.starting import Person
from bot.chat.answers import Interaction
from games.core import clean_text


def person(interaction: Interaction) -> Person:
    """A nickname that shows nothing gives way to the username."""
    user = interaction.user
    return Person(member=str(user.id), name=clean_text(user.display_name) or user.name)
