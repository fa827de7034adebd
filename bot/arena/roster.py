"""The models on the roster: each operation once, for the command line, Discord and HTTP."""

import re
from dataclasses import dataclass

from pydantic import BaseModel, JsonValue, ValidationError

from bot.arena import lineup
from bot.arena.arena import Arena
from bot.arena.spend import new_account, one_off_purse
from bot.providers.probe import probe
from bot.providers.spec import Effort, ModelSpec, Price, Style
from bot.providers.spending import dollars
from games.core import Refusal, clean_text
from storage import competitors
from storage.competitors import Availability, Competitor, Kind
from storage.database import Tx
from storage.spending import Payer

LONGEST_ID, LONGEST_NAME = 100, 60
_ID = re.compile(rf"[A-Za-z0-9][\w.:/@+~=-]{{0,{LONGEST_ID - 1}}}", re.ASCII)
_RESERVED = ("house-", "person-")
_NOT_FOR_CHAT = re.compile(r"embed|whisper|tts|audio|realtime|transcribe|image|dall-e|moderation|rerank")
_SMALL = re.compile(r"\b(mini|nano|flash|haiku|small|lite)\b")


class Tuning(BaseModel, frozen=True, extra="forbid"):
    """Request settings. They change how a model plays, so each set of them is a competitor of its own."""

    effort: Effort | None = None
    temperature: float | None = None
    max_output_tokens: int | None = None
    style: Style | None = None


class Details(BaseModel, frozen=True, extra="forbid"):
    """What may change while the competitor stays the same. None leaves a field alone, and "" clears it."""

    name: str | None = None
    vendor: str | None = None
    colour: str | None = None
    price: Price | None = None
    enabled: bool | None = None


@dataclass(frozen=True, slots=True)
class Suggestion:
    model: str
    """As `add` takes it: provider:model-id."""
    name: str
    price: Price | None


async def add(
    arena: Arena,
    model: str,
    *,
    model_id: str | None = None,
    tuning: Tuning = Tuning(),  # noqa: B008
    details: Details = Details(),  # noqa: B008
    payer: Payer = Payer(),  # noqa: B008
) -> Competitor:
    """Try "provider:model-id" once and enrol it. Adding it again restores it, with its history."""
    provider, _, served = model.strip().partition(":")
    if not (provider and served):
        raise Refusal("Name a model as provider:model-id, such as openrouter:openai/gpt-5-mini.")
    model = f"{provider.lower()}:{served}"
    wanted = checked_id(model if model_id is None else model_id.strip())
    name = (served.rpartition("/")[2] or served) if model_id is None else wanted
    fresh = Competitor(id=wanted, kind=Kind.MODEL, name=clean_text(name)[:LONGEST_NAME])
    # A bad detail is refused before anything is spent. The price waits for the spec that holds it.
    _changed(fresh, details.model_copy(update={"price": None}))
    known = await arena.db.read(lambda tx: _same_model(tx, wanted, model, tuning))
    if known is None:
        spec = await _try(arena, model, tuning, details.price, payer)
        stored: dict[str, JsonValue] = {**spec.model_dump(mode="json"), "chosen": _chosen(tuning)}
        fresh = fresh.model_copy(update={"spec": stored})
    elif known.status == Availability.REMOVED:
        await _try(arena, model, tuning, details.price or spec_of(known).price, payer)

    def enrol(tx: Tx) -> Competitor:
        # Looked up again, since someone else may have taken the id during the trial.
        competitor = _same_model(tx, wanted, model, tuning) or _told_apart(tx, fresh)
        return _save(tx, _changed(competitor.model_copy(update={"status": Availability.ACTIVE}), details))

    return await arena.db.write(enrol)


async def listed(arena: Arena, *, removed: bool = False) -> list[Competitor]:
    """Every competitor but people, in the order added."""
    everyone = await arena.db.read(competitors.machines)
    return [each for each in everyone if removed or each.status != Availability.REMOVED]


async def get(arena: Arena, model_id: str) -> Competitor:
    return await arena.db.read(lambda tx: lineup.look_up(tx, model_id))


async def edit(arena: Arena, model_id: str, details: Details) -> Competitor:
    def change(tx: Tx) -> Competitor:
        model = _model(tx, model_id)
        if details == Details():
            raise Refusal("Say what to change: the name, vendor, colour or price, or whether it is enabled.")
        if model.status == Availability.REMOVED and details.enabled is not None:
            raise Refusal(f"{model.id} was removed. Add it again to restore it.")
        return _save(tx, _changed(model, details))

    return await arena.db.write(change)


async def remove(arena: Arena, model_id: str) -> Competitor:
    """Take it out of play. Its games and ratings stay."""
    gone = {"status": Availability.REMOVED}
    return await arena.db.write(lambda tx: _save(tx, _model(tx, model_id).model_copy(update=gone)))


async def suggest(
    arena: Arena, typed: str = "", most: int = 25, among: list[str] | None = None
) -> list[Suggestion]:
    """The providers' models that hold every word typed. Small chat models, which play cheaply, come first."""
    if not arena.providers.providers:
        raise Refusal("No provider is set up. Set OPENROUTER_API_KEY, or another from .env.example, in .env.")
    found: list[Suggestion] = []
    failure: Refusal | None = None
    for provider in arena.providers.providers if among is None else among:
        try:
            listings = await arena.providers.catalogue(provider)
        except Refusal as refusal:
            failure = refusal
        else:
            found += [Suggestion(f"{provider}:{each.id}", each.name, each.price) for each in listings]
    words = typed.casefold().split()
    found = [each for each in found if all(word in f"{each.model} {each.name}".casefold() for word in words)]
    if failure and not found:
        raise failure
    found.sort(
        key=lambda s: (bool(_NOT_FOR_CHAT.search(s.model.lower())), not _SMALL.search(s.model.lower()))
    )
    return found[:most]


def spec_of(model: Competitor) -> ModelSpec:
    return ModelSpec.model_validate(model.spec)


def document(competitor: Competitor) -> dict[str, JsonValue]:
    """A competitor as JSON. It names a model's provider, but holds no key or address."""
    return competitor.model_dump(mode="json", exclude={"server", "member"})


def read_price(typed: str) -> Price:
    """From "INPUT,OUTPUT" or "INPUT,OUTPUT,CACHED", in dollars for a million tokens, or from "0"."""
    parts = re.split(r"[\s,/]+", typed.replace("$", "").strip().lower())
    if parts in (["0"], ["free"]):
        return Price(input=0, output=0)
    try:
        if len(parts) <= len(Price.model_fields):
            return Price.model_validate(dict(zip(Price.model_fields, parts, strict=False)))
    except ValidationError:
        pass
    raise Refusal("Give a price as INPUT,OUTPUT in dollars for a million tokens, such as 0.25,2. Free is 0.")


def price_words(price: Price | None) -> str:
    """For a million tokens in and out."""
    if price is None:
        return "unknown"
    return (
        f"{dollars(price.input)} in, {dollars(price.output)} out" if price.input or price.output else "free"
    )


def _told_apart(tx: Tx, fresh: Competitor) -> Competitor:
    """Boards show names, and two providers may serve the same model."""
    if any(each.name.casefold() == fresh.name.casefold() for each in competitors.machines(tx)):
        return fresh.model_copy(update={"name": fresh.id[:LONGEST_NAME]})
    return fresh


async def _try(arena: Arena, model: str, tuning: Tuning, price: Price | None, payer: Payer) -> ModelSpec:
    async with one_off_purse(arena, new_account("trial"), payer) as purse:
        return await probe(arena.providers, model, purse.meter(), price=price, **dict(tuning))


def checked_id(model_id: str) -> str:
    if not _ID.fullmatch(model_id):
        raise Refusal(
            f"{model_id[:40]!r} can't be an id. Give an id of up to {LONGEST_ID} letters, digits and "
            ". _ - : / @, with no spaces or commas."
        )
    if model_id.lower().startswith(_RESERVED):
        raise Refusal(f"Ids that start with {' or '.join(_RESERVED)} are taken. Give another id.")
    return model_id


def _chosen(tuning: Tuning) -> dict[str, JsonValue]:
    return tuning.model_dump(mode="json", exclude_none=True)


def _same_model(tx: Tx, model_id: str, model: str, tuning: Tuning) -> Competitor | None:
    """Whoever has this id already, provided that it is the same model with the same settings."""
    known = next((each for each in competitors.machines(tx) if each.id.lower() == model_id.lower()), None)
    if known is None:
        return None
    if known.kind != Kind.MODEL or not known.spec or spec_of(known).name != model:
        raise Refusal(f"The id {known.id} belongs to another competitor. Give this one an id of its own.")
    # Naming a setting that its trial arrived at anyway changes nothing, but dropping a chosen one does.
    asked, before = _chosen(tuning), known.spec.get("chosen")
    dropped = isinstance(before, dict) and before.keys() - asked.keys()
    if dropped or any(known.spec[key] != value for key, value in asked.items()):
        raise Refusal(
            f"{known.id} was added with other settings. Different settings make another competitor, "
            "so give this one an id of its own."
        )
    return known


def _model(tx: Tx, model_id: str) -> Competitor:
    found = lineup.look_up(tx, model_id)
    if found.kind == Kind.HOUSE:
        raise Refusal(f"{found.id} is a house player, which can't be changed or removed.")
    return found


def _changed(model: Competitor, details: Details) -> Competitor:
    changes: dict[str, object] = {}
    if details.name is not None:
        changes["name"] = _label("name", details.name) or model.id[:LONGEST_NAME]
    if details.vendor is not None:
        changes["vendor"] = _label("vendor", details.vendor)
    if details.colour is not None:
        digits = details.colour.strip().removeprefix("#").lower()
        if not re.fullmatch(r"([0-9a-f]{6})?", digits):
            raise Refusal("Give a colour as six hex digits, such as #10a37f.")
        changes["colour"] = f"#{digits}" if digits else None
    if details.price is not None:
        if model.kind != Kind.MODEL or not model.spec:
            raise Refusal(f"{model.id} is not called through a provider, so it has no price.")
        changes["spec"] = {**model.spec, "price": details.price.model_dump()}
    if details.enabled is not None:
        if model.status == Availability.IMPORT_ONLY:
            raise Refusal(
                f"{model.id} is known only from imported logs. To play it, add it as provider:model-id."
            )
        changes["status"] = Availability.ACTIVE if details.enabled else Availability.DISABLED
    return model.model_copy(update=changes)


def _label(what: str, typed: str) -> str | None:
    if len(text := clean_text(typed)) > LONGEST_NAME:
        raise Refusal(f"The {what} has {len(text)} characters, and the limit is {LONGEST_NAME}.")
    return text or None


def _save(tx: Tx, model: Competitor) -> Competitor:
    competitors.save(tx, model)
    return model
