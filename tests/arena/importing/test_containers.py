import json
import tracemalloc
from random import Random

import pytest

from bot.arena.importing import containers
from bot.arena.importing.containers import Broken, records
from tests.arena.importing import logs

TURNS = logs.nested()
CONTAINERS = {
    "lines": logs.lines(TURNS),
    "indented": logs.indented(TURNS),
    "array": json.dumps(TURNS, indent=2),
    "array on one line": json.dumps(TURNS),
    "unclosed array with stray commas": "[\n" + ",,\n".join(map(json.dumps, TURNS)) + ",\n",
    "lone bracket": logs.indented(TURNS) + "]\n",
    "SDG Arena object": json.dumps({"agent_logs": TURNS}, indent=2),
}


@pytest.fixture
def read(tmp_path):
    return lambda content: list(records(logs.write(tmp_path, {"log.json": content}) / "log.json"))


@pytest.mark.parametrize("chunk", [1, 300, containers.CHUNK])
@pytest.mark.parametrize("container", CONTAINERS)
def test_every_container_gives_the_same_records_wherever_reads_end(read, monkeypatch, container, chunk):
    monkeypatch.setattr(containers, "CHUNK", chunk)
    assert [each.value for each in read(CONTAINERS[container])] == TURNS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_encodings_and_line_endings_change_nothing(read, encoding, ending):
    assert read(CONTAINERS["lines"].replace("\n", ending).encode(encoding)) == read(CONTAINERS["lines"])


@pytest.mark.parametrize("container", CONTAINERS)
def test_damage_anywhere_in_a_record_costs_that_record_alone(read, container):
    text, rng = CONTAINERS[container], Random(container)
    start = text.rindex("{", 0, text.index("10:00:04"))
    end = json.JSONDecoder().raw_decode(text, start)[1]
    for _ in range(40):
        found = read(text[: rng.randrange(start + 1, end)] + text[end:])
        assert [each.value for each in found if not isinstance(each, Broken)] == TURNS[:4] + TURNS[5:]
        assert [each.line for each in found if isinstance(each, Broken)] == [text.count("\n", 0, start) + 1]


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        ('{"a": "café"}'.encode("cp1252"), "UTF-8"),
        (b'{"a":' * 100_000, "nested too deeply"),
        (b'{"a": ' + b"1" * 5000 + b"}", "endless number"),
        (b'{"a": "' + b"x" * 1_100_000 + b'"}', "limit of 1 MB"),
        (b"Traceback (most recent call last):", "valid JSON"),
    ],
    ids=range(5),
)
def test_a_hostile_record_is_named_and_passed_over(read, monkeypatch, bad, why):
    monkeypatch.setattr(containers, "MAX_MEGABYTES", 1)
    first, broken, last = read(b'{"n": 1}\n' + bad + b'\n{"n": 3}')
    assert (first.value, broken.line, last.value, last.line) == ({"n": 1}, 2, {"n": 3}, 3)
    assert why in broken.why


def test_a_long_array_on_one_line_is_never_held_whole(tmp_path):
    path = logs.write(tmp_path, {"log.json": json.dumps(logs.flat(prompt="x" * 20_000) * 50)}) / "log.json"
    tracemalloc.start()
    count = sum(1 for _ in records(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 550
    assert peak < path.stat().st_size / 10
