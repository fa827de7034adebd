"""What the bot must be allowed to do in a game channel."""

import discord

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
