import math
from datetime import datetime

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from learners.spelling import date_seconds, date_text, number_text, percent_text, short_cut, short_date_cut, spell


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1.0, "1"),
        ("1.0", "1"),
        (np.int8(1), "1"),
        (True, "true"),
        ("FALSE", "false"),
        ("007", "007"),
        (" a ", "a"),
        (np.float32(0.1), "0.1"),
    ],
)
def test_labels_are_spelled_alike_from_every_source(value, text):
    assert spell(value) == text


@pytest.mark.parametrize(
    ("low", "high", "cut"), [(54, 55, 54.5), (0, 100, 50), (1.9, 3.0, 2.5), (-3, 4, 0), (0.1, 0.3, 0.2)]
)
def test_a_cut_is_a_short_decimal(low, high, cut):
    assert short_cut(low, high) == pytest.approx(cut, abs=0.11)
    assert len(number_text(short_cut(low, high))) <= len(number_text(cut))


@given(st.floats(allow_nan=False), st.floats(allow_nan=False))
def test_a_cut_parts_its_neighbours_and_is_shown_as_stored(low, high):
    assume(low < high and high > -1e308)
    cut = short_cut(low, high)
    assert low <= cut < high and math.isfinite(cut)
    assert float(number_text(cut)) == cut


@given(
    st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1)), st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1))
)
def test_a_date_cut_parts_its_neighbours_and_is_shown_as_stored(first, second):
    assume(first < second)
    cut = short_date_cut(date_seconds(first), date_seconds(second))
    assert first <= datetime.fromisoformat(date_text(cut)) < second
    assert date_seconds(datetime.fromisoformat(date_text(cut))) == cut


def test_only_a_whole_reads_100_percent():
    assert [percent_text(part, 10**6) for part in (10**6, 10**6 - 1, 999_000, 1, 0)] == [
        "100%",
        ">99.99%",
        "99.90%",
        "<0.01%",
        "0%",
    ]
