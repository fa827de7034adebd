"""What a model is told: the rules, its seat's view, and the decision."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from assets import read_text
from bot.providers.request import Json, Tool
from games.core import Decision, Event, Game, Move, Thought, clean_text

THOUGHT = "thought"
_THOUGHT_LENGTH = 300
_TEMPLATE_MARK = re.compile(r"<(?=[|｜/A-Za-z])|\[(?=/?[A-Z_]{4,}\])")
"""The start of what a server could read as its chat template's own token, such as <|im_start|> or [INST]."""


class View:
    """A seat's view of the match. It only grows, and a part once given out never changes."""

    def __init__(self) -> None:
        self._parts: tuple[str, ...] = ()
        self._fresh: list[str] = []
        self._thought = ""

    def add(self, events: Iterable[Event]) -> None:
        for event in events:
            if event.kind == Thought.kind:
                self._thought = event.speech
            elif event.speech:
                lead = clean_text(event.text or event.speaker or "").removesuffix(":")
                self._fresh.append(f"{lead}: {_quoted(event.speech)}\n")
            elif event.text:
                self._fresh.append(f"{clean_text(event.text)}\n")

    def parts(self) -> tuple[str, ...]:
        """The view so far. What is new since it was last asked for becomes one more part."""
        if self._fresh:
            self._parts += ("".join(self._fresh),)
            self._fresh = []
        return self._parts

    def question(self, decision: Decision, mistake: str = "") -> str:
        legal = {offer.move.name: dict(offer.choices) for offer in decision.offers}
        lines = [
            f"Your last thought: {_quoted(self._thought)}" if self._thought else "",
            f"{decision.seat}, decide: {clean_text(decision.prompt)}",
            f"Your last reply was not accepted. {mistake}" if mistake else "",
            f"Legal moves: {json.dumps(legal, ensure_ascii=False)}",
        ]
        return "\n" + "\n".join(filter(None, lines))


def system_message(game: Game) -> str:
    return f"{game.instructions.strip()}\n\n{read_text('prompts/player.txt').strip()}"


def user_message(events: Iterable[Event], decision: Decision) -> str:
    """The events must already be filtered for the decision's seat."""
    view = View()
    view.add(events)
    return "".join(view.parts()) + view.question(decision)


@lru_cache(maxsize=16)
def tools(game: Game) -> tuple[Tool, ...]:
    """Every move, with no list of values: a tool that changed would empty the provider's cache."""
    return tuple(_tool(move, None) for move in game.moves)


def legal_tools(decision: Decision) -> tuple[Tool, ...]:
    return tuple(_tool(offer.move, offer.choices) for offer in decision.offers)


def _tool(move: type[Move], choices: Mapping[str, tuple[str, ...]] | None) -> Tool:
    # The thought comes first, so that a model can think before it commits.
    properties: dict[str, Json] = {THOUGHT: {"type": "string"}}
    if choices is not None:
        properties[THOUGHT]["maxLength"] = _THOUGHT_LENGTH
    for argument in move.arguments():
        schema: Json = {"type": "string"}
        if argument.limit is not None:
            schema["maxLength"] = argument.limit
        elif choices is not None:
            if not choices.get(argument.name):
                continue
            schema["enum"] = choices[argument.name]
        if choices is not None and argument.limit is not None and argument.required:
            schema["minLength"] = 1
        properties[argument.name] = {"type": "array", "items": schema} if argument.many else schema
    required = tuple(argument.name for argument in move.arguments() if argument.required)
    return Tool(move.name, clean_text(move.__doc__ or move.label), properties, required)


def _quoted(speech: str) -> str:
    quoted = json.dumps(clean_text(speech), ensure_ascii=False)
    return _TEMPLATE_MARK.sub(lambda mark: f"\\u{ord(mark[0]):04x}", quoted)
