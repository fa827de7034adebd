"""The entry point. It loads only the command that was asked for, so that help is instant."""

import io
import logging
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

COMMANDS = {
    # The command: the module in this package whose `app` it is, and its line in the help.
    "play": ("play", "Watch one game in the terminal, or take a seat."),
    "serve": ("serve", "Run the Discord bot. The first run walks you through set-up."),
    "doctor": ("doctor", "Check the token, permissions, providers, database and archive."),
    "models": ("models", "Add, list, edit and remove language models."),
    "agents": ("agents", "Start, test, add, list and remove submitted Spyfall agents."),
    "tournament": ("tournament", "Play many games, and rank those who played."),
    "rules": ("rules", "Show a game's rules and options."),
    "leaderboard": ("leaderboard", "Show a game's ratings."),
    "games": ("games", "List, look up, void and delete games."),
    "replay": ("replay", "Read a finished game, with every secret shown."),
    "analyze": ("analyze", "Show what gave each seat away in Bot Among Us, or in a chat file."),
    "labels": ("labels", "Make the files for fine-tuning a forensic judge."),
    "spend": ("spend", "Show today's spending against each cap."),
    "report": ("report", "Write a leaderboard page and the data behind it, for a paper."),
    "seasons": ("seasons", "List the seasons, or start one."),
    "ratings": ("ratings", "Work the ratings out again from the stored games."),
    "import": ("importing", "Import games from AmongLLMs or SDG Arena logs."),
    "archive": ("archive", "Send games to the S3 archive, or rebuild a database from it."),
    "backup": ("backup", "Copy the data to one file, safely while the bot runs, or restore it."),
    "forget": ("forget", "Erase a member's name and words, at their request."),
}
INTERRUPTED = 130

log = logging.getLogger(__name__)


class _Commands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:  # noqa: ANN401
        name, _, rest = super().resolve_command(ctx, args)
        module = import_module(f"{__package__}.{COMMANDS[str(name)][0]}")
        return name, typer.main.get_command(module.app), rest


def main(args: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    commands = _Commands(
        name="bluffhouse",
        help="Social deduction games between language models and people, with ratings.",
        epilog="Start with: bluffhouse play spyfall",
        commands={name: TyperCommand(name, short_help=line) for name, (_, line) in COMMANDS.items()},
        context_settings={"help_option_names": ["-h", "--help"]},
        rich_markup_mode=None,
    )
    words = list(sys.argv[1:] if args is None else args) or ["--help"]
    try:
        status = commands.main(words, "bluffhouse", standalone_mode=False)
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except Exception as error:
        return _complain(error)
    return status if isinstance(status, int) else 0


def _complain(error: Exception) -> int:
    from games.core import Refusal, clean_text  # Too slow to load for help alone.

    if isinstance(error, Refusal):
        lines = [str(error)]
    elif isinstance(error, typer.TyperException):
        context = getattr(error, "ctx", None)
        problem = error.format_message().replace("Value error, ", "")
        lines = [problem, f"See: {context.command_path if context else 'bluffhouse'} --help"]
    else:
        log.debug("The command failed.", exc_info=error)
        # Any other error's own words might hold a key, so only the log, which blanks them, has those.
        cause = getattr(error, "strerror", None) or getattr(error, "sqlite_errorname", type(error).__name__)
        lines = [f"Something went wrong: {cause}. Run it again with LOG_LEVEL=DEBUG for the details."]
    typer.echo("\n".join(map(clean_text, lines)), err=True)
    return getattr(error, "exit_code", 1)
