import pytest

from bot.forensics.measured import Measured
from bot.forensics.report import Label, Report
from bot.forensics.transcript import Transcript, Vote
from tests.forensics.tables import BOT, polite, repetitive, script, table, wordy

SEEDS = range(20)


def labels(report, name):
    return {each.label for seat in report.seats if seat.name == name for each in seat.evidence}


@pytest.mark.parametrize(
    ("habit", "label"),
    [
        ({"says": wordy}, Label.WORDY),
        ({"says": repetitive}, Label.REPETITIVE),
        ({"says": polite}, Label.POLITE),
        ({"every": 20}, Label.TIMING),
    ],
)
def test_a_bot_with_one_habit_is_ranked_first_for_it(habit, label):
    reports = [Measured().report(table(seed, **habit)) for seed in SEEDS]
    assert sum(report.seats[0].name == BOT and label in labels(report, BOT) for report in reports) >= 19


def test_people_alone_are_rarely_flagged():
    seats = [seat for seed in SEEDS for seat in Measured().report(table(seed)).seats]
    assert sum(seat.severity in ("medium", "high") for seat in seats) <= 0.03 * len(seats)


def test_two_bots_do_not_hide_each_other():
    for seed in SEEDS:
        report = Measured().report(table(seed, wordy, bots=("Bea", "Finn")))
        assert {seat.name for seat in report.seats[:2]} == {"Bea", "Finn"}


def test_long_lines_are_no_tell_where_everyone_writes_them():
    everyone = tuple(table(0).seats)
    report = Measured().report(table(0, wordy, bots=everyone))
    assert all(Label.WORDY not in labels(report, name) for name in everyone)


async def test_every_quote_is_the_seats_own_line_in_that_round():
    transcript = table(1, wordy, every=15)
    report = await Measured().label(transcript)
    quoted = {(seat.name, each.round, each.quote) for seat in report.seats for each in seat.evidence}
    assert quoted
    assert quoted <= {(line.speaker, line.round, line.text) for line in transcript.lines}
    assert Report.model_validate_json(report.model_dump_json()) == report


def test_a_label_left_out_is_gone_and_changes_the_cache_key():
    labeller = Measured(without=frozenset({Label.WORDY}))
    assert Label.WORDY not in labels(labeller.report(table(1, wordy)), BOT)
    assert labeller.id != Measured().id


@pytest.mark.parametrize(("lines", "severity"), [(1, "none"), (2, "low"), (8, "medium")])
def test_a_tell_counts_for_less_on_few_lines(lines, severity):
    people = [entry for entry in table(2).entries if entry.speaker != BOT]
    essays = script(*[(4, 600 + 40 * line, BOT, "so anyway " * 20) for line in range(lines)])
    only_length = Measured(without=frozenset(Label) - {Label.WORDY})
    report = only_length.report(Transcript((*people, *essays.entries)))
    assert next(seat for seat in report.seats if seat.name == BOT).severity == severity


@pytest.mark.parametrize(
    "rows",
    [[], [(1, 0, "Bea", "hi")], [(1, 0, "Bea", "->Dex")], [(1, 0, name, "🙂") for name in ["(", "Bea"] * 4]],
)
def test_a_table_with_next_to_nothing_said_flags_nobody(rows):
    report = Measured().report(script(*rows))
    assert [(seat.name, seat.severity) for seat in report.seats] == [
        (name, "none") for name in sorted({row[2] for row in rows})
    ]


def four_rounds(*rows):
    return script(*[(number, *row) for number in range(1, 5) for row in rows])


PILE_ON = four_rounds(
    (0, "Arlo", "bea is sus"),
    (5, "Cleo", "yeah vote Bea"),
    (9, "Bea", "no im not, it's Arlo"),
    (12, "Dex", "cleo is the bot"),
    (20, "Cleo", "nice weather"),
    (70, "Arlo", "->Bea"),
    (71, "Cleo", "->Bea"),
    (72, "Dex", "->Bea"),
    (73, "Bea", "->Arlo"),
)


def test_votes_and_silence_are_read_against_the_talk():
    report = Measured().report(PILE_ON)
    assert {Label.FOLLOWS, Label.ODD_VOTE} <= labels(report, "Dex")
    assert not {Label.FOLLOWS, Label.ODD_VOTE} & labels(report, "Cleo")
    assert Label.NO_DEFENSE in labels(report, "Cleo")
    assert Label.NO_DEFENSE not in labels(report, "Bea")


def test_votes_for_a_mayor_accuse_nobody():
    entries = [e.model_copy(update={"support": True}) if isinstance(e, Vote) else e for e in PILE_ON.entries]
    assert not {Label.FOLLOWS, Label.ODD_VOTE} & labels(Measured().report(Transcript(tuple(entries))), "Dex")
