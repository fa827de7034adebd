import pytest

from games.bot_among_us.facts import Briefed, Countdown, Elected, Eliminated, FinalVotes, Said, Voted
from games.core import DEADLINE, Ballots, Refusal, Setup, visible
from tests.games.bot_among_us.table import GAME, close_phase, facts, run_until, say, settle, table, vote
from tests.games.selfplay import house_scripts, play_out


def with_mayor_ann(**how):
    match = table(**how)
    return settle(match, **{list(match.seats)[1]: "Ann"})


def test_each_seat_first_sees_a_briefing_that_names_nobody_else():
    match = table(models="Max Moe")
    for name, seat in match.seats.items():
        first = visible(match.events, name)[0]
        assert (first.audience, first.read(Briefed).role) == ((name,), seat.role)
        assert [other for other in match.seats if other in first.text] == [name]


def test_most_votes_makes_the_mayor_and_a_break_follows():
    match = table()
    vote(match, Ann="Bob", Cy="Bob", Bob="Di")
    close_phase(match)
    assert facts(match, Elected) == [Elected(seat="Bob", by_lot=False)]
    assert (match.now, match.timers) == (120, {DEADLINE: 130})
    with pytest.raises(Refusal, match="closed for a few seconds"):
        say(match, "Ann")


@pytest.mark.parametrize(
    ("votes", "drawn"),
    [({"Ann": "Bob", "Bob": "Cy"}, {"Bob", "Cy"}), ({}, {"Ann", "Bob", "Cy", "Di", "Max"})],
)
def test_a_tied_or_empty_election_is_drawn_by_lot(votes, drawn):
    elected = [facts(settle(table(seed=seed), **votes), Elected)[0] for seed in range(30)]
    assert {(each.seat, each.by_lot) for each in elected} == {(seat, True) for seat in drawn}


def test_votes_show_as_cast_and_can_be_changed_but_not_for_oneself():
    match = table()
    vote(match, Ann="Bob", Bob="Cy", Di="Cy")
    vote(match, Ann="Bob")
    assert match.phase.tally == ("Cy: 2 (Bob, Di)", "Bob: 1 (Ann)")
    vote(match, Ann="Cy")
    assert match.phase.tally == ("Cy: 3 (Ann, Bob, Di)",)
    assert facts(match, Voted)[3:] == [Voted(voter="Ann", target="Cy", purpose="mayor", round=1)]
    with pytest.raises(Refusal, match="yourself"):
        vote(match, Ann="Ann")


def test_the_last_vote_starts_one_countdown_that_changes_do_not_extend():
    match = table()
    vote(match, Ann="Bob", Bob="Ann", Cy="Ann", Max="Ann")
    run_until(match, lambda: len(facts(match, Voted)) == 4)
    assert match.timers[DEADLINE] == 120
    vote(match, Di="Ann")
    end = match.now + 15
    run_until(match, lambda: match.now > end - 14)
    vote(match, Di="Bob")
    assert (match.timers[DEADLINE], len(facts(match, Countdown))) == (end, 1)


@pytest.mark.parametrize(
    ("votes", "out"),
    [
        ({"Ann": "Di", "Bob": "Cy", "Di": "Cy"}, [("Cy", False)]),
        ({"Ann": "Di", "Bob": "Cy"}, [("Di", True)]),
        ({"Bob": "Cy", "Cy": "Bob"}, []),
        ({"Ann": "Di", "Bob": "Cy", "Di": "Cy", "Cy": "Bob", "Max": "Bob"}, []),
        ({}, []),
    ],
)
def test_most_votes_leaves_and_only_the_mayors_vote_for_a_tied_seat_breaks_a_tie(votes, out):
    match = settle(with_mayor_ann(), **votes)
    assert [(fact.seat, fact.by_mayor) for fact in facts(match, Eliminated)] == out
    assert facts(match, Ballots) == [FinalVotes(votes=dict.fromkeys(match.seats) | votes, round=1)]
    assert match.phase.id == "elimination-2"


def test_the_eliminated_are_revealed_and_can_neither_act_nor_be_voted_for():
    match = settle(with_mayor_ann(), Ann="Cy")
    assert [(e.unmasks, e.text) for e in match.events if e.unmasks] == [("Cy", "Cy is out, and was human.")]
    for act in (lambda: say(match, "Cy"), lambda: vote(match, Cy="Ann")):
        with pytest.raises(Refusal, match="You're out"):
            act()
    with pytest.raises(Refusal, match="isn't a choice"):
        vote(match, Ann="Cy")


def test_losing_the_mayor_calls_an_election():
    assert settle(with_mayor_ann(), Bob="Ann").phase.id == "mayor-2"


def test_people_win_when_every_ai_is_out_and_final_votes_are_tallied():
    match = with_mayor_ann(models="Max Moe")
    vote(match, Ann="Cy", Bob="Di")
    settle(match, Ann="Max", Cy="Max")
    outcome = settle(match, Ann="Moe").outcome
    assert (outcome.winner, match.unrated) == ("human", None)
    assert outcome.tallies == {
        "Ann": {"votes": 2, "votes_hit": 2},
        "Bob": {"votes": 1, "votes_hit": 0},
        "Cy": {"votes": 1, "votes_hit": 1},
        "Di": {"votes": 0, "votes_hit": 0},
        "Max": {"rounds_survived": 0, "survived": 0},
        "Moe": {"rounds_survived": 1, "survived": 0},
    }


def test_the_ais_win_on_equalling_the_people():
    match = settle(with_mayor_ann(models="Max Moe"), Ann="Bob")
    assert not match.outcome
    outcome = settle(match, Ann="Cy").outcome
    assert (outcome.winner, outcome.tallies["Max"]) == ("ai", {"rounds_survived": 2, "survived": 1})


def test_only_three_empty_rounds_in_a_row_close_the_game():
    match = with_mayor_ann()
    for votes in ({}, {}, {"Ann": "Bob"}, {}, {}):
        assert not settle(match, **votes).outcome
    outcome = settle(match).outcome
    assert (outcome.ending, outcome.winner) == ("stalemate", None)


@pytest.mark.parametrize(
    ("rounds", "winner"),
    [([{"Max": "Ann"}], "ai"), ([{"Ann": name} for name in ("Max", "Moe", "Mia")], "human")],
)
def test_one_person_plays_the_reverse_game_to_the_final_two(rounds, winner):
    match = with_mayor_ann(people="Ann", models="Max Moe Mia Mel")
    assert "Vote the human out" in visible(match.events, "Max")[0].text
    for votes in rounds:
        settle(match, **votes)
    assert (match.variant, match.outcome.winner, bool(match.unrated)) == ("reverse", winner, True)


def test_a_game_without_people_has_a_winner_but_is_unrated():
    match = GAME.start(Setup(seed=0))
    play_out(match, house_scripts(GAME, match))
    assert match.outcome.winner
    assert match.unrated == "No people played."


def test_a_line_is_at_most_300_characters_on_one_line():
    match = table()
    say(match, "Ann", "one\nMax says: two")
    assert match.events[-1].speech == "one Max says: two"
    say(match, "Ann", "x" * 300)
    with pytest.raises(Refusal, match="limit is 300"):
        say(match, "Ann", "x" * 301)


@pytest.mark.parametrize(("line", "allowed"), [("hi", 30), ("x" * 300, 8)])
def test_a_flood_of_lines_is_bounded_for_its_seat_and_phase_alone(line, allowed):
    match = table()
    for _ in range(allowed):
        say(match, "Ann", line)
    with pytest.raises(Refusal, match="more than one seat may say"):
        say(match, "Ann", line)
    say(match, "Bob", line)
    say(settle(match, Ann="Bob"), "Ann", line)
    assert len(facts(match, Said)) == allowed + 2


def test_a_flood_of_changed_votes_is_bounded():
    match = table()
    for target in ["Bob", "Cy"] * 10:
        vote(match, Ann=target)
    with pytest.raises(Refusal, match="last vote stands"):
        vote(match, Ann="Di")


def test_near_the_posting_limit_a_seat_over_its_share_is_told_how_long_to_wait():
    match = table(posts_a_minute=30)
    for second in range(15):
        say(match, "Ann", at=second / 10)
    with pytest.raises(Refusal, match="in 58 s"):
        say(match, "Ann", at=2)
    for _ in range(6):
        say(match, "Bob", at=2)
    with pytest.raises(Refusal, match="in 59 s"):
        say(match, "Bob", at=2)
    say(match, "Bob", at=61)


def test_the_panel_shows_the_table_the_count_and_who_is_out():
    match = settle(with_mayor_ann(models="Max Moe"), Ann="Moe")
    vote(match, Bob="Cy")
    panel = GAME.panel("Bob", visible(match.events, "Bob"))
    assert panel.title == "You are Bob"
    assert {section.title: section.lines for section in panel.sections} == {
        "At the table": ("Ann (mayor)", "Bob", "Cy", "Di", "Max"),
        "Votes to eliminate, round 2": ("Cy: 1 (Bob)",),
        "Out": ("Moe: AI",),
    }
