"""`bluffhouse agents`: submitted Spyfall agents."""

import secrets
from contextlib import aclosing
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from rich.text import Text

from assets.agents.seat_host.budget import TOKENS_A_ROUND
from bot.arena import agents, entrants, roster
from bot.arena.agents import Handin
from bot.arena.arena import DATABASE_FILE, Arena
from bot.arena.practice import Practice, practise
from bot.cli import session
from bot.cli.screen import Screen, plain, print_json
from bot.cli.session import JsonFlag
from bot.cli.story import Story
from bot.players.agents.player import Note
from bot.players.agents.rehearsal import Unfit
from bot.settings import Settings, load_settings
from games.core import Refusal, visible

app = session.new_app("Start, test, add, list and remove submitted Spyfall agents.")

Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="The folder that holds submission.py.")]
Team = Annotated[str, typer.Option(metavar="NAME", help="Which agent, if the submission registers several.")]
Install = Annotated[bool, typer.Option("--install", help="Install its requirements.txt, from wheels only.")]
Trusted = Annotated[bool, typer.Option("--trusted", help="Let it run even where there is no sandbox.")]


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where to write it.")] = Path("my-agent"),
    team: Annotated[
        str | None, typer.Option(metavar="NAME", help="The team's name. Left out: the folder's.")
    ] = None,
) -> None:
    """Write a small working agent to start from."""
    written = agents.write_starter(folder, team or folder.resolve().name)
    Screen().say(f"Wrote {written}. Try it with: bluffhouse agents test {folder}")


@app.command("test")
def try_out(
    folder: Folder,
    games: Annotated[
        int, typer.Option(metavar="N", min=1, max=1000, help="Every second one as the spy.")
    ] = 2,
    players: Annotated[int | None, typer.Option(metavar="N", help="The number of seats.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Deal the same games again.")] = None,
    team: Team = "",
    install: Install = False,
    trusted: Trusted = False,
) -> None:
    """Play an agent against house players, and show its tracebacks, prints and tokens. Nothing is rated."""
    screen, handin = Screen(), Handin(folder, team, install, trusted)
    first = secrets.randbelow(10**6) if seed is None else seed

    async def work(arena: Arena) -> int:
        screen.say(arena.language.summary(), "dim")
        defaults = 0
        async with aclosing(practise(arena, handin, games, players, first)) as played:
            async for practice in played:
                _show(screen, practice)
                defaults += practice.defaults
        return defaults

    try:
        with TemporaryDirectory() as scratch:
            settings = load_settings()
            if _data_would_land_in(folder, settings):
                settings = settings.model_copy(update={"data_dir": Path(scratch)})
            defaults = session.run(work, settings=settings)
    except Unfit as unfit:
        _quote(screen, unfit.trace, "red")
        raise
    if defaults:
        raise Refusal(
            f"Moves lost: {defaults}. The causes are above. Deal the same games with --seed {first}."
        )
    screen.line()
    screen.say("It lost no move.", "green")


@app.command()
def add(
    folder: Folder,
    agent_id: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="Its id here. Left out: from its team's name.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Take it as a resubmission.")] = False,
    team: Team = "",
    install: Install = False,
    trusted: Trusted = False,
    as_json: JsonFlag = False,
) -> None:
    """Check a submission, and add a copy of it under its team's name."""
    handin, settings = Handin(folder, team, install, trusted), load_settings()
    if _data_would_land_in(folder, settings) and any(settings.data_dir.glob("*")):
        raise Refusal(
            f"DATA_DIR ({settings.data_dir}) is one of the submission's own folders. "
            "Run this where you run the bot, and give the submission's path."
        )

    async def work(arena: Arena) -> None:
        added = await agents.add(arena, handin, agent_id=agent_id, replacing=replace)
        if as_json:
            print_json(roster.document(added))
            return
        screen = Screen()
        screen.say(f"Added {added.name}, as {added.id}.")
        screen.say(arena.language.summary(), "dim")
        screen.say("Run a competition with: bluffhouse tournament spyfall --agents --games 200", "dim")

    session.run(work)


@app.command("list")
def list_agents(as_json: JsonFlag = False) -> None:
    """List the agents."""
    everyone = session.run(agents.listed)
    if as_json:
        print_json([roster.document(each) for each in everyone])
    elif everyone:
        rows = ([a.id, a.name, a.status, "yes" if entrants.spec_of(a).trusted else "no"] for a in everyone)
        Screen().table(["Id", "Team", "Status", "Trusted"], rows)
    else:
        Screen().say("No agents yet. Write one with `agents new`, and add it with `agents add`.")


@app.command()
def remove(agent_id: Annotated[str, typer.Argument(metavar="ID", help="An id from `agents list`.")]) -> None:
    """Take an agent out of play, and delete the copy of its code. Its games and ratings stay."""
    gone = session.run(lambda arena: agents.remove(arena, agent_id))
    Screen().say(f"Removed {gone.name}. Its games and ratings stay.")


def _data_would_land_in(folder: Path, settings: Settings) -> bool:
    """A team that works in its own folder may well have a `data` folder of its own."""
    data = settings.data_dir.resolve()
    return data.is_relative_to(folder.resolve()) and not (data / DATABASE_FILE).exists()


def _show(screen: Screen, practice: Practice) -> None:
    seat, story = practice.seat, Story(screen, practice.numbering)
    screen.heading(f"{practice.team} plays {seat.name}, as a {seat.role}")
    numbers = ", ".join(f"{name} {number}" for number, name in enumerate(practice.numbering))
    screen.hang(Text(), story.paint(f"Its numbers for the players: {numbers}."))
    traces: set[str] = set()
    for number, (_, events) in enumerate(groupby(visible(practice.events, seat.name), lambda e: e.chapter)):
        story.tell(events)
        for note in practice.notes:
            if note.call.round == number:
                _show_note(screen, note, traces)
    screen.line()
    by_round = ", ".join(f"{used} in round {number}" for number, used in practice.tokens.items())
    screen.say(f"Tokens, of {TOKENS_A_ROUND:,} a round: {by_round or 'none used'}.")
    screen.say(f"Points: {practice.points:g}. Moves lost: {practice.defaults}.", "bold")


def _show_note(screen: Screen, note: Note, traces: set[str]) -> None:
    """A traceback is shown only the first time."""
    style = "red" if note.problem else "dim"
    screen.say(f"{note.call.method} {note.problem or 'printed:'}", style)
    if note.detail not in traces:
        _quote(screen, note.detail, style)
    if note.problem:
        traces.add(note.detail)


def _quote(screen: Screen, text: str, style: str) -> None:
    for line in text.splitlines()[:100]:
        indent = len(line) - len(line.lstrip(" "))
        screen.hang(Text(" " * (2 + min(indent, 40))), plain(line, style))
