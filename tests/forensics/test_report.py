from bot.forensics.report import Finding, Label, build_report, usual_tells
from tests.forensics.tables import script

CHAT = script(*[(number, 0, name, f"{name} {number}") for number in range(1, 5) for name in ("Arlo", "Bea")])


def bea(*tells):
    findings = [Finding("Bea", label, strength, CHAT.seats["Bea"]) for label, strength in tells]
    return build_report("test", CHAT, findings)


def test_the_json_has_the_best_suspect_first_with_its_quotes():
    first, second = bea((Label.WORDY, 1), (Label.POLITE, 0.75)).model_dump(mode="json")["seats"]
    assert (first["name"], first["score"], first["severity"]) == ("Bea", 0.78, "high")
    assert first["verdict"].startswith("Reads like an AI: writes far more than the table does; is too")
    assert [(each["label"], each["round"], each["quote"]) for each in first["evidence"]] == [
        (label, number, f"Bea {number}")
        for label in ("too_wordy", "excessive_politeness")
        for number in (1, 2, 3)
    ]
    assert (second["name"], second["score"], second["severity"], second["evidence"]) == (
        "Arlo",
        0,
        "none",
        [],
    )


def test_a_label_counts_once_at_its_strongest():
    assert bea((Label.WORDY, 0.5), (Label.WORDY, 1), (Label.WORDY, 0.9)) == bea((Label.WORDY, 1))


def test_no_single_tell_makes_a_seat_high():
    assert {bea((label, 1)).seats[0].severity for label in Label} == {"low", "medium"}


def test_faint_tells_are_listed_only_to_explain_a_severity():
    assert bea((Label.WORDY, 0.15)).seats[0].evidence == ()
    seat = bea((Label.WORDY, 0.19), (Label.POLITE, 0.18), (Label.TIMING, 0.18)).seats[0]
    assert (seat.severity, {each.label for each in seat.evidence}) == ("low", {Label.WORDY})


def test_usual_tells_count_reports_not_quotes():
    seats = [bea((Label.WORDY, 1), (Label.POLITE, 1)).seats[0], bea((Label.WORDY, 1)).seats[0]]
    assert [(tell.label, tell.reports, tell.share) for tell in usual_tells(seats)] == [
        (Label.WORDY, 2, 1),
        (Label.POLITE, 1, 0.5),
    ]
    assert usual_tells([]) == []
