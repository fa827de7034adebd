"""Routes for the roster. An id may hold slashes, as in openrouter:openai/gpt-5-mini."""

from datetime import date
from typing import Self

from pydantic import Field, model_validator

from bot.api.routing import Call, Given, Routes, Shown
from bot.arena import roster
from bot.arena.roster import Details, Tuning
from bot.providers.spec import Price
from storage.competitors import Availability, Competitor, Kind

NO_COLOUR = "#808080"
routes = Routes()


class Changes(Given, frozen=True):
    """A field that is left out stays as it is, and an empty string clears it."""

    model_name: str | None = None
    provider: str | None = None
    """The vendor's name, for display."""
    avatar_color: str | None = None
    price: Price | None = None
    enabled: bool | None = None
    release_date: date | None = None
    """Has no effect: it is not kept."""

    def details(self) -> Details:
        return Details(
            name=self.model_name,
            vendor=self.provider,
            colour=self.avatar_color,
            price=self.price,
            enabled=self.enabled,
        )


class NewModel(Changes, frozen=True):
    """Give either `model` or `openrouter_id`."""

    model: str | None = None
    """provider:model-id, with a provider from the server's settings."""
    openrouter_id: str | None = None
    """Short for a `model` of openrouter:ID."""
    model_id: str | None = None
    """Its id here. With none, the same as `model`."""
    settings: Tuning = Field(Tuning())

    @model_validator(mode="after")
    def _names_one_model(self) -> Self:
        if (self.model is None) == (self.openrouter_id is None):
            raise ValueError("Give either model, as provider:model-id, or openrouter_id")
        return self


class Model(Shown, frozen=True):
    model_id: str
    model_name: str
    provider: str
    """The vendor's name, or nothing."""
    avatar_color: str
    kind: Kind
    status: Availability
    model: str | None
    """provider:model-id. Null for a competitor that is not called through a provider."""
    openrouter_id: str | None
    price: Price | None
    settings: Tuning | None


@routes.public("/api/models")
async def list_models(call: Call) -> list[Model]:
    """List every competitor but people and removed models."""
    return [_shown(each) for each in await roster.listed(call.arena)]


@routes.keyed("POST", "/api/models", 201)
async def add_model(call: Call, body: NewModel) -> Model:
    """Try a model with one call, and add it. Adding a removed one restores it."""
    model = f"openrouter:{body.openrouter_id}" if body.model is None else body.model
    return _shown(
        await roster.add(
            call.arena, model, model_id=body.model_id, tuning=body.settings, details=body.details()
        )
    )


@routes.public("/api/models/{id:.+}")
async def get_model(call: Call) -> Model:
    """Get one model, a removed one too."""
    return _shown(await roster.get(call.arena, call.id))


@routes.keyed("PATCH", "/api/models/{id:.+}")
async def edit_model(call: Call, body: Changes) -> Model:
    """Change a model's name, vendor, colour or price, or disable it."""
    return _shown(await roster.edit(call.arena, call.id, body.details()))


@routes.keyed("DELETE", "/api/models/{id:.+}")
async def remove_model(call: Call) -> None:
    """Take a model out of play. Its games and ratings stay."""
    await roster.remove(call.arena, call.id)


def _shown(competitor: Competitor) -> Model:
    spec = roster.spec_of(competitor) if competitor.kind == Kind.MODEL and competitor.spec else None
    return Model(
        model_id=competitor.id,
        model_name=competitor.name,
        provider=competitor.vendor or "",
        avatar_color=competitor.colour or NO_COLOUR,
        kind=competitor.kind,
        status=competitor.status,
        model=spec.name if spec else None,
        openrouter_id=spec.model if spec and spec.provider == "openrouter" else None,
        price=spec.price if spec else None,
        settings=Tuning.model_validate(spec, from_attributes=True) if spec else None,
    )
