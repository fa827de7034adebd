"""The post that closes a game: who was who, who won, and what it cost."""

import asyncio
from typing import Any

import discord

from bot.arena import cards, detectives, records
from bot.arena.arena import Arena
from bot.arena.detectives import Crowd
from bot.arena.records import Result
from bot.chat import posts
from bot.chat.controls import COLOUR
from bot.chat.outbox import Letter
from bot.chat.personas import Faces
from bot.chat.play import rematch_button
from bot.chat.replay import replay_button
from bot.chat.spectators import spectate_button
from bot.chat.text import cut, escape, lines
from bot.chat.votes import votes_button
from games.core import Game
from games.core.wording import counted
from storage import history
from storage.matches import MatchRecord, SeatRecord

MOST_DETECTIVES = 5


def buttons(match_id: str) -> tuple[discord.ui.Item[Any], ...]:
    return replay_button(match_id), rematch_button(match_id)


def headline(game: Game, record: MatchRecord) -> discord.Embed:
    if record.summary:
        return discord.Embed(
            title=f"{game.title}: game over", description=escape(record.summary, 500), colour=COLOUR
        )
    return discord.Embed(title=f"{game.title}: closed early", description=escape(record.reason or "", 500))


async def letter(arena: Arena, result: Result, faces: Faces) -> Letter:
    record, game = result.record, arena.game(result.record.game)
    embed = headline(game, record)
    roll = []
    for role in sorted((role.name for role in game.roles), key=lambda role: role != record.winner):
        roll.append(f"\n**{_title(role)} side**" + " wins 🏆" * (role == record.winner))
        roll += [_line(seat, result, faces) for seat in record.seats if seat.role == role]
    embed.description = lines([embed.description or "", *roll], 4000)
    why = cut(record.reason or "", 500) if record.summary else ""  # Otherwise it is the headline.
    unrated = "" if record.rated else f"Unrated. {why}".strip()
    embed.set_footer(text=lines([unrated, f"{records.cost(record)} · Game {record.id}"]))
    controls, picture = list(buttons(record.id)), None
    events = await arena.db.scan(lambda tx: history.events(tx, record.number))
    if cards.held_ballots(events):
        controls.append(votes_button(record.id))
    if crowd := await detectives.crowd(arena, record):
        embed.add_field(name="The crowd", value=_crowd(crowd))
        controls.append(spectate_button(record.id, "My score"))
    if record.winner:
        picture = await asyncio.to_thread(cards.end_card, game, result)
        embed.set_image(url=f"attachment://{picture.name}")
    return Letter(controls=tuple(controls), embed=embed, picture=picture)


def _crowd(crowd: Crowd) -> str:
    named = " · ".join(f"{'✅' if right else '❌'} {seat} ({count})" for seat, count, right in crowd.named)
    best = [f"{escape(name, 70)} **{points:+}**" for name, points in crowd.scores if points > 0]
    return lines(
        [
            f"{crowd.right} of {counted(len(crowd.scores), 'spectator')} called it right.",
            named and f"Named: {named}",
            f"Best detectives: {' · '.join(best[:MOST_DETECTIVES])}" if best else "",
        ],
        1024,
    )


def _line(seat: SeatRecord, result: Result, faces: Faces) -> str:
    parts = [faces.badge(seat.name), posts.holder(seat, result.holders[seat.name])]
    if "points" in seat.tallies:
        parts.append(f"{seat.tallies['points']:g} pt" + "s" * (seat.tallies["points"] != 1))
    if change := records.rating_change(seat):
        parts.append(f"{change[0]} ({change[1]:+})")
    return " · ".join(parts + ["left"] * seat.forfeit)


def _title(role: str) -> str:
    return role.upper() if len(role) <= 2 else role.capitalize()  # Two letters are an abbreviation.
