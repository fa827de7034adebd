import csv
import json

import pytest

from bot.forensics.report import Finding, Label, build_report
from bot.forensics.training import Analysed, build_training, write_review
from games.core import Refusal
from tests.forensics.tables import script
from tests.forensics.test_judge import evidence, judged

MODEL_LINES = [(1, 2, "Dex", "=Thanks, «friends»"), (1, 8, "Dex", "1/2")]
CHAT = script(
    (1, 0, "Bea", "my secret"), *MODEL_LINES, (2, 9, "Dex", "not this one"), (2, 11, "Bea", "->Dex")
)
REPORT = build_report(
    "test", CHAT, [Finding(name, Label.POLITE, 1, CHAT.seats[name][:1]) for name in CHAT.seats]
)


@pytest.fixture
def review(tmp_path):
    assert write_review(tmp_path / "review.csv", [Analysed("12e4", CHAT, REPORT, {"Dex"})]) == 3
    return tmp_path / "review.csv"


def approve(review, answers=("Yes", "TRUE", "no"), labels=None, encoding="utf-8", delimiter=",", above=()):
    with review.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    rows = [[*row[:5], labels or row[5], answer] for row, answer in zip(rows, answers, strict=True)]
    with review.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([*above, header, *reversed(rows), [""] * 7])


def built(review):
    assert build_training(review, review.with_suffix(".jsonl")) == 1
    return json.loads(review.with_suffix(".jsonl").read_text())


def test_the_review_holds_model_lines_alone_as_text_with_nothing_approved(review):
    assert review.read_text(encoding="utf-8-sig").splitlines()[1:] == [
        '"\'12e4",1,2,"Dex","\'=Thanks, «friends»","excessive_politeness",""',
        '"\'12e4",1,8,"Dex","\'1/2","",""',
        '"\'12e4",2,9,"Dex","not this one","",""',
    ]
    with pytest.raises(Refusal, match="no approved rows"):
        built(review)


@pytest.mark.parametrize(
    "saved", [{}, {"delimiter": ";", "above": [["My review"], []]}, {"delimiter": "\t", "encoding": "utf-16"}]
)
async def test_an_example_is_the_judges_own_request_on_the_approved_rows(review, saved):
    approve(review, **saved)
    example = built(review)
    *asked, answer = example["messages"]
    call = answer["tool_calls"][0]["function"]
    report, [request] = await judged((call["name"], json.loads(call["arguments"])), chat=script(*MODEL_LINES))
    assert (asked, example["tools"]) == (request["messages"], request["tools"])
    assert evidence(report) == [("Dex", 1, "=Thanks, «friends»")]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"answers": ("yes", "yes", "maybe")}, 'row 2: "approved" must be yes, no or empty'),
        ({"labels": "too_wordy, too_shiny"}, "row 3: there is no label 'too_shiny'"),
        ({"encoding": "cp1252"}, "Save the file as UTF-8"),
    ],
)
def test_an_unclear_review_is_refused_and_nothing_is_written(review, edit, cause):
    approve(review, **edit)
    with pytest.raises(Refusal, match=cause):
        built(review)
    assert not review.with_suffix(".jsonl").exists()


def test_a_review_is_never_overwritten(review):
    approve(review)
    before = review.read_bytes()
    with pytest.raises(Refusal, match="already exists"):
        write_review(review, [Analysed("a", CHAT, REPORT, {"Dex"})])
    with pytest.raises(Refusal, match="already exists"):
        build_training(review, review)
    assert review.read_bytes() == before
