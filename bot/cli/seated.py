"""A person's seat at the terminal, for any game: it knows only panels, decisions and offers."""

import asyncio
import sys
from collections.abc import Sequence

from rich.columns import Columns
from rich.console import Group
from rich.padding import Padding
from rich.panel import Panel
from rich.text import Text

from bot.arena.runner import LiveMatch
from bot.cli import menu
from bot.cli.keyboard import Keyboard, Pipe, Prompt
from bot.cli.menu import Form, Item
from bot.cli.rules import show_rules
from bot.cli.screen import WIDEST, Screen, plain
from bot.cli.watching import Watcher
from games.core import Argument, Decision, Event, Refusal, clean_text, visible
from storage.matches import MatchRecord

HELP = (
    "Type a number to choose a move, and plain words to speak. Enter skips a wait. /vote NAME votes, "
    "/panel shows what you know, /menu your choices and /rules the rules. /leave or Ctrl-C leaves, as a loss."
)
CHAT_GAP_SECONDS = 10
"""The match time between a script's lines in a running chat."""
MOST_REFUSALS = 20
"""In a row, from a script, which is then taken to have lost its place."""


class Seated(Watcher):
    def __init__(self, screen: Screen, live: LiveMatch, seat: str) -> None:
        super().__init__(screen, live, seat=seat)
        self.seat = seat
        typing = sys.stdin.isatty() and screen.is_terminal and not screen.stderr
        self._keyboard: Keyboard = Prompt(self._label, self._status) if typing else Pipe()
        self._menu: list[Item] = []
        self._form: Form | None = None
        self._phase, self._goal = live.shown.phase, live.panel(seat).summary
        self._decision_id: str | None = None
        """The decision that the menu and the form are for."""
        self._offered = self._hurrying = self._gone = False
        self._next_line_at = float("inf")
        self._refusals = 0
        self._ready = asyncio.Event()

    async def caught_up(self) -> None:
        """A private phase that asks for nothing would pass in seconds, so it waits for Enter instead."""
        decision = self._decision
        if self.live.shown.phase.quiet and decision and not decision.due:
            self._ready.clear()
            if not (self._keyboard.scripted or self._gone):
                await self._ready.wait()

    async def follow(self, playing: asyncio.Task[MatchRecord]) -> None:
        self.screen.line()
        self._show_panel()
        self.screen.say(HELP, "dim")
        reading: asyncio.Task[str | None] | None = None
        with self._keyboard.attached():
            try:
                while not (playing.done() or self._gone):
                    self._catch_up()
                    if reading is None and self._wants_line():
                        reading = asyncio.create_task(self._keyboard.read())
                        reading.add_done_callback(lambda _: self.refresh())
                    if self._hurrying or reading is None:
                        self.live.hurry()
                    await self.wait_for_news()
                    if reading and reading.done():
                        line, reading = reading.result(), None
                        await self._hear(line)
            finally:
                self._ready.set()
                if reading:
                    reading.cancel()
                    await asyncio.wait([reading])
        await super().follow(playing)

    # What is shown.

    @property
    def _decision(self) -> Decision | None:
        return self.live.shown.decisions.get(self.seat)

    def worth_telling(self, events: Sequence[Event]) -> Sequence[Event]:
        # The opening panel has just said it.
        return [each for each in super().worth_telling(events) if not each.text.endswith(self._goal)]

    def _catch_up(self) -> None:
        if self.tell_news():
            self._hurrying = False
        phase, decision = self.live.shown.phase, self._decision
        if phase.id != self._phase.id:
            if self._phase.quiet and not phase.quiet and decision:
                self._show_panel()
            self._offered, self._hurrying, self._next_line_at = False, False, float("inf")
        self._phase = phase
        if self._decision_id != (now := decision.id if decision else None):
            if self._form:
                self.screen.say("That moment has passed.", "yellow")
            self._decision_id, self._menu, self._form = now, [], None
        if decision and not (self._offered or self._form) and (decision.due or not phase.quiet):
            self._show_menu(decision)

    def _show_panel(self) -> None:
        panel, paint = self.live.panel(self.seat), self.story.paint
        lines: list[Text | Padding] = [paint(panel.summary)]
        narrated = {event.text for event in visible(self.live.events(), self.seat)}
        for section in (each for each in panel.sections if not narrated.issuperset(each.lines)):
            lines += [plain(section.title, "bold"), *(Padding.indent(paint(x), 2) for x in section.lines)]
        title, width = paint(panel.title, "bold"), min(self.screen.width, WIDEST)
        self.screen.print(Panel(Group(*lines), title=title, title_align="left", width=width))

    def _show_menu(self, decision: Decision) -> None:
        self._offered, self._menu = True, menu.items(decision)
        self.screen.line()
        if self._phase.quiet:
            self._ask(self.live.panel(self.seat).summary)
        else:
            self._ask(decision.prompt)
        if not menu.only_speech(decision):
            self._show_choices([(item.label, item.hint) for item in self._menu])

    def _show_question(self, form: Form, asked: Argument) -> None:
        notes = ["several, with commas"] * asked.many + [
            f"Enter {'goes back' if asked.required else 'skips'}"
        ]
        self._ask(f"{asked.label} ({'; '.join(notes)})")
        values = form.offer.choices.get(asked.name, ())
        self._show_choices([(value, form.offer.hints.get(value, "")) for value in values])

    def _ask(self, words: str) -> None:
        self.screen.hang(Text("▶ ", "bold yellow"), self.story.paint(words, "bold"))

    def _show_choices(self, choices: Sequence[tuple[str, str]]) -> None:
        rows = [
            (Text.assemble((f"{number:>3} ", "bold yellow")), self.story.paint(label), plain(hint, "dim"))
            for number, (label, hint) in enumerate(choices, 1)
        ]
        if any(hint for _, hint in choices):
            for number, label, hint in rows:
                fits = (number + label + hint).cell_len + 2 <= min(self.screen.width, WIDEST)
                self.screen.hang(number, Text("  " if fits or not hint else "\n").join([label, hint]))
        elif rows:
            cells = [number + label for number, label, _ in rows]
            self.screen.print(Columns(cells, padding=(0, 2)), width=min(self.screen.width, WIDEST))

    def _label(self) -> str:
        if asked := self._form and self._form.question:
            return f"{asked.label}> "
        idle = self._phase.quiet and self._decision and not (self._decision.due or self._ready.is_set())
        return f"{self.seat}{' (Enter goes on)' if idle else ''}> "

    def _status(self) -> str:
        phase, decision = self.live.shown.phase, self._decision
        minutes, seconds = divmod(int(self.live.seconds_left()), 60)
        if decision and decision.due:
            return f" Your move · {minutes}:{seconds:02} left · /help"
        if decision and phase.quiet:
            return " " + clean_text(f"{decision.prompt} · /menu to change")
        if decision:
            return " " + clean_text(" · ".join([f"{minutes}:{seconds:02} left", *phase.tally, "Enter skips"]))
        return " " + clean_text(phase.prompt)

    # What is typed.

    def _wants_line(self) -> bool:
        decision = self._decision
        if not self._keyboard.scripted or self._form or (decision and decision.due):
            return True
        return bool(decision) and not self._phase.quiet and self.live.seconds_left() <= self._next_line_at

    async def _hear(self, typed: str | None) -> None:
        line = "/leave" if typed is None or self._refusals >= MOST_REFUSALS else clean_text(typed)
        if self._keyboard.scripted:
            self.screen.say(f"> {line[:400]}", "dim")
            self._next_line_at = self.live.seconds_left() - CHAT_GAP_SECONDS
        try:
            await self._obey(line)
        except Refusal as refusal:
            self._refusals += self._keyboard.scripted
            self.screen.say(str(refusal), "yellow")

    async def _obey(self, line: str) -> None:
        match line.lower():
            case "/leave" | "/quit" | "/exit":
                self._gone = True
                await self.live.leave(self.seat)
            case "/help" | "/?":
                self.screen.say(HELP, "dim")
            case "/panel":
                self._show_panel()
            case "/rules":
                show_rules(self.screen, self.live.game)
            case "/menu":
                self._form = None
                self._show_menu(self.live.decision(self.seat))
            case "" if not self._form:
                self._go_on()
                if self._decision and self._decision.due:
                    raise Refusal("It's your move. /menu shows your choices.")
            case _:
                await self._move(line)

    def _go_on(self) -> None:
        self._hurrying = True
        self._ready.set()

    async def _move(self, line: str) -> None:
        # Named by its id, so that a line meant for one moment is never played in the next.
        decision = self.live.decision(self.seat, self._decision_id)
        form = self._form
        if form and (asked := form.question):
            if asked.required and not line:
                self._form = None
                self._show_menu(decision)
                return
            form.fill(asked, line)
            if line and form.question and not self._keyboard.scripted:
                # The prompt has wiped what was typed, and the next question would leave no trace of it.
                self.screen.hang(Text("  "), self.story.paint(form.words(asked), "dim"))
        else:
            form = menu.understand(line, decision, self._menu)
        if asked := form.question:
            self._form = form
            self._show_question(form, asked)
            return
        self._form = None
        # A move that was asked for needs no push, and may itself bring on the next wait.
        unasked = self._phase.quiet and not decision.due
        await self.live.move(self.seat, decision.id, form.offer.move.name, form.given)
        self._refusals = 0
        if unasked:
            self._go_on()
        # Speech confirms itself, unless the game holds it back for now.
        if form.offer.move.command != "say" or not self.tell_news():
            self.screen.say(f"✓ {form.describe()}", "green")
        if meant := menu.vote_in_speech(line, form, decision):
            self.screen.say(f"That was only said aloud. To cast the vote, type /{meant}", "yellow")
