import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from bot.arena.arena import Arena
from bot.arena.lobbies import GRACE, MOST_LOBBIES_A_CHANNEL, Lobbies
from bot.arena.starting import Person
from bot.settings import Settings
from games.core import Refusal
from storage import lobbies as stored
from storage import threads
from storage.lobbies import Plan
from storage.servers import ServerSettings

NOW = datetime(2027, 1, 1, tzinfo=UTC)


@pytest.fixture
async def arena(tmp_path):
    async with Arena.open(Settings(data_dir=tmp_path)) as opened:
        yield opened


def person(name):
    return Person(member=name, name=name)


async def create(lobbies, host, server="1", game="spyfall", **plan):
    lobby = await lobbies.create(Plan(game=game, **plan), server, [10], person(host), ServerSettings(), NOW)
    await lobbies.save(lobby)
    return lobby


async def test_a_join_that_races_the_start_is_seated_or_left_free(arena):
    lobbies = Lobbies(arena)
    lobby = await create(lobbies, "ann")
    _, playing, late = await asyncio.gather(
        lobbies.join(lobby.id, person("bob")),
        lobbies.start(lobby),
        lobbies.join(lobby.id, person("cat")),
        return_exceptions=True,
    )
    assert playing.live.seat_of("bob")
    assert isinstance(late, Refusal)
    assert await arena.db.read(stored.load) == []
    assert await arena.db.read(threads.unfinished) == [playing.thread]
    assert (await create(lobbies, "cat")).people == {"cat": "cat"}


async def test_two_quick_commands_open_one_lobby_but_each_server_is_its_own(arena):
    lobbies = Lobbies(arena)
    tries = [create(lobbies, "ann"), create(lobbies, "ann"), create(lobbies, "ann", server="2")]
    results = await asyncio.gather(*tries, return_exceptions=True)
    assert [isinstance(result, Refusal) for result in results] == [False, True, False]


async def test_no_more_join_than_the_table_seats(arena):
    lobbies = Lobbies(arena)
    lobby = await create(lobbies, "ann", size=4)
    await asyncio.gather(*(lobbies.join(lobby.id, person(name)) for name in "bcdefg"), return_exceptions=True)
    assert list(lobby.people) == ["ann", "b", "c", "d"]


async def test_a_stored_lobby_keeps_its_people_and_some_of_its_countdown(arena):
    lobbies = Lobbies(arena)
    lobby = await create(lobbies, "ann", options={"rounds": 3})
    await lobbies.join(lobby.id, person("bob"))
    later, restarted = NOW + timedelta(days=1), Lobbies(arena)
    await restarted.load(later)
    assert restarted.open == {lobby.id: lobby.model_copy(update={"closes_at": later + GRACE})}


async def test_a_blind_game_with_no_model_is_refused_with_another_to_try(arena):
    with pytest.raises(Refusal, match=r"needs a real model.*/play spyfall"):
        await create(Lobbies(arena), "ann", game="bot-among-us")


async def test_a_flood_of_lobbies_is_refused(arena):
    lobbies = Lobbies(arena)
    await create(lobbies, "ann", watch=True)
    await create(lobbies, "ann", watch=True)
    with pytest.raises(Refusal, match="already have 2"):
        await create(lobbies, "ann", watch=True)
    for number in range(MOST_LOBBIES_A_CHANNEL - 2):
        await create(lobbies, f"host-{number}")
    with pytest.raises(Refusal, match="Too many lobbies"):
        await create(lobbies, "bob")
