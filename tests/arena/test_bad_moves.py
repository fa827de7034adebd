import pytest

from bot.arena import records
from games.core import Ballots, Cause, Defaulted
from games.registry import GAMES
from storage.matches import Viewer
from tests.arena.arenas import open_arena, play
from tests.model_server import ModelServer, legal_moves, random_brain


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
async def test_an_unclear_vote_is_asked_again_and_then_marked_against_its_seat(tmp_path, game):
    votes, unclear = {move.name for move in game.moves if move.command == "vote"}, []
    others = random_brain()

    def brain(body):
        legal = legal_moves(body)
        if body["model"] == "alpha" and votes & set(legal):
            unclear.append(body)
            names = [each for name in votes & set(legal) for picks in legal[name].values() for each in picks]
            return f"I won't vote for {names[0]}."
        return others(body)

    async with ModelServer(brain) as server, open_arena(tmp_path, server) as arena:
        record = await play(arena, game.key, seed=1, size=game.sizes[0])
        _, events = await records.replay(arena, Viewer(operator=True), record.id)

    marked = [fact for event in events if (fact := event.read(Defaulted))]
    assert len(unclear) == 2 * len(marked) > 0
    assert {fact.cause for fact in marked} == {Cause.INVALID}
    assert {seat.role for seat in record.seats} == {role.name for role in game.roles}
    for seat in record.seats:
        assert seat.tallies.get(Cause.INVALID, 0) == sum(fact.seat == seat.name for fact in marked)
        assert seat.competitor == "alpha" or not seat.defaults
    alphas = {seat.name for seat in record.seats if seat.competitor == "alpha"}
    counts = [fact.votes for event in events if (fact := event.read(Ballots))]
    assert {count[seat] for count in counts for seat in alphas & set(count)} == {None}
