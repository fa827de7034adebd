"""`bluffhouse ratings`: working the boards out again."""

from bot.arena import recalculation
from bot.cli import session
from bot.cli.screen import Screen, print_json
from bot.cli.session import JsonFlag

app = session.new_app()


@app.callback()
def ratings() -> None:
    """Work the ratings out again from the stored games."""


@app.command()
def recalculate(as_json: JsonFlag = False) -> None:
    """Rebuild every board from its results, in the order that they came. Safe while games run."""
    boards = session.run(recalculation.recalculate)
    if as_json:
        print_json([board._asdict() for board in boards])
    else:
        Screen().say(f"Boards recalculated: {len(boards)}.")
