import json
import re
import shutil
from contextlib import suppress
from random import Random

import pytest

from bot.arena import boards, recalculation, records, roster
from bot.arena.importing import ImportRequest, import_logs, spool
from games.among_us import facts
from games.core import Ballots, Refusal, visible
from storage import competitors, results, seasons
from storage.matches import Search, Viewer
from storage.results import BoardKey
from tests.arena.arenas import open_arena, play
from tests.arena.importing import logs
from tests.arena.importing.logs import GAME, SUMMARY, flat, indented, lines, nested, summary

ANYONE = Viewer()
DETAILS = "experiment-details.txt"
LAYOUTS = {
    "per game, flat turns": {
        DETAILS: "Date: 2026-03-05",
        **{f"game_1/{n}": text for n, text in GAME.items()},
    },
    "per game, both nested files": {
        "game_1/summary.json": SUMMARY,
        "game_1/agent-logs.json": indented(nested()),
        "game_1/agent-logs-compact.json": lines(nested()),
    },
    "human trial": {
        "game_7_2026-03-05_10-00-00/summary.json": SUMMARY,
        "game_7_2026-03-05_10-00-00/agent-logs.jsonl": lines(flat()[::2]),
        "game_7_2026-03-05_10-00-00/agent-logs.json": indented(nested()[1::2]),
    },
    "array": {"summary.json": SUMMARY, "agent-logs.json": json.dumps(nested(), indent=2)},
    "indented summary": {**GAME, "summary.json": indented([{"Game 1": summary()}])},
    "no turn log": {**GAME, "summary.json": lines([{"Game 1": summary(turn_log=False)}])},
    "numbers with a point": {n: re.sub(r'(": \d+)(?=[,}])', r"\1.0", text) for n, text in GAME.items()},
    "doubled colours": {n: text.replace(": red", ": red: red") for n, text in GAME.items()},
    "SDG Arena object": {"games/2026/03/06/abc.json": indented([logs.arena_object()])},
    "SDG Arena reply": {
        "logs.json": lines([{"game_id": "a", "agent_logs": nested(0), "summary": summary()}])
    },
}


@pytest.fixture
async def arena(tmp_path):
    async with open_arena(tmp_path / "data") as opened:
        yield opened


@pytest.fixture
def take(arena, tmp_path):
    def take(files, folder="logs", **options):
        return import_logs(arena, ImportRequest(path=logs.write(tmp_path / folder, files), **options))

    return take


async def told(arena, match_id):
    result, events = await records.replay(arena, ANYONE, match_id)
    return result.record, events


def said(events, kind):
    return [(event.speaker, event.speech) for event in events if event.kind == kind]


def read(events, kind):
    return [fact for event in events if (fact := event.read(kind))]


@pytest.mark.parametrize("layout", LAYOUTS)
async def test_every_layout_gives_the_same_game(arena, take, layout):
    report = await take(LAYOUTS[layout])
    assert (report.imported, report.problems) == (1, [])
    record, events = await told(arena, report.last_id)
    assert (record.game, record.variant, record.season) == ("among-us", "small", "imported")
    assert (record.winner, record.ending, record.rated) == ("crewmate", "ejection", True)
    assert record.started_at.isoformat().startswith("2026-03-05T10:00:00")
    assert [seat.competitor for seat in record.seats] == list(logs.MODELS)
    assert [seat.won for seat in record.seats] == [False, True, True, True, True]
    assert (record.seat("Red").tallies["kills"], record.seat("Lime").tallies["votes_hit"]) == (1, 1)
    assert list(dict.fromkeys(event.chapter for event in events)) == ["Start", "From tick 0", "Meeting 1"]
    assert [speech for _, speech in said(events, "thought")] == [f"Thought {n}" for n in range(11)]
    assert said(events, "statement")[:2] == [("Red", "It wasn't me."), ("Lime", "I was at the café.")]
    assert [each.narrate() for each in read(events, facts.Killed)] == ["Red kills Blue in Cafeteria."]
    assert read(events, Ballots)[0].votes == {"Red": "Pink", "Lime": "Red", "Pink": "Red", "Black": None}
    assert [event.kind for event in events[-2:]] == ["ejected", "ended"]
    public = {event.kind for event in visible(events, None)}
    assert public == {"logged", "statement", "ballots", "ejected", "ended"}


async def test_the_map_follows_the_executed_moves(arena, take):
    _, events = await told(arena, (await take(GAME)).last_id)
    (moment,) = read(events, facts.Located)
    assert (moment.living["Lime"], moment.bodies) == ("Upper Engine", {"Blue": "Cafeteria"})
    assert len(arena.game("among-us").scenes(events)) == 1


async def test_an_old_log_claims_no_more_than_players_plainly_wrote(arena, take):
    turns = [{**turn, "step": turn["step"] + 1} for turn in nested()]
    turns[8]["interaction"]["response"] = "I won't VOTE Player 1"
    turns.insert(0, {**nested(day="2026-03-04")[1], "interaction": {"response": "KILL Player 5: black"}})
    files = {"summary.json": lines([{"Game 1": summary(history=False)}]), "agent-logs.json": indented(turns)}
    record, events = await told(arena, (await take(files)).last_id)
    assert [each.victim for each in read(events, facts.Killed)] == ["Blue"]
    assert read(events, Ballots)[0].votes == {"Red": "Pink", "Pink": "Red", "Black": None}
    assert (read(events, facts.Ejected), record.seat("Red").tallies) == ([], {})


@pytest.mark.parametrize("form", [flat, nested])
async def test_models_that_a_summary_lacks_come_from_the_turns_and_are_never_guessed(arena, take, form):
    oldest = {"summary.json": lines([{"Game 1": summary([None] * 5, history=False)}])}
    with pytest.raises(Refusal, match="Player 1 has no model"):
        await take(oldest)
    record, _ = await told(arena, (await take({"agent-logs.json": indented(form())})).last_id)
    assert [seat.competitor for seat in record.seats] == ["acme/wolf", "unknown", *logs.MODELS[2:]]
    for method in ("openskill", "fit"):
        board = await boards.leaderboard(arena, "among-us", season="imported", method=method, every_game=True)
        assert {each.id for each in board.standings} == {*logs.MODELS}


async def test_a_game_imported_without_its_turns_gains_them_later(arena, take):
    match_id = (await take({"summary.json": SUMMARY})).last_id
    assert said((await told(arena, match_id))[1], "thought") == []
    assert (await take(GAME)).imported == 0
    assert len(said((await told(arena, match_id))[1], "thought")) == 11


async def test_interleaved_and_restarted_games_each_get_their_own_turns(arena, take):
    first, second = flat(1), [{**turn, "thinking": "Second"} for turn in flat(2)]
    rerun = [{**turn, "thinking": "Rerun"} for turn in flat(1, day="2026-03-09")]
    summaries = [{"Game 2": summary()}, {"Game 1": summary()}, {"Game 1": summary(winner=3)}]
    mixed = [turn for pair in zip(first, second, strict=True) for turn in pair]
    await take({"summary.json": lines(summaries), "agent-logs.jsonl": lines(mixed + rerun)})
    stored = sorted(await records.search(arena, ANYONE, Search()), key=lambda each: each.result_order)
    thoughts = [said((await told(arena, each.id))[1], "thought") for each in stored]
    assert [(len(each), each[-1][1]) for each in thoughts] == [
        (11, "Second"),
        (11, "Thought 10"),
        (11, "Rerun"),
    ]


async def test_results_are_rated_in_the_order_played(arena, take):
    files = {
        f"game_{n}/summary.json": lines([{f"Game {n}": summary(winner=w)}]) for n, w in ((10, 2), (2, 1))
    }
    files["later/a.json"] = lines([logs.arena_object("a", "2026-05-02T00:00:00", summary=summary(winner=4))])
    files["later/b.json"] = lines([logs.arena_object("b", "2026-05-01T00:00:00", summary=summary(winner=3))])
    await take(files)
    newest_first = await records.search(arena, ANYONE, Search())
    assert [each.ending for each in newest_first] == ["time", "tasks", "ejection", "numbers"]
    live = await boards.leaderboard(arena, "among-us", season="imported")
    await recalculation.recalculate(arena)
    assert await boards.leaderboard(arena, "among-us", season="imported") == live
    assert [each.games for each in live.standings] == [4, 4, 4]
    assert (await boards.leaderboard(arena, "among-us")).standings == []


async def test_the_same_game_is_never_added_again(arena, take, tmp_path):
    await take(LAYOUTS["per game, flat turns"])
    shutil.copytree(tmp_path / "logs", tmp_path / "moved")
    again = [
        await take({}),
        await take({}, "moved", prefix="other", season="other"),
        await take({}, "logs/game_1/summary.json"),
        await take({"summary.json": SUMMARY}, "without its logs"),
        await take({**GAME, "agent-logs.jsonl": lines(flat()[1:])}, "without its first turn"),
        await take(LAYOUTS["SDG Arena object"], "as uploaded"),
    ]
    assert [(each.imported, each.already_there) for each in again] == [(0, 1)] * 6
    assert await arena.db.read(seasons.names) == ["1", "imported"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"summary.json": SUMMARY}, {"summary.json": lines([{"Game 1": summary(winner=3)}])}),
        ({"summary.json": SUMMARY}, {"summary.json": lines([{"Game 2": summary()}])}),
        ({**GAME, DETAILS: "exp_0"}, {**GAME, DETAILS: "exp_1"}),
        (GAME, {**GAME, "agent-logs.jsonl": lines(flat(day="2026-04-01"))}),
        ({"a.json": lines([logs.arena_object("a")])}, {"a.json": lines([logs.arena_object("b")])}),
    ],
)
async def test_anything_that_tells_two_games_apart_keeps_both(take, one, other):
    first, second = await take(one, "one"), await take(other, "other")
    assert (first.imported, second.imported) == (1, 1)
    assert first.last_id != second.last_id


async def test_a_bare_copy_stands_for_only_one_of_two_twins(take):
    await take({"summary.json": SUMMARY})
    report = await take(
        {f"{n}/{name}": text for n in "ab" for name, text in {**GAME, DETAILS: n}.items()}, "both"
    )
    assert (report.imported, report.already_there) == (1, 1)


async def test_broken_records_are_named_and_the_rest_kept(arena, take):
    missing = summary()
    del missing["Player 3"]["identity"]
    bad = [missing, summary(winner=9), summary(logs.MODELS[:4]), summary(("house-easy", *logs.MODELS[1:]))]
    turns = lines(flat() + flat(9)).splitlines(keepends=True)
    turns[3] = turns[3][:50] + "\n"
    report = await take(
        {
            "exp/summary.json": '{"Game 0": \n'
            + lines({f"Game {n}": s} for n, s in enumerate(bad, 2))
            + SUMMARY,
            "exp/agent-logs.jsonl": "".join(turns),
            "exp/scores.json": lines([{"score": 1}] * 5),
        }
    )
    assert [problem.split(": ")[0].removeprefix("exp/") for problem in report.problems] == [
        "agent-logs.jsonl, line 4",
        "scores.json",
        *(f"summary.json, line {n}" for n in (1, 2, 3, 4)),
        "agent-logs.jsonl, line 12",
        "summary.json, line 5",
    ]
    assert "Player 3.identity: it is missing" in report.problems[3]
    _, events = await told(arena, report.last_id)
    assert report.imported == 1
    assert [speech for who, speech in said(events, "thought") if who == "Red"] == ["Thought 1", "Thought 7"]
    assert len(said(events, "statement")) == 4


async def test_a_game_past_the_limit_of_turns_keeps_its_result(take, monkeypatch):
    for module in ("spool", "folders"):
        monkeypatch.setattr(f"{spool.__package__}.{module}.MAX_TURNS", 5)
    report = await take(GAME)
    assert report.imported == 1
    assert "only the first 5 of the game's 11 turns" in report.problems[0]


async def test_a_dry_run_foretells_the_import_and_stores_nothing(arena, take):
    files = {"a/summary.json": SUMMARY + lines([{"Game 2": summary(winner=1)}]), "b/summary.json": SUMMARY}
    rehearsed = await take(files, dry_run=True)
    assert await records.search(arena, ANYONE, Search()) == []
    assert (len(await roster.listed(arena)), await arena.db.read(seasons.names)) == (3, ["1"])
    assert (await take(files)).model_copy(update={"dry_run": True}) == rehearsed
    assert (rehearsed.wins, rehearsed.already_there) == ({"crewmate": 1, "impostor": 1}, 1)


async def test_options_choose_the_game_its_id_and_whether_it_counts(arena, take):
    files = {"summary.json": SUMMARY + lines([{"Game 2": summary(winner=1)}])}
    report = await take(files, game_index=2, prefix="Exp-1", skip_ratings=True, season="old")
    assert (report.wins, report.rated, report.last_id[:6]) == ({"impostor": 1}, 0, "Exp-1-")
    await recalculation.recalculate(arena)
    assert (await boards.leaderboard(arena, "among-us", season="old")).standings == []


async def test_one_model_in_every_seat_is_unrated_and_other_tables_are_variants(arena, take):
    odd = summary(["acme/wolf"] * 5)
    odd["Player 2"]["identity"], odd["config"]["num_impostors"] = "Impostor", 2
    record, _ = await told(arena, (await take({"summary.json": lines([{"Game 1": odd}])})).last_id)
    assert (record.rated, record.variant) == (False, "2-of-5")


async def test_unknown_models_cannot_play_and_the_human_is_no_member(arena, take):
    report = await take(
        {"summary.json": lines([{"Game 1": summary(("homosapiens/brain-1.0", *logs.MODELS[1:]))}])}
    )
    human = await arena.db.read(lambda tx: competitors.find(tx, "homosapiens/brain-1.0"))
    assert (human.status, human.server, human.member) == ("import-only", None, None)
    assert not (await told(arena, report.last_id))[0].private
    board = BoardKey("imported", "among-us")
    for people in (False, True):
        fitted = await arena.db.read(
            lambda tx, p=people: [*results.lineups(tx, board, "impostor", people=p, variants=True)]
        )
        assert len(fitted) == people
    with pytest.raises(Refusal, match="import-only"):
        await play(arena, models=("zeta/goat",))
    with pytest.raises(Refusal, match="only from imported logs"):
        await roster.edit(arena, "zeta/goat", roster.Details(enabled=True))


async def test_failed_turns_and_usage_are_tallied(arena, take):
    tries = [{"type": "format", "player": logs.name(5), "timestep": 1, "resolved": False}] * 3
    mended = {"type": "api", "player": logs.name(5), "timestep": 0, "resolved": True}
    troubled = {**summary(), "issues": {"by_model": {"zeta/goat": {"details": [*tries, mended]}}}}
    turns = [{**turn, "usage": {"total_tokens": 100, "cost": 0.25}} for turn in flat()]
    report = await take({"summary.json": lines([{"Game 1": troubled}]), "agent-logs.jsonl": lines(turns)})
    black = (await told(arena, report.last_id))[0].seat("Black")
    assert (black.defaults, black.tallies["decisions"], black.tallies["usd"]) == (1, 2, 0.5)


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({}, {}, "no file or folder"),
        ({"notes.txt": ""}, {}, "no finished game.*experiment folder"),
        ({"agent-logs.json": indented(nested())}, {}, "line 1: Game 1 has turns but no usable summary"),
        (GAME, {"game_index": 4}, "no finished Game 4"),
        (GAME, {"prefix": "../x"}, "A prefix is"),
        (GAME, {"season": " "}, "season's name"),
    ],
)
async def test_nothing_to_import_is_refused_with_the_cause(take, files, options, message):
    with pytest.raises(Refusal, match=message):
        await take(files, **options)


def _with_odd_value(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.9:
        key = rng.choice([*value] if isinstance(value, dict) else range(len(value)))
        changed = value.copy()
        changed[key] = _with_odd_value(value[key], rng)
        return changed
    odd = [
        None,
        True,
        -1,
        0,
        3,
        10**30,
        float("nan"),
        "",
        "\ud800\x1b[2J",
        "Player 9",
        "Player 1",
        "0001-01-01",
    ]
    return rng.choice([*odd, [], {}, [[]], {"Game 1": 1}, {"players": 1}, "KILL Player 0", "VOTE Player 77"])


def _damaged(files, rng):
    name = rng.choice([name for name in files if name != DETAILS])
    text = files[name]
    if rng.random() < 0.7:
        values, decoder = [], json.JSONDecoder()
        while text := text.lstrip():
            value, end = decoder.raw_decode(text)
            values, text = [*values, value], text[end:]
        return {**files, name: indented(_with_odd_value(each, rng) for each in values)}
    data = bytearray(text.encode())
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data))
        data[at : at + rng.randint(0, 30)] = rng.choice([b"", b'"', b"{", b"}", b"]", b"\n", b"\xff", b"\0"])
    return {**files, name: bytes(data)}


@pytest.mark.parametrize("seed", range(2))
async def test_no_damage_crashes_the_import_or_spoils_a_replay(arena, take, seed):
    rng = Random(seed)
    for case in range(100):
        with suppress(Refusal):
            await take(_damaged(rng.choice([*LAYOUTS.values()]), rng), str(case))
    stored = await records.search(arena, ANYONE, Search())
    assert len(stored) > 5
    for record in stored:
        _, events = await told(arena, record.id)
        assert events[-1].kind == "ended"
        assert all((event.text + event.speech).isprintable() for event in events)
        arena.game("among-us").scenes(events)
