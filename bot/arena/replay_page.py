"""A replay as one HTML file, which needs no network and runs no script. Call it off the event loop."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256

from jinja2 import Environment, FunctionLoader, StrictUndefined

import assets
from bot.arena import cards, records, replays
from bot.arena.records import Result
from bot.pictures import style
from bot.pictures.avatars import avatar
from games.core import Event, Game, clean_text, visible


def replay_page(game: Game, result: Result, events: Sequence[Event]) -> str:
    record = result.record
    # Seats go by number in the markup, so that no name is ever part of a class or a style.
    numbers = {seat.name: number for number, seat in enumerate(record.seats)}

    def unseen_by(*shown: Event) -> str:
        return " ".join(f"not-{number}" for name, number in numbers.items() if not visible(shown, name))

    css = (
        templates()
        .get_template("replay.css")
        .render(
            house=style,
            font=assets.read_bytes("fonts/Manrope-Bold.ttf"),
            faces=[avatar(name).data for name in numbers],
        )
    )
    return (
        templates()
        .get_template("replay.html")
        .render(
            css=css,
            css_digest=sha256(css.encode()).digest(),
            game=game,
            record=record,
            played_by=result.played_by,
            numbers=numbers,
            chapters=replays.chapters(replays.lines(events)),
            film=cards.film(game, events),
            votes=cards.votes(game, record, events),
            cost=records.cost(record),
            unseen_by=unseen_by,
            outcome=replays.outcome,
            rating_change=records.rating_change,
        )
    )


@cache
def templates() -> Environment:
    made = Environment(
        loader=FunctionLoader(lambda name: assets.read_text(f"pages/{name}")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: clean_text(value) if type(value) is str else value,
    )
    made.filters["base64"] = lambda data: b64encode(data).decode()
    return made
