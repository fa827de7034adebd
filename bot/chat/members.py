"""The member behind an interaction."""

import discord

from bot.arena.starting import Person
from bot.chat.answers import Interaction


def person(interaction: Interaction) -> Person:
    return Person(member=str(interaction.user.id), name=interaction.user.display_name)


def may_see(interaction: Interaction, channel_id: int) -> bool:
    member, channel = interaction.user, interaction.guild and interaction.guild.get_channel(channel_id)
    return bool(
        channel and isinstance(member, discord.Member) and channel.permissions_for(member).view_channel
    )
