"""A tournament's one public message, which follows it across restarts and ends with the board."""

import asyncio
import logging
from datetime import timedelta
from typing import TYPE_CHECKING

import discord
from discord.utils import utcnow

from bot.arena import cards, tournaments
from bot.arena.arena import Arena
from bot.arena.boards import Method
from bot.arena.tournaments import Progress
from bot.chat.browsing import Screen
from bot.chat.text import escape, lines
from bot.chat.wire import TROUBLE
from bot.pictures.leaderboard import MOST_ROWS
from bot.providers.spending import dollars
from storage import progress
from storage.progress import ProgressMessage
from storage.tournaments import State

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

log = logging.getLogger(__name__)

EDIT_SECONDS, OLD_EDIT_SECONDS = 15, 120
OLD = timedelta(hours=1)
"""Discord has a tighter limit on editing messages older than this."""
_BAR = 16


async def post(bot: "Bluffhouse", channel: int, tournament_id: str) -> str:
    """Post the message and keep it current. Gives its link."""
    now = await tournaments.progress(bot.arena, tournament_id)
    embed, _, _ = _status(bot.arena, now).compose()
    message = await bot.get_partial_messageable(channel).send(embed=embed)
    place = ProgressMessage(tournament_id, channel, message.id)
    await bot.arena.db.write(lambda tx: progress.add(tx, place))
    bot.spawn(_follow(bot, place))
    return f"{channel}/{message.id}"


async def resume(bot: "Bluffhouse") -> None:
    for place in await bot.arena.db.read(progress.every):
        bot.spawn(_follow(bot, place))


async def _follow(bot: "Bluffhouse", place: ProgressMessage) -> None:
    arena, shown = bot.arena, None
    message = bot.get_partial_messageable(place.channel).get_partial_message(place.message)
    while shown is None or not shown.tournament.status.over:
        await asyncio.sleep(EDIT_SECONDS if utcnow() - message.created_at < OLD else OLD_EDIT_SECONDS)
        now = await tournaments.progress(arena, place.tournament)
        if shown and _status(arena, now) == _status(arena, shown):
            continue
        screen = await _ending(arena, now) if now.tournament.status.over else _status(arena, now)
        embed, files, _ = screen.compose()
        try:
            await message.edit(embed=embed, attachments=files)
            shown = now
        except (discord.NotFound, discord.Forbidden):
            log.warning("The progress message of tournament %s is out of reach.", place.tournament)
            break
        except TROUBLE as trouble:
            log.warning("The progress of tournament %s was not shown: %s", place.tournament, trouble)
    await arena.db.write(lambda tx: progress.drop(tx, place))


def _status(arena: Arena, now: Progress) -> Screen:
    """Everyone sees it, so it leaves out the cause of a pause, which may name a provider's address."""
    tournament, plan = now.tournament, now.tournament.plan
    filled = _BAR * (now.completed + now.failed) // plan.games
    paused = tournament.status == State.PAUSED
    note = "The operator can see why in /tournament list." if paused else tournament.reason or ""
    summary = now.summary()
    text = lines([f"`{'█' * filled}{'░' * (_BAR - filled)}`", summary[0].upper() + summary[1:], escape(note)])
    budget = "" if plan.budget is None else f" · budget {dollars(plan.budget)}"
    about = f"{len(plan.models)} competitors · {plan.seating} seating · season {plan.season}{budget}"
    return Screen(f"{arena.game(plan.game).title} tournament", text, footer=f"{about} · {tournament.id}")


async def _ending(arena: Arena, now: Progress) -> Screen:
    status, board = _status(arena, now), await tournaments.board(arena, now.tournament.plan)
    if not (top := board.standings[:MOST_ROWS]):
        return status
    method = "Whole-season fit" if board.method == Method.FIT else "Ladder"
    about = f"{method} · season {board.season}"
    rows = [
        f"**{each.rank}. {escape(each.name, 80)}** · {each.rating}{'?' * each.provisional} "
        f"({each.low} to {each.high})"
        for each in top
    ]
    picture = await asyncio.to_thread(cards.board, arena.game(board.game).title, about, top)
    text = "\n".join([status.text, "", escape(about), *rows])
    return Screen(status.title, text, picture=picture, footer=status.footer)
