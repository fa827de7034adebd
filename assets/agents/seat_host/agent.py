"""What a submission subclasses. An agent is player 0 to itself, and the others are 1 to n_players - 1."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeVar

from .data import Location, redaction_dict  # noqa: F401  `from agent import *` brings these too.
from .nlp import LLMRole, NLPProxy  # noqa: F401
from .util import redact  # noqa: F401


class Agent(ABC):
    @abstractmethod
    def __init__(self, location: Location | None, n_players: int, n_rounds: int, nlp: NLPProxy) -> None:
        """Called once a game. The spy's location is None."""

    @abstractmethod
    async def ask_question(self) -> tuple[int, str]:
        """Whom to ask, and what."""

    @abstractmethod
    async def answer_question(self, question: str) -> str: ...

    @abstractmethod
    async def analyze_response(self, questioner: int, question: str, answerer: int, answer: str) -> None:
        """Every question and its answer, the agent's own too."""

    @abstractmethod
    async def guess_location(self) -> Location | None:
        """Asked of the spy every round. A guess ends the game."""

    @abstractmethod
    async def accuse_player(self) -> int | None: ...

    @abstractmethod
    async def analyze_voting(self, votes: list[int | None]) -> None:
        """Whom each player accused, if the game goes on."""

    @classmethod
    def validate(cls) -> None:
        """Submissions call this on import, so in every seat. The arena tries out the methods only once."""
        if missing := sorted(cls.__abstractmethods__):
            raise TypeError(f"{cls.__name__} lacks {', '.join(missing)}")


_Registered = TypeVar("_Registered", bound=type[Agent])
AGENT_REGISTRY: dict[str, type[Agent]] = {}


def register_agent(team_name: str) -> Callable[[_Registered], _Registered]:
    if not isinstance(team_name, str):
        raise TypeError('register_agent needs a name, as in @register_agent("Our Team")')

    def register(cls: _Registered) -> _Registered:
        if not issubclass(cls, Agent):
            raise TypeError(f"{cls.__name__} must be a subclass of agent.Agent")
        AGENT_REGISTRY[team_name] = cls
        return cls

    return register
