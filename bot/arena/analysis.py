"""Forensic reports on finished matches: made once, paid for under the caps, and shown to whom they may be."""

import asyncio
from dataclasses import dataclass
from functools import partial

from bot.arena import lineup, records, roster
from bot.arena.arena import Arena, NotFound
from bot.arena.records import Result
from bot.arena.spend import new_account, one_off_purse
from bot.forensics.judge import PREFIX, Judge, judge_id
from bot.forensics.measured import Measured
from bot.forensics.report import Report, SeatReport, UsualTell, usual_tells
from bot.forensics.training import Analysed
from bot.forensics.transcript import Transcript, from_events
from games.core import Refusal
from storage import history, reports
from storage.competitors import Availability, Competitor, Kind
from storage.database import Tx
from storage.matches import OPERATOR, Viewer
from storage.reports import ReportKey
from storage.spending import Payer

OFFLINE = "offline"
"""As a judge's name: the labeller that needs no model, whatever FORENSIC_JUDGE says."""
RECENT_GAMES = 50
_LOOK_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class Tells:
    seats: int
    """How many of the model's seats were read."""
    usual: list[UsualTell]


async def analyse(arena: Arena, viewer: Viewer, match_id: str, judge: str | None, payer: Payer) -> Report:
    """The report on a finished match. Only the operator's has people's seats: any other can be posted."""
    result = await _finished(arena, viewer, match_id)
    return _shown(await _report(arena, result, await _judge(arena, judge), payer), result, viewer)


async def analyse_free(arena: Arena, viewer: Viewer, match_id: str) -> Report:
    """As `analyse`, but spending nothing: the latest judge's report if there is one, else the offline one."""
    result = await _finished(arena, viewer, match_id)
    return _shown(await _free_report(arena, result), result, viewer)


async def for_server(arena: Arena, server: str, match_id: str, judge: str | None, payer: Payer) -> Report:
    """As `analyse`, but a server pays a judge only for its own games, and not for browsing everyone's."""
    viewer = Viewer(server)
    if (await records.result(arena, viewer, match_id)).record.server == server:
        return await analyse(arena, viewer, match_id, judge, payer)
    return await analyse_free(arena, viewer, match_id)


async def own_seat(
    arena: Arena, viewer: Viewer, match_id: str, member: str, judge: str | None, payer: Payer
) -> SeatReport:
    """The report on the seat that a member of the viewer's server held: for that member's eyes only."""
    result = await _finished(arena, viewer, match_id)
    seats = {(holder.server, holder.member): name for name, holder in result.holders.items()}
    if (name := seats.get((viewer.server, member))) is None:
        raise NotFound("You didn't play in that game, so it has no report on you.")
    report = await _report(arena, result, await _judge(arena, judge), payer)
    return next(seat for seat in report.seats if seat.name == name)


async def analyse_transcript(arena: Arena, transcript: Transcript, judge: str | None, payer: Payer) -> Report:
    """The report on a chat from elsewhere. It is not kept."""
    return await _label(arena, transcript, await _judge(arena, judge), payer, new_account("report"))


async def tells(arena: Arena, competitor: str) -> Tells:
    """What gave a model away in its latest games. It quotes nothing, so any server may see it."""
    seats = []
    for result in await _recent(arena, competitor, RECENT_GAMES):
        own = {name for name in _model_seats(result) if result.holders[name].id == competitor}
        seats += [seat for seat in (await _free_report(arena, result)).seats if seat.name in own]
    return Tells(len(seats), usual_tells(seats))


async def for_review(arena: Arena, most: int) -> list[Analysed]:
    """The latest games with a model in them, each with the labels that cost nothing to suggest."""
    return [
        Analysed(
            result.record.id,
            await _transcript(arena, result),
            await _free_report(arena, result),
            _model_seats(result),
        )
        for result in await _recent(arena, None, most)
    ]


async def _finished(arena: Arena, viewer: Viewer, match_id: str) -> Result:
    result = await records.result(arena, viewer, match_id)
    if not (game := arena.game(result.record.game)).blind:
        blind = " and ".join(each.title for each in arena.games.values() if each.blind)
        raise Refusal(f"Game {result.record.id} is {game.title}. Only {blind} has a forensic report.")
    return result


async def _recent(arena: Arena, competitor: str | None, most: int) -> list[Result]:
    def read(tx: Tx) -> list[Result]:
        return [
            records.find_result(tx, OPERATOR, match_id)
            for game in arena.games.values()
            if game.blind
            for match_id in reports.played_by_models(tx, game.key, competitor, most)
        ]

    return await arena.db.scan(read)


def _model_seats(result: Result) -> set[str]:
    """A seat with a stand-in is left out whole, since some of its lines are a script's."""
    seats = result.record.seats
    return {seat.name for seat in seats if result.holders[seat.name].kind == Kind.MODEL and not seat.stand_in}


def _shown(report: Report, result: Result, viewer: Viewer) -> Report:
    seats = (
        seat for seat in report.seats if viewer.operator or result.holders[seat.name].kind != Kind.PERSON
    )
    return report.model_copy(update={"seats": tuple(seats)})


async def _judge(arena: Arena, named: str | None) -> Competitor | None:
    """A disabled model may judge: that is how a fine-tuned one is kept away from the tables."""
    wanted = named or arena.settings.forensic_judge or OFFLINE
    if wanted.strip().casefold() == OFFLINE:
        return None
    try:
        judge = await arena.db.read(lambda tx: lineup.look_up(tx, wanted))
        if judge.kind != Kind.MODEL or judge.status not in (Availability.ACTIVE, Availability.DISABLED):
            raise Refusal(f"{judge.id} can't judge. Name a model on the roster, or {OFFLINE}.")
    except Refusal as cause:
        raise Refusal(str(cause) if named else f"FORENSIC_JUDGE needs mending. {cause}") from None
    return judge


async def _free_report(arena: Arena, result: Result) -> Report:
    judged = await arena.db.read(lambda tx: reports.newest(tx, result.record.number, PREFIX))
    return Report.model_validate_json(judged) if judged else await _report(arena, result, None, Payer())


async def _report(arena: Arena, result: Result, judge: Competitor | None, payer: Payer) -> Report:
    # The same model under other settings is another competitor, and so another judge.
    labeller = f"{judge_id(roster.spec_of(judge))} {judge.id}" if judge else Measured().id
    key, account = ReportKey(result.record.number, labeller), new_account("report")

    def claim(tx: Tx) -> bool:
        records.find(tx, OPERATOR, result.record.id)  # It may have been deleted during the wait.
        if free := _unclaimed(arena, *reports.find(tx, key)):
            reports.claim(tx, key, arena.owners.me, account)
        return free

    while True:
        stored, maker = await arena.db.read(lambda tx: reports.find(tx, key))
        if stored:
            return Report.model_validate_json(stored)
        if not _unclaimed(arena, stored, maker):
            await asyncio.sleep(_LOOK_SECONDS)
            continue
        try:
            if await arena.db.write(claim):
                report = await _label(arena, await _transcript(arena, result), judge, payer, account)
                whole = _with_silent_seats(report, result)
                await arena.db.write(partial(reports.save, key=key, report=whole.model_dump_json()))
                return whole
        finally:
            await arena.db.write(lambda tx: reports.give_up(tx, key, account))


def _unclaimed(arena: Arena, report: str | None, maker: str | None) -> bool:
    return report is None and arena.owners.is_gone(maker)


def _with_silent_seats(report: Report, result: Result) -> Report:
    """A seat that neither spoke nor voted is in no transcript, but has its place in the report."""
    heard = {seat.name for seat in report.seats}
    silent = [
        SeatReport(name=name, score=0, severity="none", verdict="Said nothing to judge.", evidence=())
        for name in sorted(result.holders.keys() - heard)
    ]
    return report.model_copy(update={"seats": (*report.seats, *silent)})


async def _transcript(arena: Arena, result: Result) -> Transcript:
    return await arena.db.scan(lambda tx: from_events(history.events(tx, result.record.number)))


async def _label(
    arena: Arena, transcript: Transcript, judge: Competitor | None, payer: Payer, account: str
) -> Report:
    if judge is None:
        return await Measured().label(transcript)
    async with one_off_purse(arena, account, payer) as purse:
        meter = purse.meter(competitor=judge.id)
        return await Judge(roster.spec_of(judge), arena.providers, meter).label(transcript)
