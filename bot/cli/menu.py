"""Turns a decision into numbered choices, and a typed line into a move."""

from dataclasses import dataclass, field

from bot.arena import commands
from games.core import Argument, Decision, Offer, Refusal, clean_text

LONGEST_RUN = 11
"""A move with more values than this takes one line of the menu, and asks for the value next."""


@dataclass(frozen=True, slots=True)
class Item:
    offer: Offer
    argument: str | None = None
    value: str = ""

    @property
    def label(self) -> str:
        move = self.offer.move
        return _titled(move.label, self.value) if self.value else move.label + "…" * bool(move.arguments())

    @property
    def hint(self) -> str:
        return self.offer.hints.get(self.value, "")

    def form(self) -> "Form":
        return Form(self.offer, {self.argument: self.value} if self.argument else {})


@dataclass(slots=True)
class Form:
    """A move that is being filled in, one argument at a time."""

    offer: Offer
    given: dict[str, object] = field(default_factory=dict)

    @property
    def question(self) -> Argument | None:
        return next((each for each in self.offer.move.arguments() if each.name not in self.given), None)

    def fill(self, asked: Argument, line: str) -> None:
        if asked.limit and len(line) > asked.limit:
            raise Refusal(f"That has {len(line)} characters, and the limit is {asked.limit}.")
        if asked.limit or not line:
            self.given[asked.name] = line
            return
        values = self.offer.choices.get(asked.name, ())
        if not asked.many:
            self.given[asked.name] = _pick(line, values)
        else:
            parts = line.split() if line.replace(" ", "").isdecimal() else line.split(",")
            self.given[asked.name] = [_pick(part.strip(), values) for part in parts if part.strip()]

    def words(self, asked: Argument) -> str:
        given = self.given[asked.name]
        return ", ".join(given) if isinstance(given, list) else str(given)

    def describe(self) -> str:
        picks = (self.given[a.name] for a in self.offer.move.arguments() if a.required and not a.limit)
        return _titled(self.offer.move.label, ", ".join(map(str, picks)))


def items(decision: Decision, longest_run: float = LONGEST_RUN) -> list[Item]:
    listed = []
    for offer in decision.offers:
        pick = next((each.name for each in offer.move.arguments() if each.required and not each.limit), None)
        if pick and len(offer.choices[pick]) <= longest_run:
            listed += [Item(offer, pick, value) for value in offer.choices[pick]]
        else:
            listed.append(Item(offer))
    return listed


def speech(decision: Decision) -> Offer | None:
    return next((offer for offer in decision.offers if offer.move.command == "say"), None)


def only_speech(decision: Decision) -> bool:
    """There is nothing to choose, so even a number is something to say."""
    return [item.offer for item in items(decision)] == [speech(decision)]


def understand(line: str, decision: Decision, menu: list[Item]) -> Form:
    """The move that a line begins. A number counts in the menu as it was last shown."""
    first, _, rest = line.partition(" ")
    if first.lower() == "/say":
        return _spoken(decision, rest)
    if line.startswith("/"):
        return _named(decision, line[1:]) or _voted(decision, line[1:])
    if not only_speech(decision) and (form := _numbered(first, rest, menu, decision)):
        return form
    named = _named(decision, line)
    if speech(decision) is None:
        return named or _voted(decision, line)
    # In a running chat, "pass" or a name is just something to say.
    return named if named and not named.given and not decision.standing else _spoken(decision, line)


def vote_in_speech(line: str, played: Form, decision: Decision) -> str | None:
    """In a running chat "vote Bea" is talk, though it may well have been meant as a vote."""
    spoken = played.offer == speech(decision) and line.lower().startswith("vote ")
    return line if spoken and _named(decision, line) else None


def _titled(label: str, value: str) -> str:
    """As in "Accuse Bea" and "Go to Admin", but "Do a task: Fix Wiring"."""
    return f"{label}{':' * (label.count(' ') > 1 and bool(value))} {value}".strip()


def _numbered(number: str, rest: str, menu: list[Item], decision: Decision) -> Form | None:
    item = {str(n): item for n, item in enumerate(menu, 1)}.get(number)
    if item and not rest:
        return item.form()
    # "2 What do you wear?" picks whom to ask and asks it, but "2 of us saw it" is only speech.
    if item and item.value and (asked := (form := item.form()).question):
        form.fill(asked, rest)
        return form
    if number.isdecimal() and not rest and menu and not decision.standing:
        raise Refusal(f"Choose a number from 1 to {len(menu)}.")
    return None


def _named(decision: Decision, line: str) -> Form | None:
    wanted = line.casefold()
    for item in [*items(decision, float("inf")), *items(decision, 0)]:
        move = item.offer.move
        spellings = [f"{move.name} {item.value}", f"{move.label} {item.value}", item.label, item.value]
        if wanted in (spelling.strip().casefold() for spelling in spellings if spelling):
            return item.form()
    return None


def _spoken(decision: Decision, line: str) -> Form:
    offer = speech(decision)
    if offer is None:
        raise Refusal(f"This isn't the moment to speak. {decision.prompt}")
    arguments = offer.move.arguments()
    form = Form(offer, {each.name: None for each in arguments if not each.required})
    if pick := next((each for each in arguments if each.required and not each.limit), None):
        first, _, rest = line.partition(" ")
        names = {name.casefold(): name for name in commands.addressees(decision)}
        if addressee := names.get(first.strip("@,:").casefold()):
            form.given[pick.name], line = addressee, rest
    if line:
        form.fill(next(each for each in arguments if each.limit), line)
    return form


def _voted(decision: Decision, line: str) -> Form:
    """The last reading of a line: "vote Bea", or one word where only a vote is open."""
    verb, _, choice = line.partition(" ")
    if verb.lower() != "vote" and (choice or speech(decision) or not commands.ballot(decision)):
        raise Refusal("That isn't a move now. Type a number from the menu, or /help.")
    intent = commands.vote(decision, choice or verb)
    return Form(next(offer for offer in decision.offers if offer.move.name == intent.move), intent.arguments)


def _pick(typed: str, values: tuple[str, ...]) -> str:
    known = {key: value for n, value in enumerate(values, 1) for key in (str(n), value.casefold())}
    if found := known.get(clean_text(typed).casefold()):
        return found
    raise Refusal(f"Type a number from 1 to {len(values)}, or a name from the list.")
