"""The forensic report: posted after a blind game, and read in private by seat."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

import discord

from bot.arena import analysis, records
from bot.arena.arena import Arena, NotFound
from bot.arena.records import Result
from bot.chat import browsing
from bot.chat.answers import Interaction, acknowledge, server_of, think
from bot.chat.browsing import Link, Screen
from bot.chat.controls import Control
from bot.chat.outbox import Letter, Undeliverable, Unreachable
from bot.chat.text import escape, length
from bot.forensics.judge import PREFIX
from bot.forensics.report import Report, SeatReport
from games.core import Refusal
from storage import spending, threads
from storage.competitors import Kind
from storage.matches import Viewer
from storage.spending import Payer
from storage.threads import Thread

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

log = logging.getLogger(__name__)

TITLE = "Forensic report"
ALL, MINE = "all", "mine"
SUMMARY_TELLS = 3
OVERVIEW_ROOM, PAGE_ROOM = 3900, 2400
"""In characters."""
CAVEAT = "A score orders suspects, and proves nothing."
_GAUGE = 5


@dataclass(frozen=True, slots=True)
class Address:
    match: str
    seat: str = ALL
    """Or MINE, or a seat's index. A person's seat is reached only as MINE, and so only by them."""
    page: int = 0
    judge: str = ""
    """Empty for the operator's choice, or else offline."""

    def __str__(self) -> str:
        return f"{self.seat}:{self.page}:{self.judge}:{self.match}"


class ReportButton(Control, template=r"report:(?P<what>open|retry):(?P<match>.+)"):
    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        at = Address(found["match"])
        if found["what"] == "open":  # Beside the screen that it is on, and not in its place.
            await think(interaction)
            await ReportLink.open(interaction, str(at))
        else:  # The report takes the place of the public notice of its failure.
            await acknowledge(interaction)
            await browsing.show(interaction, await _read(interaction, at))


class ReportLink(Link, template=r"tells:.+"):
    prefix = "tells"
    addresses = r"[^:]*:\d+:[^:]*:.+"

    @classmethod
    async def screen(cls, interaction: Interaction, address: str) -> Screen:
        seat, page, judge, match = address.split(":", 3)
        at = Address(match, seat, int(page), judge)
        try:
            return await _read(interaction, at)
        except NotFound:
            raise
        except Refusal as cause:
            return _failure(str(cause), at, cls.to(at, "Try again", tag="again"))


def report_button(match_id: str) -> ReportButton:
    return ReportButton.button(f"report:open:{match_id}", TITLE)


async def _read(interaction: Interaction, at: Address) -> Screen:
    server, member = server_of(interaction), str(interaction.user.id)
    return await _screen(interaction.client.arena, server, at, Payer(server=server, member=member))


async def _screen(arena: Arena, server: str, at: Address, payer: Payer) -> Screen:
    viewer, judge = Viewer(server), at.judge or None
    result, own = await records.result(arena, viewer, at.match), None
    if at.seat == MINE:
        own = await analysis.own_seat(arena, viewer, at.match, payer.member or "", judge, payer)
    report = await analysis.for_server(arena, server, at.match, judge, payer)
    indexes = {seat.name: str(index) for index, seat in enumerate(result.record.seats)}
    seats = {indexes[seat.name]: seat for seat in report.seats}
    controls = _controls(result, seats, at)
    footer = f"{CAVEAT} {_method(report)} · Game {at.match}"
    if (seat := own or seats.get(at.seat)) is None:
        room = OVERVIEW_ROOM // max(len(seats), 1)
        text = "\n".join(_summary(each, result, room) for each in report.seats)
        return Screen(TITLE, text, controls, footer=footer)
    pages = _pages(seat)
    (tells,), page, count = browsing.page_of(pages, at.page, 1)
    steps = ReportLink.steps(page, count, lambda each: replace(at, page=each))
    footer = f"Page {page + 1} of {count} · " * (count > 1) + footer
    title = f"{TITLE} · {'Your seat' if own else escape(seat.name, 60)}"
    text = f"{_heading(seat, result)}\n\n{tells}"
    return Screen(title, text, [*steps, *controls], footer=footer)


def _controls(result: Result, seats: Mapping[str, SeatReport], at: Address) -> list[Control]:
    top = replace(at, seat=ALL, page=0)
    controls: list[Control] = [] if at.seat == ALL else [ReportLink.to(top, "All AI seats")]
    if at.seat != MINE and any(holder.kind == Kind.PERSON for holder in result.holders.values()):
        controls.append(ReportLink.to(replace(top, seat=MINE), "My own report"))
    labels = {
        replace(top, seat=index): f"{seat.name} · {result.holders[seat.name].name}"
        for index, seat in seats.items()
    }
    return controls + [ReportLink.menu("seat", "Every tell of…", labels)] * bool(labels)


def _failure(why: str, at: Address, again: Control) -> Screen:
    offline = (
        [] if at.judge else [ReportLink.to(replace(at, judge=analysis.OFFLINE), "Read it without a judge")]
    )
    return Screen(f"{TITLE}: not ready", escape(why, 1000), [again, *offline], footer=f"Game {at.match}")


def _method(report: Report) -> str:
    judged = report.labeller.startswith(PREFIX)
    return f"Judged blind by {report.labeller.split('/', 2)[-1]}" if judged else "Measured against this table"


def _heading(seat: SeatReport, result: Result) -> str:
    holder = escape(result.played_by(seat.name), 80)
    filled = round(seat.score * _GAUGE)
    gauge = f"{'▰' * filled}{'▱' * (_GAUGE - filled)} **{seat.score:.2f}, {seat.severity}.**"
    return f"### {escape(seat.name, 40)} · {holder}\n{gauge} {escape(seat.verdict, 160)}"


def _tells(seat: SeatReport) -> Iterator[tuple[str, str, list[str]]]:
    """Each tell's headline, measurement and quotes, strongest first."""
    for (headline, detail), found in groupby(seat.evidence, lambda each: (each.headline, each.detail)):
        quotes = [f"> *Round {each.round}* “{escape(each.quote, 950)}”" for each in found]
        yield f"🔎 **{escape(headline, 100)}**", escape(detail, 300), quotes


def _summary(seat: SeatReport, result: Result, room: int) -> str:
    """The verdict, and the first few tells that there is room for, each with one whole quote."""
    text, tells = _heading(seat, result), list(_tells(seat))
    quoted: list[str] = []
    for headline, _, quotes in tells[:SUMMARY_TELLS]:
        quote = next((each for each in quotes if each not in quoted), quotes[0])
        if length(longer := f"{text}\n\n{headline}\n{quote}") > room - 40:
            break
        text = longer
        quoted.append(quote)
    more = len(tells) - len(quoted)
    return text + f"\n\n*{more} more in the menu below.*" * bool(more)


def _pages(seat: SeatReport) -> Sequence[str]:
    pages: list[str] = []
    for headline, detail, quotes in _tells(seat):
        tell = "\n".join(filter(None, [headline, detail, *quotes]))
        if pages and length(pages[-1] + tell) <= PAGE_ROOM:
            pages[-1] += f"\n\n{tell}"
        else:
            pages.append(tell)
    return pages or ["No tell was found."]


async def _post(bot: "Bluffhouse", result: Result, thread: Thread) -> None:
    """The report stays due until it is posted, so a restart takes it up. A game cut short gets none."""
    if not thread.report_due:
        return
    arena, at = bot.arena, Address(thread.match)
    if result.record.summary:
        again = ReportButton.button(f"report:retry:{at.match}", "Try again", discord.ButtonStyle.primary)
        try:
            payer = await arena.db.read(lambda tx: spending.payer_of(tx, at.match))
            screen = await _screen(arena, thread.server, at, payer)
        except NotFound:
            return  # The game was deleted meanwhile.
        except Refusal as cause:
            screen = _failure(str(cause), at, again)
        except Exception:
            log.exception("The analysis of match %s failed.", at.match)
            screen = _failure("The analysis failed inside Bluffhouse. The log has the details.", at, again)
        letter = Letter(controls=tuple(screen.controls), embed=screen.compose()[0], key=f"{at.match}:report")
        try:
            await bot.venue.post(thread, letter)
        except Unreachable:
            return
        except Undeliverable as cause:
            log.info("The report on match %s is only in /replay: %s", at.match, cause)
    await arena.db.write(lambda tx: threads.note_reported(tx, at.match))


async def _post_late(bot: "Bluffhouse", thread: Thread) -> None:
    await bot.wait_until_ready()
    await _post(bot, await records.result(bot.arena, Viewer(thread.server), thread.match), thread)


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(ReportButton, ReportLink)
    bot.venue.after_ending.append(partial(_post, bot))
    # Read before the venue opens, so none of these is also a game that ends in this process.
    for thread in await bot.arena.db.read(threads.owed_reports):
        bot.spawn(_post_late(bot, thread))
