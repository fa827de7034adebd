"""/replay: a finished game, page by page, with everything revealed or as one seat saw it."""

import asyncio
import io
import json
import re
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

import discord
from discord import app_commands
from discord.ext import commands

from bot.arena import cards, listings, records, replays
from bot.arena.arena import Arena, NotFound
from bot.arena.records import Result
from bot.arena.replay_page import replay_page
from bot.arena.replays import Line, Mark, Outline, Page, Pager
from bot.chat import browsing, permissions
from bot.chat.answers import Interaction, server_of, think
from bot.chat.browsing import Link, Screen
from bot.chat.controls import MOST_OPTIONS, Control, attachment
from bot.chat.forensics import report_button
from bot.chat.text import cut, escape, length
from games.core import Event, Game, Refusal, clean_text
from storage import threads
from storage.matches import MatchRecord, Search, Status, Viewer

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

PAGE_ROOM, LINE_ROOM = 2400, 20
"""In characters. A line counts for more than its length, so that many short ones don't make a tall page."""
RESULT = -1
"""The place of the page that comes before the first event."""
_OVER = tuple(status for status in Status if status.over)
_SIGNS = {Mark.KILL: "🔪", Mark.EXIT: "🚪", Mark.BALLOTS: "🗳️", Mark.ENDING: "🏁", Mark.LIE: "🤥"}


@dataclass(frozen=True, slots=True)
class Address:
    match: str
    seat: int = -1
    """The index of the seat whose point of view it is. Below 0, everything is revealed."""
    place: int = RESULT
    """An event's position, which means the same moment in every point of view."""

    def __str__(self) -> str:
        return f"{self.seat}:{self.place}:{self.match}"


class ReplayButton(Control, template=r"replay:(?P<match>[^:]+)"):
    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        await think(interaction)
        await PageLink.open(interaction, str(Address(found["match"])))


class PageLink(Link, template=r"page:.+"):
    prefix = "page"
    addresses = r"-?\d+:-?\d+:.+"

    @classmethod
    async def screen(cls, interaction: Interaction, address: str) -> Screen:
        seat, place, match = address.split(":", 2)
        return await _cog(interaction).screen(_viewer(interaction), Address(match, int(seat), int(place)))


class FileButton(Control, template=r"record:(?P<form>map|html|json):(?P<match>.+)"):
    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        await think(interaction)
        arena = interaction.client.arena
        async with interaction.client.exporting:
            result, events = await records.replay(arena, _viewer(interaction), found["match"])
            game = arena.game(result.record.game)
            note, file = await asyncio.to_thread(_export, found["form"], game, result, events)
        if len(cast(io.BytesIO, file.fp).getvalue()) > interaction.filesize_limit:
            raise Refusal(
                "That file is too big for Discord. The operator can save it with bluffhouse replay."
            )
        await interaction.edit_original_response(content=note, attachments=[file])


class Replays(commands.Cog):
    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._pager = Pager(arena, lambda line: length(marked_up(line)) + LINE_ROOM, PAGE_ROOM)

    @app_commands.command(description="Step through a finished game, with every secret shown.")
    @app_commands.describe(game="An id or a game's name. Left out, this thread's game, or the latest.")
    async def replay(self, interaction: Interaction, game: str | None = None) -> None:
        await browsing.hold(interaction)
        await PageLink.open(interaction, str(Address(await self._meant(interaction, clean_text(game or "")))))

    @replay.autocomplete("game")
    async def _suggest(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        found = await self._finished(interaction, clean_text(typed).lower())
        return [app_commands.Choice(name=self._label(record), value=record.id) for record in found]

    async def screen(self, viewer: Viewer, at: Address) -> Screen:
        result = await records.result(self._arena, viewer, at.match)
        record, game = result.record, self._arena.game(result.record.game)
        if at.seat >= len(record.seats):
            raise Refusal(browsing.OUT_OF_DATE)
        seat = record.seats[at.seat].name if at.seat >= 0 else None
        outline = await self._pager.outline(record, seat)
        places = [RESULT, *(page.start for page in outline.pages)]
        number = bisect_right(places, at.place) - 1
        # A point of view that has not begun by that place opens at its first page.
        number = min(max(number, at.place != RESULT), len(places) - 1)
        at = replace(at, match=record.id, place=places[number])
        controls = _controls(game, record, outline, at, places)
        view = f"As {clean_text(seat)} saw it" if seat else "Everything revealed"
        footer = f"Page {number + 1} of {len(places)} · {view} · Game {record.id}"
        if number == 0:
            ballots = await self._pager.events(record, outline.ballots)
            picture = await asyncio.to_thread(
                lambda: cards.votes(game, record, ballots) or cards.end_card(game, result)
            )
            return Screen(f"{game.title} · Result", _result(result), controls, picture, footer)
        page = outline.pages[number - 1]
        told = replays.lines(await self._pager.events(record, page.positions))
        title = f"{game.title} · {escape(_heading(page), 200)}"
        return Screen(title, "\n".join(map(marked_up, told)).strip(), controls, footer=footer)

    async def _meant(self, interaction: Interaction, typed: str) -> str:
        """The game with that id, or else the first suggestion. With nothing typed, this thread's game."""
        viewer, here = _viewer(interaction), interaction.channel_id or 0
        if typed:
            with suppress(NotFound):
                return (await self._arena.db.read(lambda tx: records.find(tx, viewer, typed))).id
        elif thread := await self._arena.db.read(lambda tx: threads.at(tx, server_of(interaction), here)):
            return thread.match
        if found := await self._finished(interaction, typed.lower()):
            return found[0].id
        if typed:
            raise Refusal(f"There is no game with the id or name {typed[:80]!r}. /games lists recent ones.")
        raise Refusal("No game has finished yet. Start one with /play.")

    async def _finished(self, interaction: Interaction, typed: str) -> list[MatchRecord]:
        """Games that this member may see and that fit what they typed: this server's first, newest first."""
        viewer, games = _viewer(interaction), self._arena.games
        wanted = Search(statuses=_OVER, limit=MOST_OPTIONS)
        titled = [key for key, game in games.items() if game.title.lower().startswith(typed) or key == typed]
        searches = [replace(wanted, game=key) for key in titled] if typed else [wanted]
        searches = [replace(each, server=viewer.server) for each in searches] + searches
        searches += [replace(wanted, id_prefix=typed)] if typed else []
        found = {each.id: each for one in searches for each in await records.search(self._arena, viewer, one)}
        unseen = permissions.unseen_channels(interaction)
        shown = await self._arena.db.read(lambda tx: listings.outside(tx, found.values(), unseen))
        return shown[:MOST_OPTIONS]

    def _label(self, record: MatchRecord) -> str:
        outcome = f"{record.winner} won" if record.winner and record.status != Status.VOID else record.status
        when = f"{record.started_at:%d %b %H:%M} UTC"
        return cut(f"{self._arena.game(record.game).title} · {outcome} · {when} · {record.id}", 100)


def replay_button(match_id: str) -> ReplayButton:
    return ReplayButton.button(f"replay:{match_id}", "Replay")


def marked_up(line: Line) -> str:
    """In Discord's markup. Its parts are cut so that the longest line fits an embed."""
    event, name = line.event, escape(line.event.speaker or "", 80)
    if line.mark == Mark.THOUGHT:
        return f"💭 {name}: *{escape(event.speech, 3800)}*"
    if line.mark == Mark.SPEECH:
        quoted = [
            # In quotation marks, so that it can't pose as a thought or a false claim.
            event.speech and f"“{escape(event.speech, 1800)}”",
            line.thought and f"💭 *{escape(line.thought, 1300)}*",
            line.lie and f"{_SIGNS[Mark.LIE]} **{escape(line.lie, 400)}**",
        ]
        return "\n> ".join([f"**{name}** {escape(line.lead, 400)}", *filter(None, quoted)]) + "\n"
    text = escape(event.text, 3800)
    if line.mark in _SIGNS:
        return f"{_SIGNS[line.mark]} **{text}**"
    return f"🔒 {text}" if line.mark == Mark.SECRET else text


def _cog(interaction: Interaction) -> Replays:
    return cast(Replays, interaction.client.get_cog(Replays.__cog_name__))


def _viewer(interaction: Interaction) -> Viewer:
    return Viewer(server_of(interaction))


def _heading(page: Page) -> str:
    return page.chapter + f" ({page.part} of {page.parts})" * (page.parts > 1)


def _result(result: Result) -> str:
    record = result.record
    told = [f"**{escape(record.summary, 600)}**"] if record.summary else []
    for seat in record.seats:
        holder = escape(result.played_by(seat.name), 100)
        change = records.rating_change(seat)
        parts = [f"**{escape(seat.name, 60)}**", escape(seat.role, 40), holder, replays.outcome(seat)]
        told.append(" · ".join(filter(None, [*parts, change and f"{change[0]} ({change[1]:+})"])))
    unrated = "" if record.rated else f"Unrated. {escape(record.reason or '', 400)} "
    return "\n".join([*told, f"*{unrated}{records.cost(record)}.*"])


def _controls(
    game: Game, record: MatchRecord, outline: Outline, at: Address, places: list[int]
) -> list[Control]:
    number = places.index(at.place)
    stops = {replace(at, place=RESULT): "Result"}
    stops |= {replace(at, place=page.start): _heading(page) for page in _stops(outline.pages, number - 1)}
    views = {replace(at, seat=-1): "Everything revealed"}
    for index, seat in enumerate(record.seats):
        views[replace(at, seat=index)] = f"As {seat.name} saw it ({seat.role})"
    forms = ({"map": "Animated map"} if outline.mapped else {}) | {"html": "Web page", "json": "JSON"}
    return [
        *PageLink.steps(number, len(places), lambda each: replace(at, place=places[each])),
        *(FileButton.button(f"record:{form}:{record.id}", label) for form, label in forms.items()),
        *([report_button(record.id)] if game.blind else []),
        PageLink.menu("jump", "Jump to…", stops),
        PageLink.menu("seat", "Point of view", views, at),
    ]


def _stops(pages: Sequence[Page], here: int) -> Sequence[Page]:
    """The pages that a menu has room for: those nearby, and a spread of the chapters or else of all."""
    room, near = MOST_OPTIONS - 1, 2
    if len(pages) <= room:
        return pages
    chosen = set(range(max(here - near, 0), min(here + near + 1, len(pages))))
    openings = [index for index, page in enumerate(pages) if page.part == 1]
    for wanted in ([*openings, len(pages) - 1], range(len(pages))):
        rest = sorted(set(wanted) - chosen)
        count = min(room - len(chosen), len(rest))
        chosen |= {rest[step * (len(rest) - 1) // max(count - 1, 1)] for step in range(count)}
    return [pages[index] for index in sorted(chosen)]


def _export(form: str, game: Game, result: Result, events: Sequence[Event]) -> tuple[str, discord.File]:
    if form == "map":
        if (film := cards.film(game, events)) is None:
            raise Refusal("This game has no map.")
        return "The whole game on the map, with nothing hidden.", attachment(film)
    if form == "html":
        note, text = (
            "Save this and open it in a browser. It works offline.",
            replay_page(game, result, events),
        )
    else:
        note, text = "The whole record.", json.dumps(records.document(result, events))
    return note, discord.File(io.BytesIO(text.encode()), f"{game.key}-{result.record.id}.{form}")


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(ReplayButton, PageLink, FileButton)
    await bot.add_cog(Replays(bot.arena))
