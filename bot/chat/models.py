"""/models: the operator's roster."""

import asyncio
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from discord import app_commands

from bot.arena import roster
from bot.arena.arena import Arena
from bot.arena.roster import Details, Tuning
from bot.chat.answers import Interaction, tell
from bot.chat.browsing import Screen, page_of, show
from bot.chat.operators import Choices, OperatorCog, OperatorControl, completer, labelled
from bot.chat.text import cut, escape, lines, small
from bot.providers.spec import Effort
from games.core import Refusal
from storage.competitors import Availability, Competitor, Kind

if TYPE_CHECKING:
    from bot.chat.client import Bluffhouse

PATIENCE_SECONDS = 1.5
"""Half of Discord's time for an autocomplete."""
_A_PAGE = 10
_DETAILS = {
    "name": "What boards call it.",
    "vendor": "Who made it.",
    "colour": "Six hex digits, such as #10a37f.",
    "price": "Dollars for a million tokens as IN,OUT, such as 0.25,2. Free is 0.",
}


@completer
async def enrolled(interaction: Interaction, typed: str) -> Choices:
    everyone = await roster.listed(interaction.client.arena)
    models = (each for each in everyone if each.kind != Kind.HOUSE)
    return labelled(((each.id, f"{each.id} · {each.name} · {each.status}") for each in models), typed)


@completer
async def _offered(interaction: Interaction, typed: str) -> Choices:
    cog = interaction.client.get_cog(Models.__cog_name__)
    assert isinstance(cog, Models)
    return await cog.offer(typed)


class RosterPage(OperatorControl, template=r"roster:(?P<page>\d+)"):
    async def operate(self, interaction: Interaction, found: re.Match[str]) -> None:
        await _show_roster(interaction, int(found["page"]))


class Models(OperatorCog, group_name="models", group_description="For the operator: the models that play."):
    def __init__(self, bot: "Bluffhouse") -> None:
        self._bot = bot
        self._fetching: dict[str, asyncio.Task[None]] = {}
        self._failed: set[str] = set()

    @app_commands.command(description="Try a model once, and add it.")
    @app_commands.describe(
        model="As provider:model-id. Prices are for a million tokens.",
        model_id="Its id here. The same model with other settings needs one of its own.",
        effort="How hard it reasons.",
        temperature="From 0 to 2.",
        **_DETAILS,
    )
    @app_commands.rename(model_id="id")
    @app_commands.autocomplete(model=_offered)
    async def add(
        self,
        interaction: Interaction,
        model: str,
        model_id: str | None = None,
        name: str | None = None,
        vendor: str | None = None,
        colour: str | None = None,
        price: str | None = None,
        effort: Effort | None = None,
        temperature: app_commands.Range[float, 0.0, 2.0] | None = None,
    ) -> None:
        tuning, details = (
            Tuning(effort=effort, temperature=temperature),
            _details(name, vendor, colour, price),
        )
        added = await roster.add(self._bot.arena, model, model_id=model_id, tuning=tuning, details=details)
        unpriced = (
            "" if roster.spec_of(added).price else "Token caps apply until `/models edit` sets a price."
        )
        await tell(interaction, lines([f"Added {_entry(added)}", unpriced]))

    @app_commands.command(name="list", description="List the models and house players.")
    async def list_models(self, interaction: Interaction) -> None:
        await _show_roster(interaction, 0)

    @app_commands.command(description="Change a model's name, vendor, colour or price.")
    @app_commands.describe(model="Which model.", **_DETAILS)
    @app_commands.autocomplete(model=enrolled)
    async def edit(
        self,
        interaction: Interaction,
        model: str,
        name: str | None = None,
        vendor: str | None = None,
        colour: str | None = None,
        price: str | None = None,
    ) -> None:
        await self._change(interaction, model, _details(name, vendor, colour, price), "Saved")

    @app_commands.command(description="Keep a model out of new games.")
    @app_commands.describe(model="Which model.")
    @app_commands.autocomplete(model=enrolled)
    async def disable(self, interaction: Interaction, model: str) -> None:
        await self._change(interaction, model, Details(enabled=False), "Disabled")

    @app_commands.command(description="Let a disabled model play again.")
    @app_commands.describe(model="Which model.")
    @app_commands.autocomplete(model=enrolled)
    async def enable(self, interaction: Interaction, model: str) -> None:
        await self._change(interaction, model, Details(enabled=True), "Enabled")

    @app_commands.command(description="Take a model off the roster. Its games and ratings stay.")
    @app_commands.describe(model="Which model.")
    @app_commands.autocomplete(model=enrolled)
    async def remove(self, interaction: Interaction, model: str) -> None:
        gone = await roster.remove(self._bot.arena, model)
        kept = "Its games and ratings stay, and `/models add` restores it."
        await tell(interaction, f"Removed {escape(gone.id)}. {kept}")

    async def offer(self, typed: str) -> Choices:
        """From the lists that arrive in time. A slower one is still fetched, for the next keystroke."""
        arena = self._bot.arena
        for provider in arena.providers.providers:
            if provider not in self._fetching or self._fetching[provider].done():
                self._fetching[provider] = self._bot.spawn(self._fetch(arena, provider))
        if not self._fetching:
            return []
        await asyncio.wait(self._fetching.values(), timeout=PATIENCE_SECONDS)
        ready = [each for each, task in self._fetching.items() if task.done() and each not in self._failed]
        found = []
        # A list may expire between the two looks at it.
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS / 3):
                found = await roster.suggest(arena, typed, among=ready)
        return labelled(
            (s.model, f"{cut(s.model, 70)} · {_price(roster.price_words(s.price))}") for s in found
        )

    async def _fetch(self, arena: Arena, provider: str) -> None:
        try:
            await arena.providers.catalogue(provider)
            self._failed.discard(provider)
        except Refusal:  # `add` names the cause, if the operator goes on.
            self._failed.add(provider)

    async def _change(self, interaction: Interaction, model: str, details: Details, done: str) -> None:
        await tell(interaction, f"{done} {_entry(await roster.edit(self._bot.arena, model, details))}")


def _details(name: str | None, vendor: str | None, colour: str | None, price: str | None) -> Details:
    return Details(name=name, vendor=vendor, colour=colour, price=roster.read_price(price) if price else None)


def _price(words: str) -> str:
    return words.replace("unknown", "price unknown")


def _entry(each: Competitor) -> str:
    priced = each.kind == Kind.MODEL and each.spec
    price = _price(roster.price_words(roster.spec_of(each).price)) if priced else None
    status = "" if each.status == Availability.ACTIVE else f" · {each.status}"
    about = " · ".join(filter(None, [each.id, each.vendor, each.colour, price]))
    return f"**{escape(each.name, 120)}**{status}\n{small(escape(about, 250))}"


async def _show_roster(interaction: Interaction, wanted: int) -> None:
    everyone = sorted(await roster.listed(interaction.client.arena), key=lambda each: each.kind == Kind.HOUSE)
    shown, page, pages = page_of(everyone, wanted, _A_PAGE)
    steps = {"Previous": page - 1, "Next": page + 1}
    buttons = [RosterPage.button(f"roster:{to}", label) for label, to in steps.items() if 0 <= to < pages]
    footer = f"Page {page + 1} of {pages}. Prices are for a million tokens. Add a model with /models add."
    await show(interaction, Screen("Models", "\n".join(map(_entry, shown)), buttons, footer=footer))


async def setup(bot: "Bluffhouse") -> None:
    bot.add_dynamic_items(RosterPage)
    await bot.add_cog(Models(bot))
