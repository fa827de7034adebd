"""Seeded inputs for the parsers. FUZZ_TIMES=50 tries fifty times as many."""

import os

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

TIMES = int(os.environ.get("FUZZ_TIMES", "1"))


def fuzz(*strategies, cases=100, **options):
    """Like `given`, seeded and with no time limit."""
    chosen = settings(
        max_examples=cases * TIMES,
        deadline=None,
        database=None,
        suppress_health_check=[HealthCheck.too_slow],
        **options,
    )
    return lambda test: seed(1)(chosen(given(*strategies)(test)))


def examples(strategy, cases):
    """The cases as a list, for a test whose set-up is too slow to repeat."""
    found = []

    @fuzz(strategy, cases=cases, phases=[Phase.generate])
    def keep(case):
        found.append(case)

    keep()
    return found


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)
rough_text = st.lists(
    st.text(max_size=5) | st.sampled_from([*"\ud800\0\x1b\n\r\u2028\u202e\u200d\ufeff\\\"'{}[] ", "x" * 301]),
    max_size=4,
).map("".join)
"""Rich in what breaks storage, terminals and limits, with the lone surrogates that JSON can spell."""


def shaped(**fields):
    """Mostly the right shape, with any part missing or wrong."""
    return st.builds(
        lambda whole, wrong, missing: {key: each for key, each in (whole | wrong).items() if key != missing},
        st.fixed_dictionaries(fields),
        st.just({}) | st.dictionaries(st.sampled_from([*fields, "error"]), anything, max_size=1),
        st.sampled_from([None] * 9 * len(fields) + [*fields]),
    )


@st.composite
def damaged(draw, data):
    """The bytes with a few stretches cut out or overwritten."""
    data = bytearray(draw(data))
    patches = st.binary(max_size=3) | st.sampled_from([bytes([each]) for each in b'"{}[],:\\\n\0\xff'])
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.integers(0, 20))] = draw(patches)
    return bytes(data)
