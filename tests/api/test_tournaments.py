import pytest

from tests.players.agents.teams import enrol, write_team


@pytest.mark.parametrize(("chosen", "seating"), [({}, "least-played"), ({"seating": "duel"}, "duel")])
async def test_a_tournament_among_agents_is_a_competition(api, tmp_path, chosen, seating):
    for name in ("Owls", "Larks"):
        await enrol(api.arena, write_team(tmp_path / name, name=name))
    body = {"game": "spyfall", "num_games": 1, "model_ids": ["owls", "larks"], **chosen}
    plan = (await api.ask("POST", "/api/games/trigger-bulk", body))["plan"]
    assert (plan["competition"], plan["seating"], plan["options"]) == (True, seating, {"rounds": 20})
