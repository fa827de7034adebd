"""Peek: the secrets of a running game that has no people in it, for one spectator's eyes."""

import asyncio
from dataclasses import replace

from bot.arena import cards
from bot.arena.gallery import Secrets
from bot.arena.runner import LiveMatch
from bot.chat.answers import Interaction
from bot.chat.browsing import Link, Screen
from bot.chat.members import person
from bot.chat.personas import Faces
from bot.chat.text import escape, lines
from bot.pictures import ship
from games.core import Refusal, visible

FILM = "film"
THOUGHTS_SHOWN = 4
OVERVIEW_CHARACTERS = 2200
"""Shared among the seats' thoughts."""


class PeekLink(Link, template=r"peek:.+"):
    """Its address is the match, then a seat, the film, or nothing for the whole table."""

    prefix = "peek"

    @classmethod
    async def screen(cls, interaction: Interaction, address: str) -> Screen:
        venue, (match_id, _, what) = interaction.client.venue, address.partition(":")
        if match_id not in venue.lobbies.playing:
            raise Refusal("This game is over. Its replay shows every secret.")
        table = venue.tables[match_id]
        live, secrets = table.live, await table.gallery.peek(person(interaction))
        views = {f"{match_id}:": "The whole table"}
        views |= {f"{match_id}:{seat.name}": f"{seat.name} ({seat.role})" for seat in live.record.seats}
        scenes = live.game.scenes(secrets.events)
        controls = [cls.menu("view", "Look over a shoulder", views, address), cls.to(address, "Refresh")]
        if scenes and what != FILM:
            controls.append(cls.to(f"{match_id}:{FILM}", "The action so far", tag=FILM))
        if what in live.holders:
            shown = _seat(live, secrets, what)
        else:
            shown = _overview(live, secrets, venue.faces)
            if what == FILM:
                async with interaction.client.exporting:
                    film = await asyncio.to_thread(cards.film, live.game, secrets.events)
                shown = replace(shown, picture=film)
            elif scenes:
                shown = replace(shown, picture=await asyncio.to_thread(ship.scene, scenes[-1]))
        return replace(
            shown, controls=controls, footer="Only you see this. Your calls in this game are over."
        )


def peek_button(match_id: str) -> PeekLink:
    return PeekLink.to(f"{match_id}:", "Peek (ends your calls)")


def _overview(live: LiveMatch, secrets: Secrets, faces: Faces) -> Screen:
    seats, told = live.record.seats, []
    for seat in sorted(seats, key=lambda seat: seat.role != live.game.roles[0].name):
        role = f"**{seat.role}**" if seat.role == live.game.roles[0].name else seat.role
        parts = [faces.badge(seat.name), role, escape(live.holders[seat.name].name, 50)]
        told.append(" · ".join(parts + ["out"] * live.is_out(seat.name)))
        latest = secrets.thoughts(seat.name)[-1:]
        told += [f"💭 *{escape(each.speech, OVERVIEW_CHARACTERS // len(seats))}*" for each in latest]
    return Screen(f"Peek: {live.game.title}", lines(told, 4096))


def _seat(live: LiveMatch, secrets: Secrets, seat: str) -> Screen:
    panel = live.game.panel(seat, visible(secrets.events, seat))
    told = [f"**{escape(panel.title, 200)}**", escape(panel.summary, 500)]
    for each in secrets.thoughts(seat)[-THOUGHTS_SHOWN:]:
        told.append(f"\n{escape(each.chapter, 40)}\n> 💭 *{escape(each.speech, 700)}*")
    return Screen(f"Peek: {seat}'s own view", lines(told, 4096))
