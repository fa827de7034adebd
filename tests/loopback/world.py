"""What Discord holds, and each thing's JSON."""

import asyncio
import time
from dataclasses import dataclass, field

import discord

from bot.chat.permissions import NEEDED

BOT_ID = 42
TOKEN = "loopback.discord-token"
EPHEMERAL, LOADING = 64, 128
_SINCE = "2024-01-01T00:00:00+00:00"


def user(user_id, name):
    return {"id": str(user_id), "username": name, "discriminator": "0", "avatar": None}


BOT = user(BOT_ID, "Bluffhouse") | {"bot": True}
OWNER = user(41, "Operator")
APPLICATION = {"id": str(BOT_ID), "name": "Bluffhouse", "description": "", "icon": None, "owner": OWNER}
APPLICATION |= {"bot_public": True, "bot_require_code_grant": False, "verify_key": "", "flags": 0}


def membership(who):
    return {"user": who, "roles": [], "joined_at": _SINCE, "flags": 0, "permissions": str(NEEDED.value)}


@dataclass(eq=False)
class Guild:
    id: int
    channels: list = field(default_factory=list)

    def json(self):
        everyone = {"id": str(self.id), "name": "@everyone", "permissions": str(NEEDED.value)}
        return {
            "id": str(self.id),
            "name": "Game Night",
            "owner_id": OWNER["id"],
            "unavailable": False,
            "member_count": 1,
            "roles": [everyone | {"colors": {"primary_color": 0}}],
            "members": [membership(BOT)],
            "channels": [channel.json() for channel in self.channels],
        }


@dataclass(eq=False)
class Channel:
    """A text channel, or with a parent, a thread."""

    id: int
    guild: Guild
    parent: "Channel | None" = None
    messages: list = field(default_factory=list, repr=False)
    """The public ones, oldest first."""
    denied: tuple = ()
    archived: bool = False
    deleted: bool = False

    @property
    def top(self):
        return self.parent or self

    def json(self):
        shared = {"id": str(self.id), "guild_id": str(self.guild.id), "name": "games"}
        if self.parent is None:
            deny = discord.Permissions(**dict.fromkeys(self.denied, True)).value
            overwrite = {"id": str(BOT_ID), "type": 1, "allow": "0", "deny": str(deny)}
            return shared | {"type": 0, "position": 0, "permission_overwrites": [overwrite]}
        state = {"archived": self.archived, "auto_archive_duration": 60, "archive_timestamp": _SINCE}
        counts = {"message_count": len(self.messages), "member_count": 1}
        family = {"parent_id": str(self.parent.id), "owner_id": str(BOT_ID)}
        return shared | counts | family | {"type": 11, "thread_metadata": state}


@dataclass(eq=False)
class Message:
    id: int
    channel: Channel = field(repr=False)
    at: float
    persona: str | None = None
    flags: int = 0
    content: str = ""
    as_posted: str = ""
    """Its content before any edit."""
    embeds: list = field(default_factory=list)
    components: list = field(default_factory=list)

    def write(self, body):
        self.flags &= ~LOADING
        for part, empty in (("content", ""), ("embeds", []), ("components", [])):
            if part in body:
                setattr(self, part, body[part] or empty)
        return self

    @property
    def text(self):
        parts = [self.content]
        for embed in self.embeds:
            parts += [embed.get("title"), embed.get("description")]
            parts += [f"{each['name']}\n{each['value']}" for each in embed.get("fields", ())]
            parts.append(embed.get("footer", {}).get("text"))
        return "\n".join(filter(None, parts))

    def controls(self, prefix=""):
        """Its buttons and selects whose custom id starts so."""
        inside = (each for row in self.components for each in row.get("components", ()))
        return [each for each in inside if "custom_id" in each and each["custom_id"].startswith(prefix)]

    def control(self, label):
        return next((each for each in self.controls() if each.get("label") == label), None)

    def json(self):
        return {
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "author": BOT,
            "type": 0,
            "flags": self.flags,
            "content": self.content,
            "embeds": self.embeds,
            "components": self.components,
            "attachments": [],
            "timestamp": _SINCE,
            "edited_timestamp": None,
        }


@dataclass(eq=False)
class Webhook:
    id: int
    channel: Channel

    def json(self):
        place = {"channel_id": str(self.channel.id), "guild_id": str(self.channel.guild.id)}
        return place | {"id": str(self.id), "type": 1, "name": "Bluffhouse", "token": "hook", "user": BOT}


@dataclass(frozen=True, slots=True)
class Shown:
    seconds: float
    """Real ones, since the interaction was sent."""
    has_file: bool
    fields: int
    """A hash of its embeds' fields."""


@dataclass(eq=False)
class Interaction:
    id: int
    channel: Channel = field(repr=False)
    data: dict
    at: float
    sent: float
    """By the real clock, where `at` is by Discord's."""
    original: Message | None = None
    """What its token edits: the message clicked, or the answer."""
    answer: int | None = None
    """The type of its first answer."""
    form: dict | None = None
    choices: list | None = None
    replies: list = field(default_factory=list)
    edits: int = 0
    waited: float | None = None
    """Real seconds to its first answer."""
    shown: list = field(default_factory=list)
    """Each time that it showed the member something."""
    answered: asyncio.Event = field(default_factory=asyncio.Event, repr=False)
    replied: asyncio.Event = field(default_factory=asyncio.Event, repr=False)

    def show(self, body):
        fields = hash(repr([embed.get("fields") for embed in body.get("embeds") or ()]))
        self.shown.append(Shown(time.perf_counter() - self.sent, bool(body.get("attachments")), fields))

    async def reply(self, seconds=10):
        """The words of its latest reply, or nothing if none comes within that many real seconds."""
        if self.answer is not None:
            try:
                await asyncio.wait_for(self.replied.wait(), seconds)
            except TimeoutError:
                return ""
        return self.replies[-1].text if self.replies else ""
