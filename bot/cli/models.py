"""`bluffhouse models`: the language models that play."""

from typing import Annotated

import typer
from rich.text import Text

from bot.arena import roster
from bot.arena.roster import Details, Tuning
from bot.cli import session
from bot.cli.screen import Screen, plain, print_json
from bot.cli.session import JsonFlag
from bot.providers.spec import Effort, Style
from storage.competitors import Availability, Competitor, Kind

app = session.new_app("Add, list, edit and remove language models.")
PRICE_HEADER = "Price a million tokens"

Id = Annotated[str, typer.Argument(metavar="ID", help="An id from `models list`.")]
Name = Annotated[str | None, typer.Option(metavar="TEXT", help="What boards call it.")]
Vendor = Annotated[str | None, typer.Option(metavar="TEXT", help="Who made it.")]
Colour = Annotated[str | None, typer.Option("--colour", "--color", metavar="HEX", help="Such as '#10a37f'.")]
PriceOption = Annotated[
    str | None, typer.Option(metavar="IN,OUT", help="US dollars for a million tokens, or 0 for free.")
]


@app.command()
def add(
    model: Annotated[str, typer.Argument(metavar="PROVIDER:MODEL", help="As `models search` lists it.")],
    model_id: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="Its id here. Left out: PROVIDER:MODEL.")
    ] = None,
    name: Name = None,
    vendor: Vendor = None,
    colour: Colour = None,
    price: PriceOption = None,
    effort: Annotated[Effort | None, typer.Option(help="How hard it reasons.")] = None,
    temperature: Annotated[float | None, typer.Option(metavar="T", help="From 0 to 2.")] = None,
    max_output_tokens: Annotated[
        int | None, typer.Option(metavar="N", help="The most for one reply, reasoning included.")
    ] = None,
    style: Annotated[Style | None, typer.Option(help="How to ask for moves. Left out: what works.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Try a model once, and add it. With other request settings it is another competitor, under an --id."""
    tuning = Tuning(effort=effort, temperature=temperature, max_output_tokens=max_output_tokens, style=style)
    details = _details(name, vendor, colour, price)
    added = session.run(
        lambda arena: roster.add(arena, model, model_id=model_id, tuning=tuning, details=details)
    )
    _report(
        added, as_json, *welcome(added), f"Try it: bluffhouse play spyfall --models {added.id},house-hard"
    )


@app.command("list")
def list_models(
    removed: Annotated[bool, typer.Option("--all", help="List removed models too.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the models and house players."""
    everyone = session.run(lambda arena: roster.listed(arena, removed=removed))
    if as_json:
        print_json([roster.document(each) for each in everyone])
        return
    screen = Screen()
    screen.table(["Id", "Name", "Status", PRICE_HEADER], map(_row, everyone))
    if all(each.kind == Kind.HOUSE for each in everyone):
        screen.say("No models yet. Find one with `models search`, and add it with `models add`.", "dim")


@app.command()
def search(
    words: Annotated[list[str] | None, typer.Argument(metavar="WORDS", help="Parts of its name.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="The most to list.")] = 25,
    as_json: JsonFlag = False,
) -> None:
    """Look through your providers' models and prices."""
    found = session.run(lambda arena: roster.suggest(arena, " ".join(words or ()), limit))
    if as_json:
        print_json([{"model": s.model, "name": s.name, "price": s.price and dict(s.price)} for s in found])
    elif found:
        Screen().table(["Model", PRICE_HEADER], ([s.model, roster.price_words(s.price)] for s in found))
    else:
        Screen().say("Your providers list no such model. `models add` takes unlisted ones too.")


@app.command()
def edit(
    model_id: Id,
    name: Name = None,
    vendor: Vendor = None,
    colour: Colour = None,
    price: PriceOption = None,
    enabled: Annotated[bool | None, typer.Option("--enable/--disable", help="Whether it may play.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Change a model's name, vendor, colour or price, or rest it."""
    details = _details(name, vendor, colour, price, enabled)
    changed = session.run(lambda arena: roster.edit(arena, model_id, details))
    _report(changed, as_json, f"Saved {changed.id}: {changed.name}, {changed.status}.")


@app.command()
def remove(model_id: Id, as_json: JsonFlag = False) -> None:
    """Take a model out of play. Its games and ratings stay."""
    gone = session.run(lambda arena: roster.remove(arena, model_id))
    _report(gone, as_json, f"Removed {gone.id}. Its games and ratings stay, and adding it again restores it.")


def welcome(model: Competitor) -> list[str]:
    price = roster.spec_of(model).price
    remedy = f"To set one: bluffhouse models edit {model.id} --price IN,OUT"
    unknown = f"Its price is unknown, so token caps apply. {remedy}"
    return [f"Added {model.id}.", f"{PRICE_HEADER}: {roster.price_words(price)}." if price else unknown]


def _details(
    name: str | None, vendor: str | None, colour: str | None, price: str | None, enabled: bool | None = None
) -> Details:
    read = None if price is None else roster.read_price(price)
    return Details(name=name, vendor=vendor, colour=colour, price=read, enabled=enabled)


def _report(model: Competitor, as_json: bool, *lines: str) -> None:
    if as_json:
        print_json(roster.document(model))
    else:
        Screen().print(*map(plain, lines), sep="\n", soft_wrap=True)


def _row(each: Competitor) -> list[str | Text]:
    return [
        each.id,
        plain(f"{each.name} ({each.vendor})" if each.vendor else each.name, each.colour or ""),
        Text(each.status, "green" if each.status == Availability.ACTIVE else "yellow"),
        roster.price_words(roster.spec_of(each).price) if each.kind == Kind.MODEL and each.spec else "",
    ]
