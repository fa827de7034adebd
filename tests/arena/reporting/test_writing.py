import gzip
import re
from pathlib import Path

import pytest

from bot.arena import boards, roster, starting, tournaments, upkeep
from bot.arena.conducting import conduct
from bot.arena.importing import ImportRequest, import_logs
from bot.arena.reporting import write_report, writing
from bot.arena.reporting.prompts import Rebuilt
from bot.arena.reporting.tally import LeftOut
from bot.arena.starting import MatchRequest, Person
from games.core import Refusal
from tests.arena.arenas import open_arena, play
from tests.arena.importing import logs
from tests.arena.reporting.reading import rows
from tests.model_server import ModelServer, error

HOUSE = ("house-easy", "house-hard")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


async def test_the_boards_equal_the_live_ones_and_a_tournaments_count_only_its_games(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "MATCHES_A_PIECE", 2)
    async with open_arena(tmp_path) as arena:
        cup = await tournaments.create(
            arena, tournaments.plan(game="among-us", games=3, models=HOUSE, seed=1)
        )
        await conduct(arena, cup)
        await play(arena, "among-us", models=("house-medium", "house-hard"))
        other = await play(arena, "among-us", models=HOUSE, size=5)
        season = await write_report(arena, tmp_path / "season")
        live = [await boards.leaderboard(arena, "among-us", method=each) for each in ("fit", "openskill")]
        await write_report(arena, tmp_path / "cup", tournament=cup.id)
        with pytest.raises(Refusal, match="Name it alone"):
            await write_report(arena, tmp_path / "cup", tournament=cup.id, game="spyfall")
    assert rows(tmp_path / "season/leaderboard.jsonl") == [
        {"game": "among-us", "method": board.method, **each.model_dump(mode="json")}
        for board in live
        for each in board.standings
    ]
    assert season.boards[0].seatings == {"duel": 3, "single": 1}
    assert [(r["id"].lstrip("'"), r["cause"]) for r in rows(tmp_path / "season/left-out.csv")] == [
        (other.id, "other-table")
    ]
    assert rows(tmp_path / "season/games.csv")[-1]["seed"] == f"'{other.setup.seed}"
    assert {(row["id"], row["games"]) for row in rows(tmp_path / "cup/leaderboard.csv")} == {
        (each, "3") for each in HOUSE
    }


async def test_the_page_opens_with_a_ranking_and_counts_are_whole_numbers(tmp_path):
    async with open_arena(tmp_path) as arena:
        await play(arena, "spyfall", models=("house-easy",))
        await play(arena, "among-us", models=HOUSE)
        await write_report(arena, tmp_path / "paper")
    page = (tmp_path / "paper/index.html").read_text(encoding="utf-8")
    assert page.index("Among Us</h2>") < page.index("Spyfall</h2>")
    assert all(row["decisions"].isdigit() for row in rows(tmp_path / "paper/results.csv") if row["decisions"])


async def test_games_are_left_out_by_cause_and_people_are_only_counted(tmp_path):
    async with ModelServer(lambda _: error(401)) as server, open_arena(tmp_path, server) as arena:
        await play(arena, models=HOUSE)
        await play(arena, models=("house-easy",))
        await play(arena, size=4)
        await upkeep.void(arena, (await play(arena, models=HOUSE)).id)
        await starting.start(arena, MatchRequest(game="spyfall", models=HOUSE))
        person = Person(member="424242424242424242424", name="Zebediah")
        live = await starting.start(arena, MatchRequest(game="spyfall", people=(person,), server="s"))
        await live.leave(live.seat_of(person.member))
        private = await live.run()
        (board,) = (await write_report(arena, tmp_path / "out")).boards
    assert board.left_out == dict.fromkeys(["people", "unfinished", "one-competitor", "failed", "void"], 1)
    assert (board.games, board.fitted) == (6, 1)
    files = contents(tmp_path / "out")
    everything = b"".join([*files.values(), gzip.decompress(files["decisions.jsonl.gz"])])
    assert not [s for s in (private.id, person.name, person.member, "person-") if s.encode() in everything]


async def test_imported_games_are_ranked_and_those_with_people_only_counted(tmp_path):
    human = logs.summary(models=("homosapiens/brain-1.0", *logs.MODELS[1:]))
    logs.write(
        tmp_path / "logs", {"summary.json": logs.lines([{"Game 1": logs.summary()}, {"Game 2": human}])}
    )
    async with open_arena(tmp_path / "data") as arena:
        await import_logs(arena, ImportRequest(path=tmp_path / "logs"))
        with pytest.raises(Refusal, match="Seasons with games: imported"):
            await write_report(arena, tmp_path / "out")
        (board,) = (await write_report(arena, tmp_path / "out", season="imported")).boards
    assert (board.fitted, board.left_out, board.prompts) == (1, {"people": 1}, {"imported": 1})
    assert not board.standard_table
    assert {row["id"] for row in rows(tmp_path / "out/leaderboard.csv")} == {*logs.MODELS}
    assert rows(tmp_path / "out/games.csv")[0]["seed"] == ""


async def test_a_seat_that_no_log_names_has_no_place_in_the_fit(tmp_path):
    turns = [turn for turn in logs.nested() if turn["player"]["name"] != logs.name(2)]
    unnamed = logs.summary(models=(logs.MODELS[0], None, *logs.MODELS[2:]))
    logs.write(
        tmp_path / "logs", {"game.json": logs.lines([logs.arena_object(summary=unnamed, agent_logs=turns)])}
    )
    async with open_arena(tmp_path / "data") as arena:
        await import_logs(arena, ImportRequest(path=tmp_path / "logs"))
        await write_report(arena, tmp_path / "out", season="imported")
        live = await boards.leaderboard(arena, "among-us", season="imported", method="fit", every_game=True)
    assert "unknown" in {row["competitor"] for row in rows(tmp_path / "out/results.csv")}
    fit = [row for row in rows(tmp_path / "out/leaderboard.jsonl") if row["method"] == "fit"]
    assert [(row["rating"], tuple(row["ranks"])) for row in fit] == [
        (s.rating, s.ranks) for s in live.standings
    ]


async def test_a_name_stays_text_in_the_page_and_the_spreadsheet(tmp_path):
    name = '=1+1"><script>alert(1)</script>'
    async with ModelServer() as server, open_arena(tmp_path, server) as arena:
        await roster.edit(arena, "alpha", roster.Details(name=name, vendor=name))
        await play(arena, size=4, season=await upkeep.start_season(arena, name))
        await write_report(arena, tmp_path / "out")
    page = (tmp_path / "out/index.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert f"'{name}" in [row["name"] for row in rows(tmp_path / "out/leaderboard.csv")]


@pytest.mark.parametrize("name", ["index.html", "report.json", "results.csv"])
async def test_only_an_earlier_reports_untouched_files_are_replaced(tmp_path, name):
    async with open_arena(tmp_path) as arena:
        out = tmp_path / "out"
        logs.write(out, {"notes.txt": "Mine."})
        for games in (1, 2):
            await play(arena, models=HOUSE)
            await write_report(arena, out)
            assert len(rows(out / "games.csv")) == games
        (out / name).write_text("Mine too.")
        logs.write(tmp_path / "fresh", {name: "Mine too."})
        for folder in (out, tmp_path / "fresh"):
            before = contents(folder)
            with pytest.raises(Refusal, match="not an earlier report's"):
                await write_report(arena, folder)
            assert contents(folder) == before
        with pytest.raises(Refusal, match="Can't write a report"):
            await write_report(arena, out / "notes.txt")
    assert (out / "notes.txt").read_text() == "Mine."


async def test_the_docs_name_every_file_column_field_and_cause(tmp_path):
    async with open_arena(tmp_path) as arena:
        await play(arena, models=HOUSE)
        await write_report(arena, out := tmp_path / "out")
    manual = (Path(__file__).parents[3] / "docs/reports.md").read_text(encoding="utf-8")
    tables = {
        section.partition("\n")[0]: dict(re.findall(r"^\| `(\S+)` \| (.*?) ?\|", section, re.MULTILINE))
        for section in re.split(r"^#{2,} ", manual, flags=re.MULTILINE)
    }
    assert tables["Files"].keys() == contents(out).keys()
    assert tables["Which games count"].keys() == {*LeftOut}
    assert tables["Decisions"].keys() == {*Rebuilt}
    assert {name: re.findall(r"\w+", columns) for name, columns in tables["CSV columns"].items()} == {
        name: re.findall(r"\w+", data.decode().partition("\n")[0])
        for name, data in contents(out).items()
        if name.endswith(".csv")
    }
    (record,) = rows(out / "transcripts.jsonl")
    kinds = {
        str: "string",
        bool: "boolean",
        int: "integer|number",
        float: "number",
        dict: "object",
        list: "array",
    }
    parts = {"Game": [record], "Setup": [record["setup"]], "Seat": record["seats"], "Event": record["events"]}
    for part, samples in parts.items():
        for sample in samples:
            assert tables[part].keys() == sample.keys()
            assert all(re.search(kinds.get(type(v), "null"), tables[part][k]) for k, v in sample.items())
