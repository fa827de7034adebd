"""/join, /leave and /stop."""

from typing import TYPE_CHECKING

from discord import app_commands
from discord.ext import commands

from bot.chat import permissions
from bot.chat.answers import Interaction, acknowledge, manages_server, server_of, tell
from bot.chat.text import lines, thread_link
from games.core import Refusal
from storage.lobbies import Lobby
from storage.threads import Thread

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

STOPPED = "It was stopped by its host or a moderator."


class Seating(commands.Cog):
    @app_commands.command(description="Join the open lobby.")
    async def join(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        bot, here = interaction.client, interaction.channel_id
        if bot.venue.match_in(here):
            raise Refusal("This game has already started. You can watch it, or open another with /play.")
        seen = permissions.seen_channels(interaction)
        lobbies = bot.venue.lobbies_in(server_of(interaction))
        joinable = [each for each in lobbies if not each.plan.watch and each.channel in seen]
        nearest = (
            [each for each in joinable if each.thread == here]
            or [each for each in joinable if each.channel == here]
            or joinable
        )
        if not nearest:
            raise Refusal("No lobby is open. Start one with /play.")
        if len(nearest) == 1:
            await bot.venue.doorman(nearest[0].id).join(interaction)
        else:
            links = (
                f"- {bot.arena.game(each.plan.game).title}: {thread_link(each)}" for each in nearest[:15]
            )
            await tell(
                interaction, lines(["Several lobbies are open. Use /join in the one you want:", *links])
            )

    @app_commands.command(
        description="Leave your lobby, or give up your seat in a game, which counts as a loss."
    )
    async def leave(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        venue = interaction.client.venue
        if lobby := venue.lobbies.lobby_of(server_of(interaction), str(interaction.user.id)):
            await venue.doorman(lobby.id).leave(interaction)
            return
        table, seat = venue.seat(interaction)
        cost = "" if table.live.is_out(seat) else " A house player takes your seat, and it counts as a loss."
        await table.live.leave(seat)
        table.panels.refresh()
        await tell(interaction, f"You have left the game.{cost}")

    @app_commands.command(description="End a lobby or game that you host. If you are playing, it is a loss.")
    async def stop(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        venue, member = interaction.client.venue, str(interaction.user.id)
        target = _to_stop(interaction)
        if target.host != member and not manages_server(interaction):
            raise Refusal("Only the host, or someone with Manage Server, can stop this game.")
        if isinstance(target, Lobby):
            await venue.doorman(target.id).close(STOPPED)
        else:
            live = venue.tables[target.match].live
            live.stop(STOPPED, live.seat_of(member))
        await tell(interaction, f"Stopped {thread_link(target)}")


def _to_stop(interaction: Interaction) -> Lobby | Thread:
    """This thread's game, or else the only one that the member hosts, or else this channel's only one."""
    server, here = server_of(interaction), interaction.channel_id
    tables = interaction.client.venue.tables.values()
    games: list[Lobby | Thread] = [
        *interaction.client.venue.lobbies_in(server),
        *(t.thread for t in tables if t.thread.server == server),
    ]
    nearest = (
        [each for each in games if each.thread == here]
        or [each for each in games if each.host == str(interaction.user.id)]
        or [each for each in games if each.channel == here]
    )
    if len(nearest) != 1:
        why = "Several games are on." if nearest else "There is no game here to stop."
        raise Refusal(f"{why} Use /stop in the thread of the one you mean.")
    return nearest[0]


async def setup(bot: "Bluffhouse") -> None:
    await bot.add_cog(Seating())
