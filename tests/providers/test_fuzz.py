"""Whatever a provider sends gives a legal move, a price or a named failure. test_reply.py has the bill."""

import json
from contextlib import suppress
from functools import cache
from math import isfinite

import pytest
from hypothesis import strategies as st

from assets import read_text
from bot.providers.catalogue import read_catalogue
from bot.providers.embeddings import Embeddings
from bot.providers.reply import Completion, ToolCall, without_reasoning
from games.core import Refusal, Setup, clean_text
from games.registry import load_games
from tests.fuzzing import anything, examples, fuzz, rough_text, shaped
from tests.games.rough_play import rough_steps

GAMES = load_games(read_text)
TAGS = [
    ("<think>", "</think>"),
    ("<THINKING type='a'>", "</Thinking >"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel|>analysis<|message|>", "<|channel|>final<|message|>"),
    ("<|channel>thought ", "<channel|>"),
]


@cache
def decisions(game):
    """One for each move that a match of this game offers."""
    match = GAMES[game].start(Setup(seed=4))
    return {
        offer.move.name: (decision, offer)
        for _ in rough_steps(match, 4)
        for decision in match.decisions.values()
        for offer in decision.offers
    }


@st.composite
def replies(draw, game):
    decision, offer = draw(st.sampled_from([*decisions(game).values()]))
    fields = {}
    for argument in offer.move.arguments():
        picks = st.sampled_from([*offer.choices.get(argument.name, ()), decision.seat])
        fields[argument.name] = (
            rough_text if argument.limit else picks | picks.map(str.upper) | st.lists(picks)
        )
    arguments = draw(shaped(thought=rough_text, **fields))
    written = json.dumps({"name": offer.move.name, "arguments": arguments})
    called = {"function": {"name": offer.move.name, "arguments": json.dumps(arguments)}}
    message = draw(st.sampled_from([{"tool_calls": [called]}, {"content": f"```json\n{written}\n```"}]))
    return decision, offer, json.dumps({"choices": [{"message": message}]})


@pytest.mark.parametrize("game", GAMES)
def test_any_arguments_give_a_legal_move_or_a_refusal(game):
    cases, moves = examples(replies(game), 80), []
    for decision, offer, reply in cases:
        call = Completion.model_validate_json(reply).tool_call()
        with suppress(Refusal):
            if isinstance(call, ToolCall):
                moves.append((offer, decision.read(call.name, call.arguments, cut=True)))
    assert len(cases) / 10 < len(moves) < len(cases)
    for offer, move in moves:
        for argument in move.arguments():
            value = getattr(move, argument.name)
            if value and argument.limit:
                assert value == clean_text(value)[: argument.limit]
            elif value:
                assert set(value if argument.many else [value]) <= set(offer.choices[argument.name])


reasoning = st.recursive(
    st.just("SECRET"),
    lambda inner: st.builds(
        lambda tag, parts: f"{tag[0]}SECRET{''.join(parts)}SECRET{tag[1]}",
        st.sampled_from(TAGS),
        st.lists(inner | st.text("ab <>/[]{}\n", max_size=4), max_size=2),
    ),
    max_leaves=4,
).filter(lambda text: text != "SECRET")


@fuzz(reasoning, st.integers(min_value=0))
def test_reasoning_is_dropped_however_it_nests_and_wherever_it_is_cut_off(block, cut):
    assert without_reasoning(f"Hi {block} there").split() == ["Hi", "there"]
    assert "SECRET" not in without_reasoning(f"Hi {block[: cut % len(block)]}")


amounts = st.floats() | st.floats(0, 1).map(str) | st.sampled_from(["-1", "1e303", 1e6, 2])
rates = shaped(prompt=amounts, completion=amounts, input_cache_read=amounts, input=amounts, output=amounts)
pricing = rates | st.builds(lambda usual, dear: usual | {"overrides": [dear]}, rates, rates)


@fuzz(shaped(id=st.text(), name=st.text(), pricing=pricing) | anything)
def test_no_entry_in_a_catalogue_spoils_another_or_gives_a_senseless_price(entry):
    listings = read_catalogue(json.dumps({"data": [entry, {"id": "sound"}]}).encode())
    assert listings[-1].id == "sound"
    for listing in listings:
        assert listing.name == clean_text(listing.name)
        assert listing.price is None or 0 <= listing.price.of(1000, 1000, 0, 0) < float("inf")


@fuzz(shaped(data=st.lists(shaped(index=st.integers(0, 2), embedding=st.lists(st.floats())), max_size=3)))
def test_any_embeddings_are_finite_or_a_failure(reply):
    answer = Embeddings.model_validate_json(json.dumps(reply))
    assert answer.failure() or all(isfinite(number) for vector in answer.vectors() for number in vector)
