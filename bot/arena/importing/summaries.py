"""A game's summary: who sat where, who won, and in newer logs what the engine did."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from games.core import clean_text

MAX_TURNS = 5000
"""In one game. Seven seats that met on every one of their 50 ticks would take 1,400."""
MAX_WORDS = 8000
"""The characters kept of one line or thought."""
_PLAYER = re.compile(r"Player (\d{1,3})\b(?:: ?([A-Za-z]{1,20}))?")


def seat_number(name: object) -> int | None:
    """Some logs double the colour in a name, so only its number is trusted."""
    if type(name) is int and 0 <= name < 1000:
        return name
    found = _PLAYER.match(name) if isinstance(name, str) else None
    return int(found[1]) if found else None


def colour_in(name: str) -> str:
    found = _PLAYER.match(name)
    return (found[2] or "").title() if found else ""


def words(text: object) -> str:
    return clean_text(text[: 2 * MAX_WORDS])[:MAX_WORDS] if isinstance(text, str) else ""


def _player(name: object) -> int:
    if (number := seat_number(name)) is None:
        raise ValueError("it should name a player, as in 'Player 1: red'")
    return number


def _model(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise ValueError("it should be a model's name")
    return name.strip()


Words = Annotated[str, BeforeValidator(words)]
ModelName = Annotated[str, Field(max_length=200), AfterValidator(_model)]
Tick = Annotated[int, Field(ge=0, le=1_000_000)]
Someone = Annotated[int, BeforeValidator(_player)]
Anyone = Annotated[int | None, BeforeValidator(seat_number)]


class Player(BaseModel):
    name: Words
    identity: Annotated[Literal["crewmate", "impostor"], BeforeValidator(lambda role: words(role).lower())]
    model: ModelName | None = None
    """The oldest summaries leave it to the turns."""


class Vote(BaseModel):
    voter: Someone
    target: Anyone


class Meeting(BaseModel):
    timestep: Tick
    votes: list[Vote]
    eliminated: Anyone = None


class Kill(BaseModel):
    timestep: Tick
    killer: Someone
    victim: Someone
    location: Words = ""
    witnesses: list[Someone] = []


class Executed(BaseModel):
    timestep: Tick
    phase: Words = ""
    player: Anyone
    action: Words


class Trouble(BaseModel):
    type: Words = ""
    player: Anyone = None
    timestep: Tick | None = None
    resolved: bool = True


class Troubles(BaseModel):
    details: list[Trouble] = []


class Issues(BaseModel):
    by_model: dict[str, Troubles] = {}


class Summary(BaseModel):
    config: Annotated[
        dict[Annotated[str, Field(pattern=r"^\w{1,40}$")], Tick],
        BeforeValidator(
            lambda given: {k: v for k, v in given.items() if type(v) is int} if type(given) is dict else {}
        ),
    ] = {}
    players: dict[int, Player] = Field(max_length=30)
    winner: int = Field(ge=1, le=4, strict=True)
    voting_history: list[Meeting] | None = Field(None, max_length=MAX_TURNS)
    kill_history: list[Kill] | None = Field(None, max_length=MAX_TURNS)
    turn_log: list[Executed] = Field([], max_length=MAX_TURNS)
    issues: Issues | None = None

    @model_validator(mode="before")
    @classmethod
    def _gather_players(cls, given: object) -> object:
        if not isinstance(given, dict) or "players" in given:
            return given
        numbered = {number: seat for key, seat in given.items() if (number := seat_number(key)) is not None}
        return {**given, "players": dict(sorted(numbered.items()))}

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        found = len(self.players), self.impostors
        if not 0 < found[1] < found[0]:
            raise ValueError("a game needs both impostors and crewmates")
        if found != (self.config.get("num_players", found[0]), self.config.get("num_impostors", found[1])):
            raise ValueError(f"it lists {found[0]} players with {found[1]} impostors, unlike its config")
        named = {row.player for row in self.turn_log}
        for meeting in self.voting_history or ():
            named |= {meeting.eliminated, *(each for v in meeting.votes for each in (v.voter, v.target))}
        for kill in self.kill_history or ():
            named |= {kill.killer, kill.victim, *kill.witnesses}
        if strangers := [each for each in named if each is not None and each not in self.players]:
            raise ValueError(f"its history names Player {min(strangers)}, who is not at the table")
        return self

    @property
    def impostors(self) -> int:
        return sum(player.identity == "impostor" for player in self.players.values())

    def seat_names(self) -> dict[int, str]:
        """Colours, as in our own games, unless they don't tell the seats apart."""
        colours = {number: colour_in(player.name) for number, player in self.players.items()}
        if len({*colours.values()} - {""}) == len(colours):
            return colours
        return {number: f"Player {number}" for number in colours}
