"""The scanner on any text. test_intake.py takes damaged games through the whole import."""

import json
from unittest.mock import patch

from hypothesis import strategies as st

from bot.arena.importing import containers
from bot.arena.importing.containers import Broken, records
from tests.arena.importing import logs
from tests.fuzzing import damaged, examples, rough_text

values = st.recursive(
    st.none() | st.booleans() | st.integers() | rough_text,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(rough_text, inner, max_size=2),
    max_leaves=4,
)
turns = st.lists(st.fixed_dictionaries({"game_index": st.integers(), "said": values}), min_size=1, max_size=4)
layouts = st.sampled_from(
    [
        logs.indented,
        json.dumps,
        lambda rows: "\n".join(map(json.dumps, rows)),
        lambda rows: json.dumps({"agent_logs": rows}, indent=1),
    ]
)
chunks = st.integers(1, 400)


def read(path, chunk):
    with patch.object(containers, "CHUNK", chunk):
        return list(records(path))


def test_any_records_come_back_as_written(tmp_path):
    path = tmp_path / "log.json"
    for rows, layout, chunk in examples(st.tuples(turns, layouts, chunks), 60):
        path.write_text(layout(rows), encoding="utf-8")
        assert [each.value for each in read(path, chunk)] == json.loads(json.dumps(rows))


def test_any_damage_reads_the_same_wherever_reads_end(tmp_path):
    path, broken = tmp_path / "log.json", []
    files = damaged(st.builds(lambda rows, layout: layout(rows * 3).encode(), turns, layouts))
    for content, chunk in examples(st.tuples(files, chunks), 100):
        path.write_bytes(content)
        found = read(path, containers.CHUNK)
        assert read(path, chunk) == found
        lines = [each.line for each in found]
        assert lines == sorted(lines)
        broken += [each.why for each in found if isinstance(each, Broken)]
    assert len(broken) > 20
    assert all(why.isprintable() for why in broken)
