import json

import pytest

from bot.providers.catalogue import read_catalogue
from bot.providers.spec import Price

OPENROUTER = {"prompt": "0.000003", "completion": "0.000015", "input_cache_read": "0.0000003"}
OVERRIDES = [{"min_prompt_tokens": 200_000, "prompt": "0.00009"}, {"utc_start": 900, "completion": "0.00002"}]


@pytest.mark.parametrize(
    ("pricing", "price"),
    [
        (OPENROUTER, Price(input=3, output=15, cached=0.3)),
        (OPENROUTER | {"overrides": OVERRIDES}, Price(input=3, output=20, cached=0.3)),
        ({"prompt": "0", "completion": "0"}, Price(input=0, output=0)),
        ({"prompt": "-1", "completion": "-1"}, None),
        ({"input": 0.88, "output": 0.9}, Price(input=0.88, output=0.9)),
        ({"input": 0, "output": 0, "hourly": 3}, None),
        ("ask us", None),
    ],
)
def test_prices_are_read_for_a_million_tokens_or_left_unknown(pricing, price):
    entries = [{"id": "m", "pricing": pricing}]
    for page in (entries, {"data": entries}):
        assert [each.price for each in read_catalogue(json.dumps(page))] == [price]


def test_a_page_that_lists_nothing_differs_from_one_that_is_no_list():
    assert read_catalogue(b'{"data": null}') == []
    assert read_catalogue(b'{"error": "Unexpected endpoint"}') is None
