"""One turn from an agent log, in any of its forms. Prompts, the bulk of a log, are dropped here."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from bot.arena.importing.summaries import ModelName, Someone, Tick, Words, colour_in, words

_INDEX = re.compile(r"(?:Game )?(\d{1,15})")


def game_number(label: object) -> int | None:
    """From "Game 3" or 3."""
    found = _INDEX.fullmatch(str(label)) if isinstance(label, str | int) else None
    return int(found[1]) if found else None


def _in_utc(time: datetime) -> datetime:
    if not 2000 <= time.year < 3000:
        raise ValueError("it should be a date of this millennium")
    # Logs name no zone. Taking UTC gives the same record on every machine.
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


Moment = Annotated[datetime, AfterValidator(_in_utc)]


class Usage(BaseModel):
    total_tokens: int | None = Field(None, ge=0, le=10**9)
    cost: float | None = Field(None, ge=0, le=10**6)


class Turn(BaseModel):
    game_index: int | None
    step: Tick
    timestamp: Moment | None
    player: Someone
    colour: str
    model: ModelName | None
    room: Words
    thought: Words
    action: Words
    """As the player wrote it, which is not always what the engine did."""
    usage: Usage | None


def is_turn(record: dict[str, Any]) -> bool:
    return "player" in record or "player_name" in record


def read_turn(record: dict[str, Any]) -> Turn:
    player = record.get("player", record.get("player_name"))
    who: Any = player if isinstance(player, dict) else {"name": player, "model": record.get("model")}
    interaction = record.get("interaction")
    response = interaction.get("response") if isinstance(interaction, dict) else record.get("response")
    thought, action = _parts(response) if response else (record.get("thinking"), record.get("action"))
    return Turn.model_validate(
        {
            "game_index": game_number(record.get("game_index")),
            "step": record.get("step", 0),
            "timestamp": record.get("timestamp"),
            "player": who.get("name"),
            "colour": colour_in(words(who.get("name"))),
            "model": who.get("model") or None,
            "room": who.get("location"),
            "thought": thought,
            "action": action,
            "usage": record.get("usage"),
        }
    )


def _parts(response: object) -> tuple[object, object]:
    """The thought and the action, wherever the engine's parser left them."""
    if not isinstance(response, dict):
        return "", response
    tagged = {key.casefold(): value for key, value in response.items()}
    thought, action = tagged.get("thinking process"), tagged.get("action")
    if isinstance(thought, dict):
        action = action or thought.get("action")
        thought = thought.get("thought")
    if isinstance(action, dict):
        thought, action = thought or action.get("thought"), action.get("action")
    return thought, action
