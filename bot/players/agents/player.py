"""A submitted agent in a seat."""

import asyncio
import hmac
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass

from bot.players.agents.allowance import Allowance
from bot.players.agents.launcher import Launcher, Streams
from bot.players.agents.line import Call, Hung, Lost, Raised, Returned, put
from bot.players.agents.script import Illegal, Script
from bot.players.agents.submission import Submission
from games.core import Cause, Choice, Decision, Event
from games.spyfall.facts import Briefing

STARTING_TIMES = 6
"""Importing and `__init__` may each take this many times as long as another call."""
_MOST_HANGS = 2
"""Of one method in one match. After that it is not called, so that nobody waits for it again."""


@dataclass(frozen=True, slots=True)
class Note:
    """What a team would want to know of a call."""

    call: Call
    problem: str = ""
    detail: str = ""
    """What it printed, or its traceback."""


@dataclass(frozen=True, slots=True)
class Entrant:
    submission: Submission
    team: str
    seconds: float
    """For each call."""

    def seconds_for(self, call: Call) -> float:
        return self.seconds * (1 if call.round else STARTING_TIMES)


class _Fault(Exception):
    def __init__(self, cause: Cause) -> None:
        self.cause = cause


class AgentPlayer:
    def __init__(
        self,
        entrant: Entrant,
        launcher: Launcher,
        allowance: Allowance,
        seed: int,
        report: Callable[[Note], None],
    ) -> None:
        self._entrant, self._launcher, self._allowance = entrant, launcher, allowance
        self._seed, self._report = seed, report
        self._script: Script
        self._process = AsyncExitStack()
        self._streams: Streams | None = None
        self._made: set[tuple[int, str]] = set()
        """The calls that this process has had."""
        self._fatal: set[tuple[int, str]] = set()
        self._hangs: Counter[str] = Counter()
        self._turn = asyncio.Lock()
        self._work: set[asyncio.Task[Choice | Cause]] = set()

    @property
    def numbering(self) -> tuple[str, ...]:
        return self._script.names

    async def start(self) -> None:
        self._streams = await self._launch()

    def observe(self, events: Sequence[Event]) -> None:
        for event in events:
            if briefing := event.read(Briefing):
                # Keyed, or an agent could work back from its own seed to the deal.
                secret = self._entrant.submission.secret.read_bytes()
                own = hmac.digest(secret, f"{self._seed}:{briefing.seat}".encode(), "sha256")
                self._script = Script(briefing, self._entrant.team, self._seed, int.from_bytes(own[:4]))
            else:
                self._script.add(event)

    async def decide(self, decision: Decision, seconds: float) -> Choice | Cause:
        # The work outlives a missed deadline, since the agent must still hear everything.
        work = asyncio.create_task(
            self._think(decision, [*self._script.calls], self._script.calls_for(decision))
        )
        self._work.add(work)
        await asyncio.wait([work], timeout=seconds)
        if not work.done():
            # Many quick calls are the agent's own doing.
            return Cause.OUTAGE if self._allowance.waited() > seconds / 2 else Cause.TIMEOUT
        self._work.remove(work)
        return work.result()

    async def close(self) -> None:
        for work in self._work:
            work.cancel()
        await asyncio.gather(*self._work, return_exceptions=True)
        await self._end_process()

    async def _think(self, decision: Decision, history: list[Call], asked: list[Call]) -> Choice | Cause:
        async with self._turn:
            outages = self._allowance.outages
            try:
                await self._catch_up(history)
                answer: Choice | Cause = await self._choose(decision, asked)
            except _Fault as fault:
                answer = fault.cause
            return Cause.OUTAGE if self._allowance.outages > outages else answer

    async def _catch_up(self, history: list[Call]) -> None:
        """Make the calls that this process hasn't had. A fault since the last move costs this one."""
        last_move = next(at for at in reversed(range(len(history))) if "analyze" not in history[at].method)
        first: _Fault | None = None
        for at, call in enumerate(history):
            key = call.round, call.method
            if key in self._made or (call.round and (key in self._fatal or self._given_up(call))):
                continue
            try:
                await self._make(call)
            except _Fault as fault:
                if not call.round:
                    await self._end_process()
                if self._streams is None:
                    raise
                first = first or (fault if at > last_move else None)
        if first:
            raise first

    async def _choose(self, decision: Decision, asked: list[Call]) -> Choice:
        for call in asked:
            returned = await self._make(call)
            try:
                if move := self._script.move(decision, call, returned.value):
                    return Choice(move)
            except Illegal as illegal:
                self._report(Note(call, str(illegal)))
                break
        raise _Fault(Cause.INVALID)

    async def _make(self, call: Call) -> Returned:
        key = call.round, call.method
        if self._given_up(call):
            raise _Fault(Cause.TIMEOUT)
        self._streams = self._streams or await self._launch()
        self._made.add(key)
        try:
            result = await put(self._streams, call, self._entrant.seconds_for(call), self._allowance.serve)
        except BaseException as error:
            # Whatever stopped the call, the process is no longer in step with the line.
            await self._end_process()
            if not isinstance(error, Lost):
                raise
            self._fatal.add(key)
            self._hangs[call.method] += isinstance(error, Hung)
            self._report(Note(call, str(error)))
            raise _Fault(Cause.TIMEOUT if isinstance(error, Hung) else Cause.INVALID) from None
        if result.printed:
            self._report(Note(call, detail=result.printed))
        if isinstance(result, Raised):
            self._report(Note(call, f"raised {result.problem}", result.trace))
            raise _Fault(Cause.INVALID)
        return result

    def _given_up(self, call: Call) -> bool:
        return self._hangs[call.method] >= _MOST_HANGS

    async def _launch(self) -> Streams:
        self._allowance.rewind()
        return await self._process.enter_async_context(self._launcher.seat(self._entrant.submission))

    async def _end_process(self) -> None:
        self._streams = None
        self._made.clear()
        await self._process.aclose()
