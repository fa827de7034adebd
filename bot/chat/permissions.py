"""What the bot must be allowed to do in a game channel, and what a member may see and change."""

from collections.abc import Sequence

import discord

from bot.chat.answers import Interaction, manages_server, server_of
from games.core import Refusal

_NAMES = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
    "manage_webhooks": "Manage Webhooks",
    "create_public_threads": "Create Public Threads",
    "send_messages_in_threads": "Send Messages in Threads",
}
NEEDED = discord.Permissions(**dict.fromkeys(_NAMES, True))


def missing(granted: discord.Permissions) -> tuple[str, ...]:
    """By the names that Discord's settings give them."""
    if granted.administrator:
        return ()
    return tuple(name for flag, name in _NAMES.items() if not getattr(granted, flag))


def usable(channels: Sequence[discord.TextChannel]) -> dict[int, discord.TextChannel]:
    """Those in which the bot can run a game, or with none, a refusal that says what the first lacks."""
    lacking = {channel: missing(channel.permissions_for(channel.guild.me)) for channel in channels}
    if fit := {channel.id: channel for channel in channels if not lacking[channel]}:
        return fit
    raise Refusal(
        f"I can't run a game in #{channels[0].name} without these permissions: "
        f"{', '.join(lacking[channels[0]])}. Ask an admin to grant them."
    )


def seen_channels(interaction: Interaction) -> set[int]:
    """The text channels that the member may read."""
    guild, member = interaction.guild, interaction.user
    if guild is None or not isinstance(member, discord.Member):
        return set()
    return {channel.id for channel in guild.text_channels if channel.permissions_for(member).view_channel}


def unseen_channels(interaction: Interaction) -> set[int]:
    channels = interaction.guild.text_channels if interaction.guild else ()
    return {channel.id for channel in channels} - seen_channels(interaction)


def managed_server(interaction: Interaction) -> str:
    """Checked on every use: a server can open a command to anyone, and a screen outlives a role."""
    if not manages_server(interaction):
        raise Refusal("Only members with Manage Server can see or change these settings.")
    return server_of(interaction)
