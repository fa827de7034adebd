import asyncio

import pytest

from bot.arena import boards, recalculation, records, starting, upkeep
from bot.arena.boards import Method
from bot.arena.starting import MatchRequest
from games.core import Refusal
from storage import matches, results
from storage.matches import Search, Status, Viewer
from storage.results import BoardKey
from tests.arena.arenas import open_arena, play
from tests.arena.test_runner import ADA, running

OPERATOR = Viewer(operator=True)


async def season(arena, seeds):
    return [await play(arena, seed=seed) for seed in seeds]


async def state(arena, method=Method.OPENSKILL):
    """The board, and the rating changes of each match that counts."""
    stored = await records.search(arena, OPERATOR, Search(statuses=(Status.COMPLETED, Status.FAILED)))
    changes = [[(seat.mu_before, seat.mu_after) for seat in record.seats] for record in stored]
    return await boards.leaderboard(arena, "spyfall", server="s", method=method), changes


async def test_recalculating_gives_exactly_what_live_play_gave(tmp_path):
    async with open_arena(tmp_path) as arena:
        await asyncio.gather(*(play(arena, seed=seed) for seed in range(12)))
        async with running(arena, people=(ADA,)) as (live, task):
            await live.leave(live.seat_of(ADA.member))
            await task
        live_play = await state(arena)
        await arena.db.write(lambda tx: tx.execute("UPDATE ratings SET mu = 0"))
        await arena.db.write(lambda tx: tx.execute("UPDATE seats SET mu_after = 0 WHERE counted"))
        assert await recalculation.recalculate(arena) == [("1", "spyfall")]
        assert await state(arena) == live_play


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("withdraw", [upkeep.void, upkeep.delete])
async def test_a_withdrawn_match_leaves_the_board_as_if_never_played(tmp_path, monkeypatch, withdraw, method):
    monkeypatch.setattr(recalculation, "_ROWS_A_WRITE", 5)
    async with open_arena(tmp_path / "a") as arena, open_arena(tmp_path / "b") as without:
        played = await season(arena, range(6))
        await season(without, [0, 2, 3, 4, 5])
        assert await state(arena, method) != await state(without, method)
        await withdraw(arena, played[1].id)
        assert await state(arena, method) == await state(without, method)


async def test_results_and_voids_during_a_recalculation_are_all_taken_in(tmp_path):
    async with open_arena(tmp_path / "a") as arena, open_arena(tmp_path / "b") as without:
        played = await season(arena, range(4))
        grind = arena.db.grind

        async def overtaken(work):
            arena.db.grind = grind
            result = await grind(work)
            await play(arena, seed=4)
            await upkeep.void(arena, played[2].id)
            await play(arena, seed=5)
            return result

        arena.db.grind = overtaken
        await upkeep.void(arena, played[0].id)
        await season(without, [1, 3, 4, 5])
        assert await state(arena) == await state(without)


async def test_a_result_that_takes_a_deleted_ones_place_during_a_recalculation_is_taken_in(tmp_path):
    async with open_arena(tmp_path / "a") as arena, open_arena(tmp_path / "b") as without:
        await play(arena, seed=0)
        unrated, grind = await play(arena, models=("house-easy",)), arena.db.grind

        async def overtaken(work):
            arena.db.grind = grind
            await grind(work)
            await arena.db.write(lambda tx: matches.delete(tx, unrated))
            assert (await play(arena, seed=1)).result_order == unrated.result_order

        arena.db.grind = overtaken
        await recalculation.recalculate(arena)
        await season(without, [0, 1])
        assert await state(arena) == await state(without)


async def test_a_board_left_stale_by_a_crash_is_mended_when_read(tmp_path):
    async with open_arena(tmp_path) as arena:
        await play(arena)
        await arena.db.write(lambda tx: tx.execute("DELETE FROM matches"))
        await arena.db.write(lambda tx: results.mark_stale(tx, BoardKey("1", "spyfall"), "a-dead-process"))
        assert (await boards.leaderboard(arena, "spyfall")).standings == []


async def test_a_void_match_keeps_its_replay_and_says_why(tmp_path):
    async with open_arena(tmp_path) as arena:
        record = await play(arena)
        await upkeep.void(arena, record.id, "A prompt leaked.")
        found, events = await records.replay(arena, OPERATOR, record.id)
        with pytest.raises(Refusal, match="already void"):
            await upkeep.void(arena, record.id)
    assert (found.record.status, found.record.reason, events[-1].kind) == (
        Status.VOID,
        "A prompt leaked.",
        "ended",
    )


@pytest.mark.parametrize("withdraw", [upkeep.void, upkeep.delete])
async def test_withdrawing_a_running_match_stops_it_unrated(tmp_path, withdraw):
    async with open_arena(tmp_path) as arena:
        live = await starting.start(arena, MatchRequest(game="spyfall"))
        await withdraw(arena, live.record.id)
        await play(arena, models=("house-easy",))
        assert (await live.run()).status == Status.VOID
        assert (await boards.leaderboard(arena, "spyfall")).standings == []


async def test_deleting_all_empties_every_board(tmp_path):
    async with open_arena(tmp_path) as arena:
        await season(arena, range(3))
        assert await upkeep.delete_all(arena) == 3
        board, changes = await state(arena)
    assert board.standings == changes == []


async def test_a_new_season_starts_empty_and_the_old_board_is_kept(tmp_path):
    async with open_arena(tmp_path) as arena:
        await play(arena)
        first = await boards.leaderboard(arena, "spyfall")
        await upkeep.start_season(arena, " Winter ")
        assert (await boards.leaderboard(arena, "spyfall")).standings == []
        assert (await play(arena)).season == "Winter"
        assert await boards.leaderboard(arena, "spyfall", season="1") == first
        assert await upkeep.list_seasons(arena) == [
            upkeep.Season("1", False, 1),
            upkeep.Season("Winter", True, 1),
        ]


async def test_the_fit_counts_other_tables_only_when_asked(tmp_path):
    async with open_arena(tmp_path) as arena:
        await play(arena, "among-us", size=5)
        for every_game, seen in [(False, 0), (True, 3)]:
            board = await boards.leaderboard(arena, "among-us", method=Method.FIT, every_game=every_game)
            assert len(board.standings) == seen
