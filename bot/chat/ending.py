"""The post that closes a game: who was who, who won, and what it cost."""

import asyncio
from typing import Any

import discord

from bot.arena import records
from bot.arena.records import Result
from bot.chat import posts
from bot.chat.controls import COLOUR
from bot.chat.outbox import Letter
from bot.chat.personas import Faces
from bot.chat.play import rematch_button
from bot.chat.replay import replay_button
from bot.chat.text import cut, escape, lines
from bot.pictures.ending import EndCard, SeatResult, end_card
from games.core import Game
from storage.competitors import Kind
from storage.matches import MatchRecord, SeatRecord


def buttons(match_id: str) -> tuple[discord.ui.Item[Any], ...]:
    return replay_button(match_id), rematch_button(match_id)


def headline(game: Game, record: MatchRecord) -> discord.Embed:
    if record.summary:
        return discord.Embed(
            title=f"{game.title}: game over", description=escape(record.summary, 500), colour=COLOUR
        )
    return discord.Embed(title=f"{game.title}: closed early", description=escape(record.reason or "", 500))


async def letter(game: Game, result: Result, faces: Faces) -> Letter:
    record = result.record
    embed = headline(game, record)
    roll = []
    for role in sorted((role.name for role in game.roles), key=lambda role: role != record.winner):
        roll.append(f"\n**{_title(role)} side**" + " wins 🏆" * (role == record.winner))
        roll += [_line(seat, result, faces) for seat in record.seats if seat.role == role]
    embed.description = lines([embed.description or "", *roll], 4000)
    why = cut(record.reason or "", 500) if record.summary else ""  # Otherwise it is the headline.
    unrated = "" if record.rated else f"Unrated. {why}".strip()
    embed.set_footer(text=lines([unrated, f"{records.cost(record)} · Game {record.id}"]))
    picture = None
    if record.winner:
        picture = await asyncio.to_thread(end_card, _card(game, result))
        embed.set_image(url=f"attachment://{picture.name}")
    return Letter(controls=buttons(record.id), embed=embed, picture=picture)


def _line(seat: SeatRecord, result: Result, faces: Faces) -> str:
    parts = [faces.badge(seat.name), posts.holder(seat, result.holders[seat.name])]
    if "points" in seat.tallies:
        parts.append(f"{seat.tallies['points']:g} pt" + "s" * (seat.tallies["points"] != 1))
    if change := records.rating_change(seat):
        parts.append(f"{change[0]} ({change[1]:+})")
    return " · ".join(parts + ["left"] * seat.forfeit)


def _title(role: str) -> str:
    return role.upper() if len(role) <= 2 else role.capitalize()  # Two letters are an abbreviation.


def _card(game: Game, result: Result) -> EndCard:
    record, seats = result.record, []
    for seat in record.seats:
        holder, (rating, change) = result.holders[seat.name], records.rating_change(seat) or (None, None)
        seats.append(
            SeatResult(
                alias=seat.name,
                role=seat.role,
                holder=holder.name,
                won=bool(seat.won),
                kind="" if holder.kind == Kind.HOUSE else holder.kind,  # Its name says that it is scripted.
                hidden=seat.role == game.roles[0].name,
                points=int(seat.tallies["points"]) if "points" in seat.tallies else None,
                rating=rating,
                change=change,
            )
        )
    cost = None if record.total("unpriced_tokens") else record.total("usd")
    note = f"Game {record.id}" + ("" if record.rated else " · unrated")
    return EndCard(game.title, record.summary or "", seats, cost, note)
