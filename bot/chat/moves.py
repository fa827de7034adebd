"""A game's offers as buttons, selects and forms, and the moves that they make."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import ceil
from typing import TYPE_CHECKING, Any

import discord
from discord import ui

from bot.chat import spectators
from bot.chat.answers import Interaction, acknowledge, explain, is_on_own_screen, open_form, tell
from bot.chat.controls import MOST_OPTIONS, Control
from bot.chat.text import cut, escape
from bot.chat.wire import TROUBLE, persist
from games.core import Argument, Decision, Move, Offer, Refusal

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse
    from bot.chat.table import Table

ROWS = ROW_WIDTH = 5
MOST_BUTTONS = 12
"""For one offer. More values than this are easier to find in a select."""
SHORT_LABEL = 22
_ADDRESS = r"(?P<match>[^:]+):(?P<decision>[^:]+):(?P<move>[^:=]+)"
_FORM = re.compile(f"form:{_ADDRESS}")


class MoveControl(Control, template=rf"move:{_ADDRESS}(?:=(?P<value>.+)|:\d+)?"):
    """Plays its move with its value, or opens a form for a move that needs more."""

    async def act(self, interaction: Interaction, found: re.Match[str]) -> None:
        if await spectators.divert(interaction, found["match"]):
            return
        table, seat = interaction.client.venue.seat(interaction, found["match"])
        offer = _offer(table.live.decision(seat, found["decision"]), found["move"])
        arguments, values = offer.move.arguments(), [found["value"]] if found["value"] else self.picked
        if arguments and not values:
            address = f"{found['match']}:{found['decision']}:{found['move']}"
            await open_form(interaction, _form(f"form:{address}", seat, offer))
        else:
            given = {arguments[0].name: values[0]} if arguments else {}
            await play(interaction, table, seat, found["decision"], found["move"], given)


def controls(
    match_id: str, decision_id: str, offers: Sequence[Offer], *, spare: int = 1, compact: bool = False
) -> list[ui.Item[Any]]:
    """As many one-tap buttons as fit beside `spare` others. If compact, one button an offer."""
    listed = {offer.move.name: values for offer in offers if not compact and (values := _values(offer))}
    buttons = {
        name: values
        for name, values in listed.items()
        if len(values) <= MOST_BUTTONS and all(len(f"{decision_id}{name}{each}") <= 80 for each in values)
    }

    def rows() -> int:
        singles = len(offers) - len(listed) + sum(map(len, buttons.values())) + spare
        return ceil(singles / ROW_WIDTH) + sum(len(_pages(listed[name])) for name in listed.keys() - buttons)

    while rows() > ROWS and buttons:
        del buttons[max(buttons, key=lambda name: len(buttons[name]))]
    if rows() > ROWS and not compact:
        return controls(match_id, decision_id, offers, spare=spare, compact=True)

    made: list[ui.Item[Any]] = []
    for offer in offers:
        move = offer.move
        address = f"move:{match_id}:{decision_id}:{move.name}"
        style = discord.ButtonStyle.primary if offer is offers[0] else discord.ButtonStyle.secondary
        if move.name in buttons:
            values = buttons[move.name]
            verb = f"{move.label} " if len(move.label) + max(map(len, values)) < SHORT_LABEL else ""
            made += [MoveControl.button(f"{address}={each}", f"{verb}{each}", style) for each in values]
        elif move.name in listed:
            pages = _pages(listed[move.name])
            for number, page in enumerate(pages):
                select = _select(f"{address}:{number}", page, offer.hints)
                span = f": {page[0].split()[0]}–{page[-1].split()[0]}" if len(pages) > 1 else "…"
                select.placeholder = cut(f"{move.label}{span}", 150)
                made.append(MoveControl(select))
        else:
            made.append(MoveControl.button(address, move.label, style))
    return made


async def play(
    interaction: Interaction,
    table: "Table",
    seat: str,
    decision_id: str | None,
    name: str,
    given: Mapping[str, object],
) -> None:
    """Make a member's move, and tell them so unless they are about to see it."""
    await acknowledge(interaction)
    chatting = table.is_free_chat()
    move = await table.live.move(seat, decision_id, name, given)
    seen_at_once = chatting and move.command == "say"
    if is_on_own_screen(interaction):
        table.panels.adopt(seat, interaction)
    elif seen_at_once and interaction.type == discord.InteractionType.application_command:
        with suppress(*TROUBLE):  # The line is in, and an apology would have them say it again.
            await persist(interaction.delete_original_response)
    elif not seen_at_once:
        await tell(interaction, f"✅ {_receipt(move)}")


def _receipt(move: Move) -> str:
    values = (getattr(move, argument.name) for argument in move.arguments())
    details = (", ".join(value) if isinstance(value, tuple) else value for value in values if value)
    return " · ".join([f"**{move.label}**", *(escape(detail, 500) for detail in details)])


def _offer(decision: Decision, name: str) -> Offer:
    if offer := next((each for each in decision.offers if each.move.name == name), None):
        return offer
    raise Refusal(f"You can't do that now. {decision.prompt}")


def _values(offer: Offer) -> tuple[str, ...]:
    """The choices of a move that takes one value and nothing else."""
    match offer.move.arguments():
        case [Argument(limit=None, many=False) as only]:
            return offer.choices.get(only.name, ())
    return ()


def _pages(values: Sequence[str]) -> list[Sequence[str]]:
    size = ceil(len(values) / ceil(len(values) / MOST_OPTIONS))
    return [values[start : start + size] for start in range(0, len(values), size)]


def _select(custom_id: str, values: Sequence[str], hints: Mapping[str, str]) -> ui.Select[Any]:
    options = [discord.SelectOption(label=v, description=cut(hints.get(v, ""), 100) or None) for v in values]
    return ui.Select(custom_id=custom_id, options=options)


def _form(custom_id: str, seat: str, offer: Offer) -> ui.Modal:
    form = ui.Modal(title=cut(f"{offer.move.label} as {seat}", 45), custom_id=custom_id)
    for argument in offer.move.arguments():
        label = cut(argument.label, 45)
        if argument.limit:
            box: ui.TextInput[Any] = ui.TextInput(
                custom_id=argument.name,
                style=discord.TextStyle.paragraph,
                max_length=argument.limit,
                required=argument.required,
            )
            form.add_item(ui.Label(text=label, component=box))
        elif values := offer.choices.get(argument.name):
            pages = _pages(values)
            for number, page in enumerate(pages):
                select = _select(f"{argument.name}:{number}", page, offer.hints)
                select.required = argument.required and len(pages) == 1
                select.min_values, select.max_values = int(select.required), len(page) if argument.many else 1
                form.add_item(ui.Label(text=label, component=select))
    # Its answer is read from the interaction alone, so a form that was open during a restart still works.
    form.stop()
    return form


async def _on_form(interaction: Interaction) -> None:
    data: Mapping[str, Any] = interaction.data or {}
    if not (found := _FORM.fullmatch(data.get("custom_id", ""))):
        return
    try:
        given: dict[str, Any] = {}
        for field in (label["component"] for label in data["components"]):
            name = field["custom_id"].partition(":")[0]
            given[name] = (
                field["value"] if "value" in field else given.get(name, []) + field.get("values", [])
            )
        table, seat = interaction.client.venue.seat(interaction, found["match"])
        for argument in _offer(table.live.decision(seat, found["decision"]), found["move"]).move.arguments():
            if not argument.many and isinstance(picked := given.get(argument.name), list):
                given[argument.name] = next(iter(picked), None)
        await play(interaction, table, seat, found["decision"], found["move"], given)
    except Exception as error:
        await explain(interaction, error)


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(MoveControl)
    bot.add_listener(_on_form, "on_interaction")
