from random import Random

import pytest

import assets
from bot.chat import moves
from bot.chat.controls import view
from bot.chat.panels import role_button
from games.core import Expired, Played, Setup, Strength, visible
from games.registry import load_games

GAMES = load_games(assets.read_text)


def decisions(game, seed):
    match = game.start(Setup(seed=seed, size=game.sizes[-1]))
    scripts = {seat: game.house(Strength.EASY, seat, Random(seed)) for seat in match.seats}
    told = dict.fromkeys(scripts, 0)
    while not match.outcome:
        if not (due := match.due()):
            timer, at = match.next_timer()
            match.apply(Expired(at=at, timer=timer))
            continue
        decision, seat = due[0], due[0].seat
        yield decision
        for event in visible(match.events[told[seat] :], seat):
            scripts[seat].observe(event)
        told[seat] = len(match.events)
        move = scripts[seat].decide(decision).move
        arguments = move.model_dump(mode="json", exclude_defaults=True)
        match.apply(
            Played(at=match.now, seat=seat, decision=decision.id, move=move.name, arguments=arguments)
        )


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
async def test_every_decision_fits_one_message_with_every_choice_in_reach(game):
    for decision in (decision for seed in range(3) for decision in decisions(game, seed)):
        rows = view([*moves.controls("abcdefgh", decision.id, decision.offers), role_button("abcdefgh")])
        controls = [each for row in rows.to_components() for each in row["components"]]
        ids = [each["custom_id"] for each in controls]
        assert len(set(ids)) == len(ids)
        assert max(map(len, ids)) <= 100
        assert all(len(each.get("options", ())) <= 25 for each in controls)
        for offer in decision.offers:
            own = [
                each
                for each in controls
                if each["custom_id"].split(":")[3:4] != []
                and each["custom_id"].split(":")[3].partition("=")[0] == offer.move.name
            ]
            assert own
            if len(offer.move.arguments()) == len(offer.choices) == 1:
                reachable = [option["value"] for each in own for option in each.get("options", ())]
                reachable += [each["custom_id"].partition("=")[2] for each in own if "label" in each]
                assert [tuple(reachable)] == list(offer.choices.values())
