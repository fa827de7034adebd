"""Opt-in: a whole game against a real model. docs/models.md says how to run it."""

import os

import pytest

from bot.arena import starting
from bot.arena.arena import Arena
from bot.providers.probe import probe
from bot.settings import Settings
from games.core import Cause
from storage import competitors
from storage.competitors import Competitor, Kind
from storage.matches import Status
from tests.model_server import OpenMeter

URL = os.environ.get("REAL_MODEL_URL")


@pytest.mark.skipif(not URL, reason="REAL_MODEL_URL gives no server")
@pytest.mark.parametrize("seed", [1, 2])
async def test_a_real_model_plays_a_whole_game_of_spyfall(tmp_path, seed):
    async with Arena.open(Settings(data_dir=tmp_path, provider={"real": {"url": URL}})) as arena:
        model = os.environ.get("REAL_MODEL") or (await arena.providers.catalogue("real"))[0].id
        style = os.environ.get("REAL_MODEL_STYLE")
        spec = await probe(arena.providers, f"real:{model}", OpenMeter(), style=style)
        entrant = Competitor(id="real", kind=Kind.MODEL, name=model, spec=spec.model_dump(mode="json"))
        await arena.db.write(lambda tx: competitors.save(tx, entrant))
        request = starting.MatchRequest(game="spyfall", size=4, options={"rounds": 3}, seed=seed)
        live = await starting.start(arena, request)
        await live.run()

    def total(tally):
        return int(sum(seat.tallies.get(tally, 0) for seat in live.record.seats))

    decisions = total("decisions")
    valid = decisions - sum(map(total, Cause))
    print(  # noqa: T201
        f"\n{spec.name}, {spec.style} style, seed {seed}: {valid} of {decisions} moves valid "
        f"({valid / decisions:.0%}), in {total('calls')} calls"
    )
    assert live.record.status == Status.COMPLETED
    assert total(Cause.OUTAGE) == 0
    assert valid > 0
