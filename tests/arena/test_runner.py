import asyncio
import gc
import threading
import weakref
from contextlib import asynccontextmanager

import pytest

from bot.arena import boards, records, results, starting
from bot.arena.starting import MatchRequest, Person
from games.core import Cause, Pace, Refusal
from games.registry import GAMES
from storage import history, matches
from storage.matches import Search, Status, Viewer
from tests.arena.arenas import open_arena, play, until
from tests.model_server import ModelServer, error, hang, legal_moves, random_brain

OPERATOR = Viewer(operator=True)
ADA, BO = Person(member="1", name="Ada"), Person(member="2", name="Bo")


def patient(body):
    """Plays Spyfall to its last round."""
    return ("abstain", {}) if "abstain" in legal_moves(body) else random_brain()(body)


@asynccontextmanager
async def running(arena, stage=None, **request):
    live = await starting.start(arena, MatchRequest(game="spyfall", server="s", **request))
    task = asyncio.create_task(live.run(stage))
    try:
        yield live, task
    finally:
        task.cancel()
        await asyncio.wait([task])


@pytest.mark.parametrize("game", [game.key for game in GAMES])
async def test_a_seed_gives_the_same_stored_match(tmp_path, game):
    async with open_arena(tmp_path) as arena:
        one, other = await play(arena, game, seed=3), await play(arena, game, seed=3)
        (_, events), (_, again) = [await records.replay(arena, OPERATOR, each.id) for each in (one, other)]
    assert one.status == Status.COMPLETED
    assert events == again
    assert events[-1].kind == "ended"


async def test_a_result_moves_the_board_and_records_each_seats_cost(tmp_path):
    async with ModelServer(patient) as server, open_arena(tmp_path, server) as arena:
        record = await play(arena, options={"rounds": 2})
        board = await boards.leaderboard(arena, "spyfall")
    assert record.rated
    assert record.total("calls") == record.total("decisions") == server.calls == 16
    assert all(seat.tallies["usd"] > 0 for seat in record.seats)
    spy = next(seat for seat in record.seats if seat.role == "spy")
    assert records.rating_change(spy) == (2764, 264)
    assert board.standings[0].id == spy.competitor
    assert board.standings[0].roles["spy"].mu == spy.mu_after
    assert board.standings[0].measures["points"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"size": 3}, "4 to 12 seats, not 3"),
        ({"models": ("house-hrad",)}, "Did you mean house-hard"),
        ({"models": ("house-hard",) * 5, "size": 4}, "5 competitors are named"),
        ({"options": {"roudns": 3}}, "no option called roudns"),
        ({"game": "chess"}, "no game called 'chess'"),
    ],
)
async def test_a_bad_request_is_refused_and_stores_nothing(tmp_path, request_, cause):
    async with open_arena(tmp_path) as arena:
        with pytest.raises(Refusal, match=cause):
            await play(arena, **request_)
        assert await records.search(arena, OPERATOR, Search()) == []


async def test_a_match_against_oneself_is_unrated(tmp_path):
    async with open_arena(tmp_path) as arena:
        record = await play(arena, models=("house-hard",))
        assert (record.rated, record.reason) == (False, "One competitor held every seat.")
        assert (await boards.leaderboard(arena, "spyfall")).standings == []


async def test_a_restart_asks_no_model_again_and_rates_once(tmp_path):
    async with ModelServer(patient, faults=[patient] * 9 + [hang]) as server:
        async with open_arena(tmp_path, server) as arena, running(arena, options={"rounds": 3}) as (live, _):
            await until(lambda: server.calls == 10)
            async with open_arena(tmp_path, server) as beside:
                assert await starting.orphans(beside) == []
        async with open_arena(tmp_path, server) as arena:
            (orphan,) = await starting.orphans(arena)
            committed = len(await arena.db.read(lambda tx: history.steps(tx, orphan.number)))
            server.calls = 0
            resumed, twice = await starting.resume(arena, orphan), await starting.resume(arena, orphan)
            record = await resumed.run()
            board = await boards.leaderboard(arena, "spyfall")
    assert (record.id, record.rated, twice) == (live.record.id, True, None)
    assert committed == 9
    assert server.calls == 24 - committed
    assert sum(standing.games for standing in board.standings) == 3


async def test_a_match_whose_rules_changed_is_closed_unrated(tmp_path, monkeypatch):
    async with open_arena(tmp_path) as arena:
        await starting.start(arena, MatchRequest(game="spyfall"))
    async with open_arena(tmp_path) as arena:
        monkeypatch.setattr(type(arena.games["spyfall"]), "version", 999)
        (orphan,) = await starting.orphans(arena)
        assert await starting.resume(arena, orphan) is None
        record = (await records.result(arena, OPERATOR, orphan.id)).record
    assert (record.status, record.rated) == (Status.FAILED, False)
    assert "rules changed" in record.reason


async def test_a_wrong_key_fails_a_headless_match_with_its_cause(tmp_path):
    async with ModelServer(lambda _: error(401)) as server, open_arena(tmp_path, server) as arena:
        record = await play(arena)
    assert record.status == Status.FAILED
    assert "PROVIDER__LOCAL__KEY" in record.reason


async def test_bad_replies_are_counted_against_the_model_and_the_match_is_still_rated(tmp_path):
    async with ModelServer(lambda _: "I won't.") as server, open_arena(tmp_path, server) as arena:
        record = await play(arena, options={"rounds": 1})
        board = await boards.leaderboard(arena, "spyfall")
    assert record.rated
    assert all(seat.defaults == seat.tallies["invalid"] == seat.tallies["decisions"] for seat in record.seats)
    assert [standing.invalid_share for standing in board.standings] == [1, 1]


async def test_outages_leave_a_match_unrated(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.arena.runner.UNHURRIED_SECONDS", 0.2)
    async with ModelServer(lambda _: error(503)) as server, open_arena(tmp_path, server) as arena:
        await arena.providers.connect("local")
        record = await play(arena, options={"rounds": 1})
    assert (record.status, record.rated) == (Status.COMPLETED, False)
    assert "outages" in record.reason


async def test_the_table_stops_waiting_for_an_idle_person(tmp_path):
    quick = Pace(type_seconds=0.02, tap_seconds=0.02)
    async with ModelServer(patient) as server, open_arena(tmp_path, server) as arena:
        options = {"rounds": 8, "early_accusations": True}
        record = await play(arena, people=(ADA,), server="s", pace=quick, options=options)
    idle = next(seat for seat in record.seats if seat.competitor.startswith("person-"))
    assert record.status == Status.COMPLETED
    assert idle.tallies[Cause.TIMEOUT] == 2
    assert idle.tallies[Cause.AWAY] == idle.tallies["decisions"] - 2


async def test_no_clock_runs_until_the_stage_has_shown_the_prompt(tmp_path):
    class SlowStage:
        shown = asyncio.Event()

        def refresh(self):
            pass

        async def caught_up(self):
            await self.shown.wait()

    quick = Pace(type_seconds=0.01, tap_seconds=0.01)
    async with (
        open_arena(tmp_path) as arena,
        running(arena, SlowStage(), people=(ADA,), pace=quick) as started,
    ):
        live, task = started
        opening = live.shown
        await asyncio.sleep(0.1)
        assert live.shown == opening
        SlowStage.shown.set()
        assert (await task).status == Status.COMPLETED


async def test_a_persons_move_is_stored_before_it_is_acknowledged_and_taken_once(tmp_path):
    people = tuple(Person(member=str(n), name=str(n)) for n in range(4))
    async with open_arena(tmp_path) as arena, running(arena, people=people, size=4) as (live, _):
        (decision,) = live.shown.decisions.values()
        arguments = {"target": decision.offers[0].choices["target"][0], "question": "Warm here?"}
        await live.move(decision.seat, decision.id, "ask", arguments)
        stored = await arena.db.read(lambda tx: history.events(tx, live.record.number))
        assert "Warm here?" in [event.speech for event in stored]
        with pytest.raises(Refusal, match="moment has passed"):
            await live.move(decision.seat, decision.id, "ask", arguments)


async def test_stopping_costs_the_player_who_stops_and_nobody_else(tmp_path):
    async with open_arena(tmp_path) as arena, running(arena, people=(ADA, BO)) as (live, task):
        live.stop("The host stopped it.", by_seat=live.seat_of(ADA.member))
        record = await task
        (standing,) = (await boards.leaderboard(arena, "spyfall", server="s")).standings
    assert (record.status, record.rated, record.reason) == (Status.FAILED, False, "The host stopped it.")
    assert (standing.name, standing.losses, standing.rating) == ("Ada", 1, 2236)


async def test_one_who_leaves_loses_and_the_rest_play_on(tmp_path):
    quick = Pace(type_seconds=0.01, tap_seconds=0.01)
    async with open_arena(tmp_path) as arena, running(arena, people=(ADA, BO), pace=quick) as (live, task):
        seat = live.seat_of(ADA.member)
        await live.leave(seat)
        assert live.seat_of(ADA.member) is None
        record = await task
    assert record.rated
    assert (record.seat(seat).won, record.seat(seat).defaults) == (False, 0)


async def test_people_and_their_matches_are_seen_only_from_their_server(tmp_path):
    async with open_arena(tmp_path) as arena, running(arena, people=(ADA,)) as (live, task):
        with pytest.raises(Refusal, match="still running"):
            await records.replay(arena, Viewer("s"), live.record.id)
        await live.leave(live.seat_of(ADA.member))
        assert (await task).reason == "Everyone left."
        for server, seen in [("s", 1), ("other", 0), (None, 0)]:
            assert len(await records.search(arena, Viewer(server), Search())) == seen
            assert len((await boards.leaderboard(arena, "spyfall", server=server)).standings) == seen
        with pytest.raises(Refusal, match="no game with the id"):
            await records.replay(arena, Viewer("other"), live.record.id)


async def test_a_person_who_chose_the_seed_is_not_rated(tmp_path):
    async with open_arena(tmp_path) as arena, running(arena, people=(ADA,), seed=1) as (live, task):
        await live.leave(live.seat_of(ADA.member))
        assert not any(seat.counted for seat in (await task).seats)


async def test_a_match_closed_by_another_process_stops_and_keeps_that_ending(tmp_path):
    async with ModelServer(patient, delay=0.01) as server, open_arena(tmp_path, server) as arena:
        async with running(arena) as (live, task):
            await arena.db.write(lambda tx: results.conclude(tx, matches.find(tx, live.record.id), "Enough."))
            record = await task
        assert (record.status, record.reason) == (Status.FAILED, "Enough.")
        assert server.calls < 10


async def test_leaving_a_game_that_the_rules_keep_off_the_ladder_costs_no_rating(tmp_path):
    async with open_arena(tmp_path) as arena:
        live = await starting.start(arena, MatchRequest(game="bot-among-us", people=(ADA,), server="s"))
        await live.leave(live.seat_of(ADA.member))
        assert not any(seat.counted for seat in (await live.run()).seats)


async def test_an_ending_made_while_an_earlier_move_is_being_saved_is_shown(tmp_path):
    class Watching:
        def __init__(self):
            self.seen = 0

        def refresh(self):
            pass

        async def caught_up(self):
            self.seen = live.shown.events

    people, stage = tuple(Person(member=str(n), name="P") for n in range(4)), Watching()
    request = {"people": people, "size": 4, "options": {"rounds": 1, "early_accusations": True}}
    async with open_arena(tmp_path) as arena, running(arena, stage, **request) as (live, task):
        while len(live.shown.decisions) == 1:
            ((seat, decision),) = live.shown.decisions.items()
            offer = decision.offers[0]
            given = {each.name: offer.choices.get(each.name, ["Hi"])[0] for each in offer.move.arguments()}
            await live.move(seat, None, offer.move.name, given)
        await until(lambda: stage.seen == live.shown.events)
        disk, moves = threading.Event(), []
        arena.db.write(lambda tx: disk.wait())
        for seat in live.shown.decisions:
            moves.append(asyncio.create_task(live.move(seat, None, "abstain", {})))
            await asyncio.sleep(0.005)
        disk.set()
        await asyncio.gather(task, *moves)
    assert stage.seen == live.shown.events


async def test_the_runner_frees_a_finished_match_without_waiting_for_the_collector(tmp_path):
    async with ModelServer() as server, open_arena(tmp_path, server) as arena:
        live = await starting.start(arena, MatchRequest(game="spyfall", seed=1))
        match = weakref.ref(live._match)
        gc.disable()
        try:
            await live.run()
            del live
            await arena.db.write(lambda _: None)  # The writer's thread holds on to its last job.
            assert match() is None
        finally:
            gc.enable()
