"""What every game in the registry must hold.

Each supplies `tests/games/<package>/twins.py`. After changing rules on purpose, rewrite its playthrough
with `UPDATE_PLAYTHROUGHS=1 pytest tests/games/test_conformance.py -k "playthrough and <game>"`.
"""

import os
from copy import deepcopy
from importlib import import_module
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from assets import read_text
from bot.players.prompt import user_message
from games.core import (
    DEADLINE,
    Cause,
    Ended,
    Event,
    Missed,
    Played,
    Refusal,
    Resumed,
    Setup,
    Step,
    Strength,
    visible,
)
from games.registry import load_games
from tests.games.rough_play import rough_steps
from tests.games.selfplay import house_scripts, play_out

GAMES = load_games(read_text)
STEPS = TypeAdapter(list[Step])
PLAYTHROUGHS = Path(__file__).with_name("playthroughs")
SEEDS = range(int(os.environ.get("CONFORMANCE_SEEDS", "1")))
"""Matches a table. Raise it for a soak test."""


def tables(game):
    for size in (None, *game.sizes):
        room = game.room_for_people(size)
        for people in sorted({0, min(1, room), min(3, room)}):
            if game.blind and size and 1 < people <= size / 2:
                continue  # Refused: models would fill half the table, and win at once.
            yield pytest.param(game, size, people, id=f"{game.key}-{size or 'default'}-seats-{people}-people")


every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
every_table = pytest.mark.parametrize(
    ("game", "size", "people"), [table for game in GAMES.values() for table in tables(game)]
)
with_and_without_people = pytest.mark.parametrize("people", [0, 1, 3])


def start(game, size, people, seed):
    return game.start(Setup(seed=seed * 1000 + (size or 0) * 20 + people, size=size, people=people))


def stored(events):
    return [event.model_dump_json() for event in events]


def state(match):
    counts = deepcopy((match.asked, match.missed))
    open_now = (match.phase, dict(match.decisions), dict(match.timers))
    return len(match.events), match.now, match.outcome, match.rng.getstate(), open_now, counts


@every_table
def test_every_table_deals_each_role_and_seats_its_people(game, size, people):
    for seed in range(5):
        match = start(game, size, people, seed)
        seats = match.seats.values()
        assert len(seats) == size if size else len(seats) in game.sizes
        assert {seat.role for seat in seats} == {role.name for role in game.roles}
        assert sum(seat.person for seat in seats) == people
        assert set(match.seats) <= set(game.aliases)


@every_game
def test_other_sizes_are_refused_with_the_range(game):
    for size in set(range(-1, game.sizes[-1] + 3)) - set(game.sizes):
        with pytest.raises(Refusal, match=rf"\b{game.sizes[0]}\b.*\b{game.sizes[-1]}\b"):
            game.start(Setup(seed=0, size=size))


@every_game
def test_too_many_people_and_unknown_options_are_refused(game):
    with pytest.raises(Refusal, match="room for"):
        game.start(Setup(seed=0, people=game.most_people + 1))
    with pytest.raises(Refusal, match="no option called colour"):
        game.start(Setup(seed=0, options={"colour": "red"}))


@every_table
def test_random_matches_end_and_replay_from_their_stored_steps(game, size, people):
    for seed in SEEDS:
        match = start(game, size, people, seed)
        steps = list(rough_steps(match, seed))

        assert [event for event in match.events if event.kind == Ended.kind] == match.events[-1:]
        assert (match.decisions, match.timers) == ({}, {})
        assert match.outcome.winner in {None, *(role.name for role in game.roles)}
        assert set(match.outcome.tallies) <= set(match.seats)
        assert [event.at for event in match.events] == sorted(event.at for event in match.events)
        with pytest.raises(Refusal, match="over"):
            match.apply(Resumed(at=match.now))

        again = game.start(Setup.model_validate_json(match.setup.model_dump_json()))
        for step in STEPS.validate_json(STEPS.dump_json(steps)):
            again.apply(step)
        assert again.events == match.events
        assert again.outcome == match.outcome


@every_game
@with_and_without_people
def test_stored_events_read_the_same_as_live_ones(game, people):
    match = start(game, None, people, 0)
    list(rough_steps(match, 0))
    loaded = [Event.model_validate_json(line) for line in stored(match.events)]

    assert stored(loaded) == stored(match.events)
    for live, event in zip(match.events, loaded, strict=True):
        assert event.read(type(live.fact)) == live.fact
    assert game.scenes(loaded) == game.scenes(match.events)
    for seat in match.seats:
        assert game.panel(seat, visible(loaded, seat)) == game.panel(seat, visible(match.events, seat))


def bad_steps(match, closed):
    """Steps that no game may take, given the moves made so far for decisions that are now closed."""
    at = match.now + 1
    yield from (step.model_copy(update={"at": at}) for step in closed[-3:])
    yield Played(at=at, seat="Nobody", decision=match.phase.id, move="any")
    for decision in list(match.decisions.values())[:2]:
        yield Missed(at=at, seat=decision.seat, decision="long-gone", cause=Cause.TIMEOUT)
        played = {"at": at, "seat": decision.seat, "decision": decision.id, "thought": "Never recorded."}
        yield Played(**played, move="no-such-move")
        for offer in decision.offers:
            if arguments := offer.move.arguments():
                too_long = {argument.name: "x" * ((argument.limit or 0) + 1) for argument in arguments}
                yield Played(**played, move=offer.move.name, arguments=too_long)


@every_game
@with_and_without_people
def test_bad_and_late_steps_are_refused_and_change_nothing(game, people):
    match, undisturbed = start(game, None, people, 1), start(game, None, people, 1)
    played, late = [], 0
    for step in rough_steps(match, 1):
        undisturbed.apply(step)
        played = [*played[-20:], step] if isinstance(step, Played) else played
        still_open = {(seat, decision.id) for seat, decision in match.decisions.items()}
        closed = [each for each in played if (each.seat, each.decision) not in still_open]
        late += len(closed)
        before = state(match)
        for bad in bad_steps(match, closed):
            with pytest.raises(Refusal):
                match.apply(bad)
        assert state(match) == before
    assert late
    assert match.events == undisturbed.events


@every_game
@with_and_without_people
def test_every_moment_has_a_deadline_and_offers_that_can_be_played(game, people):
    match = start(game, None, people, 2)
    for _ in rough_steps(match, 2):
        assert match.outcome or DEADLINE in match.timers
        for seat, decision in match.decisions.items():
            assert decision.seat == seat
            assert decision.offers
            for offer in decision.offers:
                assert offer.move in game.moves
                picks = [each for each in offer.move.arguments() if each.required and each.limit is None]
                assert all(offer.choices[pick.name] for pick in picks)


@every_table
def test_house_players_of_every_strength_make_only_legal_moves(game, size, people):
    match = start(game, size, people, 3)
    strengths = {name: list(Strength)[place % len(Strength)] for place, name in enumerate(match.seats)}
    # An illegal move is refused, which raises.
    steps = play_out(match, house_scripts(game, match, lambda seat: strengths[seat.name]))
    assert match.outcome
    assert any(isinstance(step, Played) for step in steps)


def playthrough(game):
    yield f"{game.title}, rules version {game.version}"
    for people in (0, 3):
        match = start(game, None, people, 4)
        list(rough_steps(match, 4))
        yield f"\n# Seed {match.setup.seed}, {people} people"
        yield ", ".join(f"{seat.name} ({seat.role})" for seat in match.seats.values())
        for event in match.events:
            audience = "all" if event.audience is None else ", ".join(event.audience) or "nobody"
            words = event.text or event.fact.model_dump_json()
            speech = f" {event.speaker}: {event.speech}" if event.speaker else ""
            yield f"{event.at:.0f}s | {event.chapter} | {event.kind} to {audience} | {words}{speech}".rstrip()
        yield match.outcome.model_dump_json()


@every_game
def test_the_rules_still_give_the_stored_playthrough(game):
    path, text = PLAYTHROUGHS / f"{game.key}.txt", "\n".join(playthrough(game)) + "\n"
    if os.environ.get("UPDATE_PLAYTHROUGHS"):
        path.write_text(text, encoding="utf-8", newline="\n")
    advice = "If the change is meant, raise the game's version and run this test with UPDATE_PLAYTHROUGHS=1."
    assert text.splitlines() == path.read_text(encoding="utf-8").splitlines(), advice


def public_view(match):
    return match.phase, match.timers.get(DEADLINE), stored(visible(match.events, None))


def view(game, match, seat):
    seen, decision = visible(match.events, seat), match.decisions.get(seat)
    told = user_message(seen, decision) if decision else match.why_idle(seat)
    return stored(seen), decision, game.panel(seat, seen), told


@every_game
@pytest.mark.parametrize("seed", range(3))
def test_no_view_changes_when_only_what_is_hidden_from_it_changes(game, seed):
    package = type(game).__module__.split(".")[1]
    compared = differed = 0
    for one, other, seats in import_module(f"tests.games.{package}.twins").twins(game, seed):
        assert public_view(one) == public_view(other)
        for seat in seats:
            assert view(game, one, seat) == view(game, other, seat), f"{seat} can tell the twins apart."
        compared += len(seats)
        differed += (one.seats, one.events) != (other.seats, other.events)
    assert compared, "The twins must be the same to some seat."
    assert differed, "The twins must differ in some secret."


@every_table
def test_spectators_are_told_enough_to_call_and_nothing_of_the_deal(game, size, people):
    match = start(game, size, people, 0)
    quarry = game.quarry(match.setup, len(match.seats))
    assert quarry == game.quarry(match.setup.model_copy(update={"seed": -1}), len(match.seats))
    assert (
        0 < sum(seat.role == quarry.role for seat in match.seats.values()) <= quarry.most < len(match.seats)
    )
    list(rough_steps(match, 0))
    public = [Event.model_validate_json(event) for event in stored(visible(match.events, None))]
    assert all(match.is_out(seat) for event in public for seat in game.removed(event))
