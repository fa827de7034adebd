from pathlib import Path

from tests.cli.test_beside_a_bot import enrol


def test_the_operator_confirms_and_a_wrong_id_is_refused(bluffhouse):
    bluffhouse("games", "list")
    enrol("424242")
    assert "--yes" in bluffhouse("forget", "424242").refusal
    assert "Copy User ID" in bluffhouse("forget", "Wilhelmina", "--yes").refusal
    assert "Nothing is stored" in bluffhouse("forget", "424243", "--yes").refusal
    assert "or --compact" in bluffhouse("forget").refusal
    assert b"Wilhelmina" in Path("data/bluffhouse.db").read_bytes()
    assert "backups remain" in bluffhouse("forget", "424242", "--yes").words
    assert b"Wilhelmina" not in Path("data/bluffhouse.db").read_bytes()
    assert bluffhouse("forget", "--compact", "--json").json == {"compacted": True}
