"""`bluffhouse tournament`: many games, for a ranking."""

import asyncio
import shlex
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bar

from bot.arena import competition, competition_files, entrants, reporting, spend, tournaments
from bot.arena.arena import Arena
from bot.arena.conducting import conduct
from bot.arena.lineup import split_ids
from bot.arena.tournaments import Progress, Quote
from bot.cli import session, tuning
from bot.cli.competition import show_results
from bot.cli.leaderboard import show_board
from bot.cli.report import show_report
from bot.cli.screen import Screen, print_json
from bot.cli.session import JsonFlag
from bot.providers.spending import dollars
from games.core import Refusal
from storage.tournaments import MOST_AT_ONCE, MOST_GAMES, Plan, Seating, State, Tournament

app = session.new_app()
_REDRAW_SECONDS = 0.5
_AT_ONCE = Plan.model_fields["concurrency"].default


@app.command()
def tournament(
    context: typer.Context,
    game: Annotated[str | None, typer.Argument(metavar="GAME", help=session.GAME_HELP)] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MOST_GAMES, help="How many to play.")
    ] = None,
    models: Annotated[
        list[str] | None, typer.Option(metavar="A,B,…", help="Who competes. By default, every model.")
    ] = None,
    agents: Annotated[
        bool, typer.Option("--agents", help="Run a Spyfall competition among all agents, or those named.")
    ] = False,
    seating: Annotated[
        Seating | None, typer.Option(help="How each table is chosen: duel, or for agents, least-played.")
    ] = None,
    concurrency: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MOST_AT_ONCE, help=f"Games at once: {_AT_ONCE} unless given."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Fixes every deal.")] = None,
    budget: Annotated[
        float | None,
        typer.Option(metavar="USD", min=0, help="The most to spend, in place of the daily caps."),
    ] = None,
    season: Annotated[
        str | None, typer.Option(metavar="NAME", help="Rate it in this season, new or old.")
    ] = None,
    players: Annotated[int | None, typer.Option(metavar="N", help="Seats at each table.")] = None,
    option: session.GameOptions = None,
    rate_limit: Annotated[
        list[str] | None, typer.Option(metavar="PROVIDER=N", help="Calls a minute to one provider.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write its report there when it ends.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the cost, and play nothing.")] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Continue every unfinished tournament.")] = False,
    listed: Annotated[bool, typer.Option("--list", help="List the tournaments.")] = False,
    cancel: Annotated[str | None, typer.Option(metavar="ID", help="End a tournament for good.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Play many games without threads, and rank those who played. Ctrl-C pauses."""
    if [bool(game or games), resume, listed, bool(cancel)].count(True) != 1 or bool(game) != bool(games):
        raise Refusal("Give a game and --games N, or else just one of --resume, --list and --cancel.")
    if not game:
        _refuse_plan_options(context, {"resume", "listed", "cancel", "as_json", *["report"] * resume})

    async def work(arena: Arena) -> None:
        if listed or cancel:
            shown = [await tournaments.cancel(arena, cancel)] if cancel else await tournaments.list_all(arena)
            _list(shown, as_json)
            return
        if report:
            reporting.check_folder(report, competition_files.NAMES)
        if resume:
            await _play(arena, await tournaments.take_up(arena, paused=True), as_json, report, several=True)
            return
        plan = tournaments.plan(
            game=game,
            games=games,
            models=split_ids(*models or ()),
            seating=seating,
            concurrency=concurrency,
            seed=seed,
            budget=budget,
            season=season,
            size=players,
            options=session.split_pairs(option, "--option"),
            rate_limits=session.split_pairs(rate_limit, "--rate-limit"),
        )
        plan = await competition.settle(arena, plan, wanted=agents)
        quote = await tournaments.quote(arena, plan)
        if dry_run:
            _quote(quote, as_json)
            return
        if quote.warning:
            Screen(stderr=True).say(quote.warning)
        await _play(arena, [await tournaments.create(arena, plan)], as_json, report, several=False)

    with tuning.tuned(tuning.THROUGHPUT):
        session.run(work)


def _refuse_plan_options(context: typer.Context, allowed: set[str]) -> None:
    """Passing over a `--budget` beside `--resume` would spend what the user meant to keep."""
    for each in context.command.params:
        if each.name not in allowed and context.params[str(each.name)] not in (each.default, ()):
            raise Refusal(f"{each.opts[0]} is only for a new tournament. One that has begun keeps its plan.")


async def _play(
    arena: Arena, owned: list[Tournament], as_json: bool, report: Path | None, *, several: bool
) -> None:
    screen = Screen(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
    )
    again = f" --report {shlex.quote(str(report))}" if report else ""
    advice = f"Continue with: bluffhouse tournament --resume{again}"
    try:
        with Bar(*columns, console=screen, transient=True, disable=not screen.is_terminal) as bar:
            ends = await asyncio.gather(*(_follow(arena, each, bar) for each in owned))
    except asyncio.CancelledError:
        screen.say(f"Paused. {advice}")
        raise
    documents = []
    for end in ends:
        folder = report / end.tournament.id if report and len(ends) > 1 else report
        documents.append(await _conclude(arena, end, folder, as_json))
    if as_json:
        print_json(documents if several else documents[0])
    elif not ends:
        Screen().say("No tournament is waiting to be resumed.")
    if paused := next((end.tournament for end in ends if end.tournament.status == State.PAUSED), None):
        raise Refusal(f"Paused: {paused.reason} {advice}")


async def _follow(arena: Arena, owned: Tournament, bar: Bar) -> Progress:
    async def redraw() -> None:
        line = bar.add_task("", total=owned.plan.games)
        while not bar.disable:
            now = await tournaments.progress(arena, owned.id)
            bar.update(
                line, completed=now.completed + now.failed, description=f"{owned.id}  {dollars(now.usd)}"
            )
            await asyncio.sleep(_REDRAW_SECONDS)

    drawing = asyncio.create_task(redraw())
    try:
        return await conduct(arena, owned, if_interrupted=State.PAUSED)
    finally:
        drawing.cancel()


async def _conclude(arena: Arena, end: Progress, report: Path | None, quiet: bool) -> dict[str, object]:
    """Show how it ended and write its reports. Gives the same as JSON."""
    screen, plan, document = Screen(), end.tournament.plan, end.document()
    screen.quiet = quiet
    screen.say(f"Tournament {end.tournament.id}: {end.summary()}", "bold")
    if end.tournament.status == State.COMPLETED and end.tournament.reason:
        screen.say(end.tournament.reason)
    if end.failed:
        screen.say("See why with: bluffhouse games list --status failed")
    if end.unrated:
        screen.say("`bluffhouse games show ID` says why a game is unrated.")
    if plan.competition:
        screen.say(arena.language.summary(), "dim")
    elif not quiet:
        await _show_season(screen, arena, plan)
    if not end.tournament.status.over:
        return document
    spyfall_files = None
    if (plan.competition or report) and plan.game == entrants.GAME:
        results = await competition.results(arena, end.tournament)
        report = report or arena.settings.data_dir / "reports" / end.tournament.id
        show_results(screen, results)
        spyfall_files = partial(competition_files.write, arena, results)
        document |= results.document()
    if report:
        made = await reporting.write_report(arena, report, tournament=end.tournament.id, also=spyfall_files)
        show_report(screen, made, report)
        document["report"] = str(report)
    elif end.completed > end.unrated:
        screen.say(f"For its report: bluffhouse report --tournament {end.tournament.id} --out DIR", "dim")
    return document


async def _show_season(screen: Screen, arena: Arena, plan: Plan) -> None:
    board = await tournaments.board(arena, plan)
    screen.line()
    show_board(screen, arena.game(plan.game), board)


def _list(shown: list[Progress], as_json: bool) -> None:
    if as_json:
        print_json([each.document() for each in shown])
    elif shown:
        rows = (
            [p.tournament.id, p.tournament.plan.game, p.summary(), p.tournament.reason or ""] for p in shown
        )
        Screen().table(["Id", "Game", "Progress", "Note"], rows)
    else:
        Screen().say("No tournaments yet. Start one with: bluffhouse tournament spyfall --games 20")


def _quote(quote: Quote, as_json: bool) -> None:
    if as_json:
        print_json(quote.document())
        return
    screen = Screen()
    rows = [
        [name, f"{quote.seats_each:,.0f}", spend.words(cost)] for name, cost in quote.by_competitor.items()
    ]
    screen.table(["Competitor", ">Seats", ">Cost"], rows)
    screen.line()
    screen.say(quote.summary(), "bold")
    screen.say("An estimate: seats shared evenly, games of usual length, and no help from caches.", "dim")
