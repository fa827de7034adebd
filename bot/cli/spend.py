"""`bluffhouse spend`: today's spending."""

from dataclasses import asdict

from bot.arena.spend import today, words
from bot.cli import session
from bot.cli.screen import Screen, print_json
from bot.cli.session import JsonFlag

app = session.new_app()


@app.command()
def spend(as_json: JsonFlag = False) -> None:
    """Show today's spending against each cap, and by model."""
    found = session.run(today)
    if as_json:
        print_json(asdict(found))
        return
    groups = {"Server": found.servers, "Host": found.members, "Tournament": found.tournaments}
    rows = [[f"{kind} {key}", use.summary()] for kind, uses in groups.items() for key, use in uses.items()]
    screen = Screen()
    screen.table(["Cap", f"{found.day} (UTC)"], [["The whole bot", found.bot.summary()], *rows])
    if found.models:
        screen.line()
        screen.table(["Model", ">Spent"], ([each, words(cost)] for each, cost in found.models.items()))
    screen.line()
    screen.say("What running games have set aside is not left. Daily caps reset at 00:00 UTC.", "dim")
