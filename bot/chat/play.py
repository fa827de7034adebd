"""/play, with a subcommand for each game, and the Rematch button."""

import re
from collections.abc import Mapping
from contextlib import suppress
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands
from discord.utils import utcnow

from bot.arena import lineup
from bot.arena.starting import Person
from bot.chat import permissions, pings
from bot.chat.answers import Interaction, acknowledge, manages_server, server_of, tell
from bot.chat.controls import Control, suggestions
from bot.chat.lobby import Doorman, notice
from bot.chat.members import person
from bot.chat.text import cut, thread_link
from bot.chat.wire import TROUBLE, persist
from bot.providers.meter import CapReached
from games.core import Game, Refusal
from storage import servers, threads
from storage.lobbies import Lobby, Plan
from storage.servers import ServerSettings

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

MOST_MODELS = 12
FREE = "house-medium,house-hard"
_HAS_A_THREAD = 160004
_TYPES = {"integer": int, "number": float, "boolean": bool, "string": str}


class RematchButton(Control, template=r"rematch:(?P<match>[^:]+)"):
    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        await acknowledge(interaction)
        bot, match_id = interaction.client, found["match"]
        thread = await bot.arena.db.read(lambda tx: threads.find(tx, match_id))
        if thread is None:
            raise Refusal("That game has been deleted. Start another with /play.")
        async with bot.venue.rematching(match_id):
            doorman = next((d for d in bot.venue.doormen.values() if d.lobby.rematch_of == match_id), None)
            if doorman:
                await (doorman.spectate if thread.plan.watch else doorman.join)(interaction)
            else:
                await open_lobby(interaction, thread.plan, match_id)


def rematch_button(match_id: str) -> RematchButton:
    return RematchButton.button(f"rematch:{match_id}", "Rematch", discord.ButtonStyle.primary)


async def open_lobby(interaction: Interaction, plan: Plan, rematch_of: str | None = None) -> None:
    bot, server = interaction.client, server_of(interaction)
    rules = await bot.arena.db.read(lambda tx: servers.load(tx, server))
    _require_starter(interaction, rules)
    channels = _channels(interaction, rules)
    try:
        doorman = await post_lobby(bot, plan, channels, person(interaction), rules, rematch_of)
    except CapReached as cap:
        if bot.arena.game(plan.game).blind:
            raise
        raise Refusal(f"{cap} Scripted players are free: use /play {plan.game} models:{FREE}.") from cap
    if plan.watch:
        await tell(interaction, f"Take a seat in the audience: {thread_link(doorman.lobby)}")
        return
    channel = channels[doorman.lobby.channel]
    if role := channel.guild.get_role(int(rules.ping_role or 0)):
        bot.spawn(pings.call_role(bot, doorman.lobby, channel, role))
    await doorman.welcome(interaction)


async def post_lobby(
    bot: "Bluffhouse",
    plan: Plan,
    channels: Mapping[int, discord.TextChannel],
    host: Person | None,
    rules: ServerSettings,
    rematch_of: str | None = None,
) -> Doorman:
    """Open a lobby, with its message and thread, in one of a server's channels."""
    lobbies, server = bot.venue.lobbies, str(next(iter(channels.values())).guild.id)
    lobby = await lobbies.create(plan, server, list(channels), host, rules, utcnow())
    lobby.rematch_of = rematch_of
    try:
        bot.venue.outbox(lobby.channel).count_post()
        await _post(bot.arena.game(plan.game), lobby, channels[lobby.channel])
        await lobbies.save(lobby)
    except Exception:
        await lobbies.close(lobby)
        raise
    return bot.venue.keep(lobby, drawn=True)


async def _post(game: Game, lobby: Lobby, channel: discord.TextChannel) -> None:
    # The bot's own message: a public answer to the command would name the host.
    message: discord.Message | None = None
    try:
        message = await persist(lambda: channel.send(**notice(game, lobby).fields(), nonce=lobby.id))
        await _open_thread(message, cut(f"{game.title} · {utcnow():%d %b %H:%M} UTC", 100))
        lobby.thread = message.id
    except TROUBLE as trouble:
        if message:
            with suppress(*TROUBLE):
                await message.delete()
        why = trouble.text if isinstance(trouble, discord.HTTPException) else "it did not answer"
        raise Refusal(
            f"Discord wouldn't open the game's thread ({why[:200]}). Please try again."
        ) from trouble


async def _open_thread(message: discord.Message, name: str) -> None:
    try:
        await persist(lambda: message.create_thread(name=name, auto_archive_duration=60))
    except discord.HTTPException as error:
        if error.code != _HAS_A_THREAD:  # A try that seemed to fail had opened it.
            raise


def _require_starter(interaction: Interaction, rules: ServerSettings) -> None:
    member, guild = interaction.user, interaction.guild
    if rules.starter_role in (None, server_of(interaction)) or manages_server(interaction):
        return
    role = guild.get_role(int(rules.starter_role or 0)) if guild else None
    if not (role and isinstance(member, discord.Member) and member.get_role(role.id)):
        who = f"the {role.name} role" if role else "Manage Server"
        raise Refusal(f"Only members with {who} can start games here. You can still /join one.")


def _channels(interaction: Interaction, rules: ServerSettings) -> dict[int, discord.TextChannel]:
    """Where this member's game may be played, with the channel that they are in first."""
    guild, member, here = interaction.guild, interaction.user, interaction.channel
    if guild is None or guild.me is None or not isinstance(member, discord.Member):
        raise Refusal("The bot isn't a member of this server. Ask an admin to invite it.")
    here_id = here.parent_id if isinstance(here, discord.Thread) else interaction.channel_id
    wanted = sorted(map(int, rules.channels), key=lambda each: each != here_id) or [here_id or 0]
    channels = [
        channel
        for channel in map(guild.get_channel, wanted)
        if isinstance(channel, discord.TextChannel) and channel.permissions_for(member).view_channel
    ]
    if not channels and rules.channels:
        raise Refusal(
            "You can't see any of this server's game channels. An admin can change them in /settings."
        )
    if not channels:
        raise Refusal("Games need an ordinary text channel, where the bot can open a thread. Try in one.")
    return permissions.usable(channels)


def models_named(typed: str) -> tuple[str, ...]:
    models = lineup.split_ids(typed)
    if len(models) > MOST_MODELS:
        raise Refusal(f"Name at most {MOST_MODELS} models.")
    return models


async def suggest_models(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    """Completes the last name of a list."""
    arena = interaction.client.arena
    playable = await arena.db.read(lambda tx: lineup.playable(arena, tx))
    before, _, last = typed.rpartition(",")
    fitting = (each.id for each in playable if last.strip().casefold() in each.id.casefold())
    return suggestions((", ".join([*lineup.split_ids(before), name]) for name in fitting), "")


def _command(game: Game) -> app_commands.Command[Any, ..., None]:
    fields: dict[str, tuple[Any, str]] = {
        "size": (int, f"How many seats the table has: {game.sizes_in_words()}."),
        "models": (
            app_commands.Range[str, 1, 1000],
            "Who takes the seats that people don't, with commas between.",
        ),
        "watch": (bool, "Seat no people, and watch the models play."),
    }
    own = {}
    for name, schema in game.options.model_json_schema()["properties"].items():
        shown = f"{name}_count" if name in fields else name
        kind = _TYPES[schema.get("anyOf", [schema])[0]["type"]]
        own[shown], fields[shown] = name, (kind, cut(schema["description"], 100))

    async def play(interaction: Interaction, **given: Any) -> None:  # noqa: ANN401
        await acknowledge(interaction)
        models = models_named(given["models"] or "")
        options = {name: given[shown] for shown, name in own.items() if given[shown] is not None}
        plan = Plan(
            game=game.key, models=models, size=given["size"], options=options, watch=bool(given["watch"])
        )
        await open_lobby(interaction, plan)

    # discord.py reads a command's options from its callback's signature.
    play.__signature__ = Signature(  # type: ignore[attr-defined]
        [Parameter("interaction", Parameter.POSITIONAL_OR_KEYWORD)]
        + [
            Parameter(n, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for n, (kind, _) in fields.items()
        ]
    )
    app_commands.describe(**{name: description for name, (_, description) in fields.items()})(play)
    app_commands.autocomplete(models=suggest_models)(play)
    return app_commands.Command(name=game.key, description=cut(game.summary[0], 100), callback=play)


async def setup(bot: "Bluffhouse") -> None:
    group = app_commands.Group(name="play", description="Open a lobby for a game.")
    for game in bot.arena.games.values():
        group.add_command(_command(game))
    bot.tree.add_command(group)
    bot.add_dynamic_items(RematchButton)
