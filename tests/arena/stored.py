"""Finished matches, written straight into an arena as an import would."""

from datetime import UTC, datetime

from bot.arena import results
from games.core import Event, Fact, Setup
from storage import competitors, history, matches
from storage.competitors import Competitor, Kind
from storage.matches import MatchRecord, SeatRecord, Status

HOSTILE = (
    '</style></title><script>alert(1)</script><img src=x onerror=alert(2)> "{{7*7}}" '
    "**b** [x](https://evil.test) @everyone <@1> ||s|| \x1b[31m\u202e"
)


def event(kind, text="", *, chapter="Round 1", to=None, speaker=None, speech="", **fact):
    return Event(
        kind=kind,
        at=0,
        chapter=chapter,
        audience=to,
        text=text,
        speaker=speaker,
        speech=speech,
        fact=Fact(**fact),
    )


def said(speaker, speech, **more):
    return event("said", f"{speaker} says", speaker=speaker, speech=speech, **more)


def thought(speaker, speech, **more):
    return event("thought", speaker=speaker, speech=speech, to=(speaker,), **more)


def model(key, name=None):
    return Competitor(id=key, kind=Kind.MODEL, name=name or key)


def person(name, server, member=None):
    key = f"person-{server}-{name}"
    return Competitor(id=key, kind=Kind.PERSON, name=name, server=str(server), member=str(member or name))


def write(
    tx, game, match_id, hider, seekers, *, hider_wins=True, events=(), names=None, tallies=None, **fields
):
    hiding, seeking = (role.name for role in game.roles)
    holders, winner = [hider, *seekers], hiding if hider_wins else seeking
    seats = []
    for name, holder in zip(
        names or ("Red", "Blue", "Green", "Pink", "Cyan", "Lime", "White"), holders, strict=False
    ):
        if not competitors.find(tx, holder.id):
            competitors.save(tx, holder)
        role = seeking if seats else hiding
        seats.append(
            SeatRecord(name=name, role=role, competitor=holder.id, won=role == winner, tallies=tallies or {})
        )
    server = next((holder.server for holder in holders if holder.server), None)
    usual = {
        "variant": "standard",
        "season": "1",
        "status": Status.COMPLETED,
        "rated": True,
        "summary": f"The {winner} side wins.",
        "server": server,
        "private": bool(server),
    }
    record = MatchRecord(
        id=match_id,
        game=game.key,
        rules_version=0,
        setup=Setup(seed=1),
        winner=winner,
        started_at=datetime.now(UTC),
        seats=seats,
        **usual | fields,
    )
    matches.add(tx, record)
    history.add_events(tx, record.number, 0, events)
    if record.status.over:
        results.conclude(tx, record)
    return record


async def store(arena, match_id, hider=None, seekers=None, *, game="spyfall", **more):
    table = hider or model("one"), seekers or [model("two"), model("three")]
    return await arena.db.write(lambda tx: write(tx, arena.game(game), match_id, *table, **more))


async def store_hostile(arena, match_id="hostile", game="spyfall"):
    """Markup wherever a name or a line can be."""
    name, where = f"A {HOSTILE}", {"chapter": HOSTILE}
    events = [
        thought(name, HOSTILE, **where),
        said(name, HOSTILE, **where),
        event("false_claim", HOSTILE, to=(), seat=name, **where),
        thought("Blue", HOSTILE, **where),
        event("killed", HOSTILE, to=(name,), **where),
        event("aside", HOSTILE, to=(name,), **where),
        event("ballots", HOSTILE, votes={name: "Blue", "Blue": name}, **where),
        said("Blue", "W" * 300, **where),
    ]
    more = {"names": (name, "Blue", "Green"), "summary": HOSTILE, "events": events, "game": game}
    return await store(arena, match_id, model("rogue", HOSTILE), **more)
