"""Tries each of a submission's methods before it is taken, and says what is wrong with it."""

from dataclasses import replace

from pydantic import JsonValue

from bot.players.agents.allowance import Allowance
from bot.players.agents.launcher import Launcher, Streams
from bot.players.agents.line import Call, Lost, Raised, put
from bot.players.agents.player import Entrant
from bot.players.agents.script import ACCUSE, ANSWER, ASK, GUESS, Illegal, check
from games.core import Refusal, clean_text

_TABLES = (("Day Spa", 4), (None, 12))
_QUESTION, _ANSWER = "How long do people stay here?", "It depends on the day."
_HINTS = {
    "ModuleNotFoundError": "If it is a library, list it in requirements.txt and use --install.",
    # The second is how a large library fails to load.
    **dict.fromkeys(("MemoryError", "failed to map segment"), "AGENT_MEMORY_MB sets a seat's memory."),
}


class Unfit(Refusal):
    def __init__(self, message: str, trace: str = "") -> None:
        super().__init__(clean_text(message)[:600])
        self.trace = trace


async def rehearse(entrant: Entrant, launcher: Launcher, allowance: Allowance) -> str:
    """Play two rounds in each role, and give the team's name. An entrant with none must register just one."""
    for number, (location, players) in enumerate(_TABLES):
        async with launcher.seat(entrant.submission) as streams:
            teams = await _try(streams, entrant, allowance, Call(0, "import", (number,)), players, "")
            entrant = replace(entrant, team=_team(teams, entrant.team))
            role = f"As {'a non-spy' if location else 'the spy'} among {players} players, "
            for call in _calls(entrant.team, location, players):
                # Each table has rounds of its own, and so tokens of its own.
                dated = replace(call, round=call.round and call.round + 2 * number)
                await _try(streams, entrant, allowance, dated, players, role)
    return entrant.team


def _calls(team: str, location: str | None, players: int) -> list[Call]:
    votes: JsonValue = [None, 0, *[None] * (players - 2)]
    return [
        Call(0, "__init__", (team, location, players, 20)),
        Call(1, ANSWER, (_QUESTION,)),
        Call(1, "analyze_response", (players - 1, _QUESTION, 0, _ANSWER)),
        *([] if location else [Call(1, GUESS)]),
        Call(1, ACCUSE),
        Call(1, "analyze_voting", (votes,)),
        Call(2, ASK),
        Call(2, "analyze_response", (0, _QUESTION, 1, _ANSWER)),
    ]


async def _try(
    streams: Streams, entrant: Entrant, allowance: Allowance, call: Call, players: int, role: str
) -> JsonValue:
    what = f"{role}{call.method}" if role else "Importing submission.py"
    try:
        result = await put(streams, call, entrant.seconds_for(call), allowance.serve)
        if isinstance(result, Raised):
            hint = next((f" {words}" for sign, words in _HINTS.items() if sign in result.problem), "")
            raise Unfit(f"{what} raised {result.problem}.{hint}", result.trace)
        check(call.method, result.value, players)
    except (Lost, Illegal) as fault:
        raise Unfit(f"{what} {fault}.") from None
    return result.value


def _team(registered: JsonValue, wanted: str) -> str:
    teams = [str(each) for each in registered] if isinstance(registered, list) else []
    if not teams:
        raise Unfit('submission.py registers no agent. Put @register_agent("Team name") above its class.')
    if wanted in teams or (not wanted and len(teams) == 1):
        return wanted or teams[0]
    raise Unfit(f"Choose one of the agents that submission.py registers, with --team: {', '.join(teams)}.")
