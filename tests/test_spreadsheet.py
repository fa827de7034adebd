import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.spreadsheet import read_csv, write_csv
from games.core import Refusal, clean_text


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    "text", ["=1+1", " =A1", "+1 dex", "-_-", "@Bea", "\tx", "007", "1/2", "Mar 3", "12e4", "true"]
)
def test_text_that_a_spreadsheet_would_run_or_convert_is_guarded(tmp_path, text):
    write_csv(tmp_path / "t.csv", ["text"], [[text]])
    assert cells(tmp_path / "t.csv")[1] == [f"'{text}"]


def test_numbers_and_plain_text_are_left_alone(tmp_path):
    write_csv(tmp_path / "t.csv", "abcde", [[-1.5, 3, None, "4o-mini", "café 🙂"]])
    assert cells(tmp_path / "t.csv")[1] == ["-1.5", "3", "", "4o-mini", "café 🙂"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("'=\"1,;e é🙂-").map(clean_text), max_size=8))
def test_any_line_is_read_back_as_written(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    write_csv(path, ["id", "text"], enumerate(texts))
    assert [row["text"] for _, row in read_csv(path, ["id", "text"], 1)] == texts


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2", "header row with the columns id, text"),
        ("id,text,text\n1,2,3", "two columns called text"),
        ('id,text\n1,"open\n2,b', "row 2: it isn't valid CSV"),
        ("id,text\n1,a,b", "row 2: it has more cells"),
    ],
)
def test_a_broken_table_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "t.csv").write_text(content)
    with pytest.raises(Refusal, match=cause):
        list(read_csv(tmp_path / "t.csv", ["id", "text"], 1))
