"""Turns a match's public events into the words of its thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import discord

from bot.arena.gallery import names_holders
from bot.arena.records import played_by
from bot.arena.runner import LiveMatch
from bot.chat.controls import COLOUR
from bot.chat.personas import Faces
from bot.chat.text import countdown, escape, length, lines, small
from games.core import Ended, Event, Game, Phase, Setup, visible
from storage.competitors import Competitor
from storage.matches import SeatRecord

TEXT_LIMIT = 1300
"""Leaves room in a message for a prompt and a tally."""


@dataclass(frozen=True, slots=True)
class Post:
    text: str
    events: int
    """How many events it uses up, the hidden ones among them too."""
    speaker: str | None = None


def next_post(live: LiveMatch, cursor: int) -> Post | None:
    """One speech, or a run of narration, from that event on."""
    told: list[str] = []
    used = 0
    for position, event in enumerate(live.events(cursor), 1):
        if not _is_posted(event):
            continue
        if event.speaker:
            if told:
                break
            return Post(_speech(event), position, event.speaker)
        line = _narration(live, event)
        if told and length("\n".join([*told, line])) > TEXT_LIMIT:
            break
        told.append(line)
        used = position
    return Post(lines(told, TEXT_LIMIT), used) if told else None


def prompt(phase: Phase, deadline: datetime | None, *, aside: bool) -> str:
    """What the table waits for. Under a persona's words it is an aside, so that it doesn't read as theirs."""
    words, ends = escape(phase.prompt, 200), f"Ends {countdown(deadline)}" if deadline else ""
    way = small("Press **My role** to open your panel.") * phase.quiet
    if aside:
        return lines([small(f"⏳ {words} {ends}".rstrip()), way])
    return lines([f"**{words}**", small(f"⏳ {ends}") if ends else "", way])


def tally(phase: Phase) -> str:
    return lines((f"> {escape(line)}" for line in phase.tally), 400)


def without_tally(text: str) -> str:
    return lines([*(line for line in text.split("\n") if not line.startswith("> ")), "> Voting has closed."])


def holder(seat: SeatRecord, competitor: Competitor) -> str:
    return escape(played_by(seat, competitor), 120)


def rules(game: Game, setup: Setup | None = None) -> str:
    return lines(f"- {escape(line)}" for line in (game.summary_of(setup) if setup else game.summary))


def opening(live: LiveMatch, faces: Faces) -> discord.Embed:
    summary = rules(live.game, live.record.setup)
    embed = discord.Embed(title=live.game.title, description=summary, colour=COLOUR)
    seats = live.record.seats
    if live.record.private:
        embed.add_field(name="At the table", value=_row([faces.badge(seat.name) for seat in seats]))
        embed.add_field(
            name="How to play",
            value="Press **My role** for your seat and your secret, in private.\n"
            "The bot can't read ordinary chat: only the buttons, `/say` and `/vote` reach the table.",
            inline=False,
        )
    else:
        holders = {seat.name: escape(live.holders[seat.name].name, 100) for seat in seats}
        cast = [f"{faces.badge(seat)} · {name}" for seat, name in holders.items()]
        if not names_holders(live):
            rivals = " and ".join(sorted(set(holders.values())))
            why = f"{rivals} are playing. Their seats are shown at the end, so as not to give the game away."
            cast = [_row([faces.badge(seat) for seat in holders]), why]
        embed.description = lines([summary, "**At the table**", *cast], 4000)
        embed.set_footer(
            text="No people play in this one. The table can't read ordinary chat, so talk freely."
        )
    return embed


def _row(parts: Sequence[str]) -> str:
    return "\u2003".join(part.replace(" ", "\u00a0") for part in parts)


def _is_posted(event: Event) -> bool:
    # The ending has a post of its own.
    shown_elsewhere = event.kind == Ended.kind or getattr(event.fact, "tallied", False)
    return bool(visible([event], None) and (event.text or event.speech)) and not shown_elsewhere


def _speech(event: Event) -> str:
    # The persona's name already says as much.
    plain = event.speech and event.text == f"{event.speaker} says"
    return lines(["" if plain else small(escape(event.text, 300)), escape(event.speech, TEXT_LIMIT)])


def _narration(live: LiveMatch, event: Event) -> str:
    line = escape(event.text or event.speech, TEXT_LIMIT - 200)
    if seat := event.unmasks:
        line += f" Played by **{holder(live.record.seat(seat), live.holders[seat])}**."
    return line
