from itertools import combinations
from math import dist

import pytest
from PIL import ImageChops, ImageColor, ImageStat

from bot.pictures.avatars import CAST, avatar
from tests.pictures.samples import ALIASES, AWKWARD, COLOURS, opened


@pytest.mark.parametrize("names", [ALIASES, COLOURS])
def test_names_that_share_a_table_differ_in_shape_and_at_40_px(names):
    assert len({CAST[name].hat for name in names}) == len(names)
    small = [opened(avatar(name)).resize((40, 40)) for name in names]
    for one, other in combinations(small, 2):
        assert sum(ImageStat.Stat(ImageChops.difference(one, other)).mean) > 40


@pytest.mark.parametrize("name", COLOURS)
def test_a_colour_name_is_drawn_in_that_colour(name):
    # Some of the web's named colours are not what people mean by those words.
    everyday = {
        "Brown": "saddlebrown",
        "Pink": "hotpink",
        "Purple": "blueviolet",
        "Lime": "greenyellow",
        "Blue": "royalblue",
    }
    ground = opened(avatar(name)).getpixel((6, 90))
    assert min(COLOURS, key=lambda each: dist(ground, ImageColor.getrgb(everyday.get(each, each)))) == name


@pytest.mark.parametrize("name", [*AWKWARD, "", "../x"], ids=ascii)
def test_any_name_gets_a_square_avatar_with_a_safe_file_name(name):
    picture = avatar(name)
    assert opened(picture).size == (128, 128)
    assert picture.name.removesuffix(".png").replace("-", "").isalnum()
