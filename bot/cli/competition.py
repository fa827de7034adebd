"""How a competition among agents ends in the terminal."""

from bot.arena.competition import Results, Standing
from bot.cli.screen import Screen


def show_results(screen: Screen, results: Results) -> None:
    screen.line()
    screen.table(
        ["Team", ">Mean points", ">95% interval", ">Seats", ">As spy", ">Named the spy", ">Lost moves"],
        map(_row, results.standings),
    )
    screen.line()
    endings = (
        [ending.replace("-", " ").replace("non ", "non-"), f"{games:,}"]
        for ending, games in results.endings()
    )
    screen.table(["Ending", ">Games"], endings)
    screen.line()
    screen.table([">Rounds", ">Games"], ([str(rounds), f"{games:,}"] for rounds, games in results.lengths()))
    screen.line()
    screen.say("These tables, the chart points.png and each conversation are in the report's folder.", "dim")
    if results.left_out:
        screen.say(f"Unrated or failed games left out: {results.left_out:,}. See: bluffhouse games list")
    screen.say(results.verdict(), "bold")


def _row(each: Standing) -> list[str]:
    return [
        each.team,
        f"{each.mean_points:.2f}",
        f"{each.low:.2f}–{each.high:.2f}",
        f"{each.seats:,}",
        f"{each.spy_turns:,}",
        "–" if each.accuracy is None else f"{each.accuracy:.0%}",
        f"{each.defaults:,}",
    ]
