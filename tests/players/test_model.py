import json
from itertools import pairwise
from statistics import mean

import pytest

import assets
from bot.players.model import ModelPlayer
from bot.players.prompt import user_message
from bot.providers.client import Providers
from bot.providers.provider import ProviderDown
from bot.providers.request import compact
from bot.providers.spec import Style
from games.core import Cause, Choice, Expired, Setup, visible
from games.registry import load_games
from tests.games.selfplay import step_for
from tests.model_server import ModelServer, OpenMeter, error, hang, legal_moves, user_text

GAMES = load_games(assets.read_text)


@pytest.fixture
async def server():
    async with ModelServer() as server:
        yield server


@pytest.fixture
async def seat(server):
    async with Providers({"local": server.provider()}, backoff=0.002) as providers:
        await providers.connect("local")
        yield lambda game, **spec: ModelPlayer(game, server.spec(**spec), providers, OpenMeter(), "session")


@pytest.fixture
def first_move(seat):
    """Has a model make the opening move of Spyfall, which is to ask a question."""
    [decision] = GAMES["spyfall"].start(Setup(seed=1)).due()
    return lambda seconds=5: seat(GAMES["spyfall"]).decide(decision, seconds)


def asks(question, **more):
    return lambda body: (
        "ask",
        {"target": legal_moves(body)["ask"]["target"][0], "question": question, **more},
    )


async def play(game, seat, server, moves, **spec):
    """Each seat's requests, each with the user message that its events and decision call for."""
    match = game.start(Setup(seed=3))
    players = {name: seat(game, **spec) for name in match.seats}
    told, sent = dict.fromkeys(players, 0), {name: [] for name in players}
    while match.outcome is None and server.calls < moves:
        if not match.due():
            timer, at = match.next_timer()
            match.apply(Expired(at=at, timer=timer))
            continue
        decision = match.due()[0]
        name = decision.seat
        players[name].observe(visible(match.events[told[name] :], name))
        told[name] = len(match.events)
        choice = await players[name].decide(decision, 5)
        sent[name].append((server.requests[-1], user_message(visible(match.events, name), decision)))
        match.apply(step_for(decision, choice, match.now))
    return sent


@pytest.mark.parametrize("key", GAMES)
@pytest.mark.parametrize("style", [Style.REQUIRED, Style.JSON])
async def test_each_request_repeats_the_last_and_adds_to_it(seat, server, key, style):
    sent = await play(GAMES[key], seat, server, 40, style=style, cache_markers=True)
    assert sum(map(len, sent.values())) == server.calls > len(sent) / 2
    assert len({compact([body["messages"][0], body.get("tools")]) for body in server.requests}) == 1
    for requests in sent.values():
        assert all(user_text(body) == expected for body, expected in requests)
        views = [[part["text"] for part in body["messages"][1]["content"][:-1]] for body, _ in requests]
        assert all(later[: len(earlier)] == earlier for earlier, later in pairwise(views))
        assert all(len(later) - len(earlier) <= 1 for earlier, later in pairwise(views))


async def test_among_us_averages_under_ten_thousand_characters_a_call(seat, server):
    await play(GAMES["among-us"], seat, server, 1000)
    assert mean(len(json.dumps([body["messages"], body["tools"]])) for body in server.requests) < 10_000


async def test_long_speech_is_cut_and_reasoning_stays_out_of_it(first_move, server):
    server.faults.extend([asks("word " * 500, thought="A note."), asks("Busy day? <think>I am the spy")])
    long = await first_move()
    assert (len(long.move.question), long.thought) == (300, "A note.")
    assert (await first_move()).move.question == "Busy day?"


@pytest.mark.parametrize(
    ("bad", "correction"),
    [
        ("I ask Red.", "no readable tool call"),
        (("dance", {}), "You can: ask"),
        (("ask", {"target": "Nobody", "question": "Why?"}), "isn't a choice"),
        (asks("<think>I am the spy"), "Your question is missing"),
    ],
)
async def test_a_bad_reply_gets_one_correction_and_then_is_invalid(first_move, server, bad, correction):
    server.faults.append(bad)
    assert isinstance(await first_move(), Choice)
    first, second = server.requests
    assert correction in user_text(second).splitlines()[-2]
    assert (legal_moves(second), len(second["messages"])) == (legal_moves(first), 2)
    server.faults.extend([bad, bad])
    assert (await first_move(), server.calls) == (Cause.INVALID, 4)


async def test_provider_failures_use_up_no_correction(first_move, server):
    server.faults.extend([error(500), "Prose.", error(503), error(429)])
    assert isinstance(await first_move(), Choice)


@pytest.mark.parametrize(
    ("brain", "cause"),
    [
        (hang, Cause.TIMEOUT),
        (lambda _: error(503), Cause.OUTAGE),
        (lambda _: error(403, "Your input was flagged."), Cause.OUTAGE),
    ],
)
async def test_a_slow_model_and_a_failing_provider_are_told_apart(first_move, server, brain, cause):
    server.brain = brain
    assert await first_move(0.3) is cause


@pytest.mark.parametrize(
    ("fault", "message"),
    [(error(401), "needs a key"), (error(404, "No endpoints found that support tool use"), "added again")],
)
async def test_what_no_retry_cures_is_raised(first_move, server, fault, message):
    server.faults.append(fault)
    with pytest.raises(ProviderDown, match=message):
        await first_move()
