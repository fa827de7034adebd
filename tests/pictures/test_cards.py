from dataclasses import replace
from functools import partial

import pytest
from PIL import ImageColor

from bot.pictures.ballots import Ballot, Votes, who_voted
from bot.pictures.canvas import Canvas
from bot.pictures.chart import Scale, draw_axes
from bot.pictures.ending import end_card
from bot.pictures.leaderboard import leaderboard
from bot.pictures.points import Team, points_chart
from bot.pictures.profile import profile
from bot.pictures.style import INK
from games.core import Refusal
from tests.pictures.samples import AWKWARD, board, career, ending, opened, teams, votes

cup = partial(points_chart, "Cup")
CASES = [
    *((end_card, ending(seats, AWKWARD)) for seats in (0, 1, 12)),
    *((who_voted, votes(seats, ballots, AWKWARD)) for seats, ballots in ((0, 0), (4, 0), (4, 1), (12, 20))),
    *((leaderboard, board(rows, AWKWARD)) for rows in (0, 1, 10)),
    *((profile, career(games, AWKWARD[5:])) for games in (0, 1, 2, 5000)),
    *((cup, teams(count, games, AWKWARD)) for count, games in ((0, 0), (12, 0), (1, 1), (12, 5000))),
]


@pytest.mark.parametrize(("draw", "data"), CASES)
def test_a_card_is_opaque_stays_in_its_frame_and_has_alt_text_that_discord_takes(draw, data):
    picture = draw(data)
    image = opened(picture)
    assert (image.mode, image.width) == ("RGB", 720)
    for gutter in ((9, 26, 12, image.height - 26), (708, 26, 711, image.height - 26)):
        assert [colour for _, colour in image.crop(gutter).getcolors()] == [ImageColor.getrgb(INK)]
    assert 0 < len(picture.alt.encode().decode()) <= 1024


@pytest.mark.parametrize(
    ("draw", "data"),
    [(end_card, ending(13)), (who_voted, votes(4, 21)), (leaderboard, board(11)), (cup, teams(13, 1))],
)
def test_more_than_fits_is_refused_and_never_dropped(draw, data):
    with pytest.raises(Refusal, match="has room for"):
        draw(data)


def test_alt_text_tells_each_cards_result():
    assert "Arlo: spy, model-large, won, 0 pts, 2400 (+41)." in end_card(ending(4)).alt
    assert "2. Marguerite, person, 2990 (2370 to 3610, provisional), 2–1." in leaderboard(board(2)).alt
    assert "after 1 game," in profile(career(1)).alt
    assert "No rated games yet" in profile(career(0)).alt
    assert cup([Team("A", [1, 2]), Team("B", [0, 3.5])]).alt.endswith("over 2 games. B 3.5, A 2")
    ballot = Ballot("Round 1", {"Bea": "Dex", "Gus": "Dex", "Dex": None}, ["Dex"])
    alt = who_voted(Votes(["Bea", "Dex", "Gus"], [ballot], "spy")).alt
    assert alt.endswith("Round 1: Bea, Gus for Dex (spy); Dex for no one.")


def test_alt_text_reaches_the_last_row_of_a_full_card():
    assert "Lola: " in end_card(ending(12, ["W" * 300])).alt
    assert " 10. " in leaderboard(board(10, ["W" * 300])).alt


def test_the_end_cards_alt_text_gives_its_cost():
    assert end_card(replace(ending(1), cost="Cost $1.50")).alt.endswith("Cost $1.50")


def test_an_abstention_looks_different_from_having_no_vote():
    cast = ({"Bea": None}, {}, {"Bea": "Dex"})
    assert len({who_voted(Votes(["Bea", "Dex"], [Ballot("1", each)], "spy")).data for each in cast}) == 3


def test_a_long_series_is_thinned_without_losing_its_peak_or_its_end():
    values = [0] * 5000
    values[1234] = 90
    axes = draw_axes(Canvas.blank(720, 400), (0, 0, 720, 400), [values], 1)
    trace = axes.trace(values)
    assert len(trace) <= 242
    assert (axes.x(1235), axes.y(90)) in trace
    assert trace[-1] == (axes.x(5000), axes.y(0))


def test_ticks_are_round_and_a_flat_series_sits_in_the_middle():
    assert list(Scale(1667, 3333, 0, 100).ticks) == [2000, 2500, 3000]
    assert Scale(5, 5, 0, 100)(5) == 50
