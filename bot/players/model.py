"""A language model in a seat."""

from collections.abc import Sequence
from time import monotonic

from bot.players.prompt import THOUGHT, View, legal_tools, system_message, tools
from bot.providers.client import Providers
from bot.providers.meter import Meter
from bot.providers.provider import ProviderDown
from bot.providers.reply import ToolCall
from bot.providers.request import Request
from bot.providers.spec import ModelSpec, Style
from bot.providers.trouble import BAD_REPLY, WRONG_STYLE, Trouble
from games.core import Cause, Choice, Decision, Event, Game, Refusal

_TRIES = 2


class ModelPlayer:
    def __init__(self, game: Game, spec: ModelSpec, providers: Providers, meter: Meter, session: str) -> None:
        self._spec, self._providers, self._meter, self._session = spec, providers, meter, session
        self._system, self._tools = system_message(game), tools(game)
        self._view = View()

    async def start(self) -> None:
        # A provider that has since been removed is reported by `decide`, like any other that is down.
        if self._spec.provider in self._providers.providers:
            await self._providers.connect(self._spec.provider)

    def observe(self, events: Sequence[Event]) -> None:
        self._view.add(events)

    async def decide(self, decision: Decision, seconds: float) -> Choice | Cause:
        deadline, mistake = monotonic() + seconds, ""
        allowed = legal_tools(decision) if self._spec.style is Style.JSON else ()
        for _ in range(_TRIES):
            if (left := deadline - monotonic()) <= 0:
                return Cause.TIMEOUT
            question = self._view.question(decision, mistake)
            request = Request(self._system, self._view.parts(), question, self._tools, allowed, self._session)
            answer = await self._providers.complete(self._spec, request, self._meter, left)
            if isinstance(answer, ToolCall):
                try:
                    return _choice(decision, answer)
                except Refusal as refusal:
                    mistake = str(refusal)
            elif answer.trouble in BAD_REPLY:
                mistake = f"{answer.trouble.capitalize()}. Make one short tool call."
            elif answer.trouble in WRONG_STYLE:
                raise ProviderDown(f"{self._spec.name} must be added again: {answer.trouble}.")
            else:
                return Cause.TIMEOUT if answer.trouble is Trouble.SLOW else Cause.OUTAGE
        return Cause.INVALID

    async def close(self) -> None:
        pass


def _choice(decision: Decision, call: ToolCall) -> Choice:
    thought = call.arguments.get(THOUGHT)
    move = decision.read(call.name, call.arguments, cut=True)
    return Choice(move, thought if isinstance(thought, str) else "")
