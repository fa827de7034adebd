import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/testing.md").read_text(encoding="utf-8")


def test_every_failure_names_a_test_and_every_test_named_exists():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    rows = PAGE.partition("| Failure | Held by |\n|---|---|\n")[2].partition("\n\n")[0].splitlines()
    assert rows
    assert [row for row in rows if "`test_" not in row] == []
    assert set(re.findall(r"`(test_\w+)`", PAGE)) - set(re.findall(r"def (test_\w+)\(", source)) == set()


def test_every_file_named_exists():
    named = re.findall(r"`(tests/[\w/.]+)`", PAGE)
    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []
