"""`bluffhouse rules`: a game's rules and options."""

import json
import re

from rich.markdown import Markdown

from bot.arena.arena import Arena
from bot.cli import session
from bot.cli.screen import WIDEST, Screen
from bot.cli.session import GameArgument
from games.core import Game

app = session.new_app()


@app.command()
def rules(game: GameArgument) -> None:
    """Show a game's rules, and the options that `play --option` takes."""

    async def work(arena: Arena) -> Game:
        return arena.game(game)

    found, screen = session.run(work), Screen()
    show_rules(screen, found)
    if options := found.options.model_fields:
        screen.heading("Options, for play --option NAME=VALUE")
        screen.table(
            ["Name", "Default", "Meaning"],
            (
                [name, "" if field.default is None else json.dumps(field.default), field.description or ""]
                for name, field in options.items()
            ),
        )


def show_rules(screen: Screen, game: Game) -> None:
    # The rules are written for Discord, which keeps a bold title on its own line.
    spaced = re.sub(r"(?m)^\*\*[^*]+\*\*$", "\\g<0>\n", game.rules)
    screen.print(Markdown(spaced), width=min(screen.width, WIDEST))
