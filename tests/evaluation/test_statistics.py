import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.evaluation.statistics import mean, paired_test, share


def bounds(estimate):
    return pytest.approx((estimate.value, estimate.low, estimate.high), abs=1e-4)


def test_a_share_has_wilsons_interval():
    assert bounds(share([True] * 8 + [False] * 2)) == (0.8, 0.4902, 0.9433)
    assert bounds(share([False] * 10)) == (0, 0, 0.2775)


def test_a_mean_has_students_interval_within_0_and_1():
    assert bounds(mean([0.4, 0.5, 0.6])) == (0.5, 0.2516, 0.7484)
    assert bounds(mean([0.5])) == (0.5, 0, 1)


def test_only_discordant_pairs_decide_the_paired_test():
    test = paired_test([True] * 9 + [False] + [True] * 90, [False] * 9 + [True] + [True] * 90)
    assert (test.only_first, test.only_second) == (9, 1)
    assert test.p_value == pytest.approx(2 * (1 + 10) / 2**10)
    margin = 1.96 * math.sqrt(11 - 8**2 / 102) / 102
    assert bounds(test.difference) == (0.08, 8 / 102 - margin, 8 / 102 + margin)


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=30))
def test_swapping_the_runs_mirrors_the_test(pairs):
    first, second = zip(*pairs, strict=True)
    one, other = paired_test(first, second), paired_test(second, first)
    assert one.p_value == pytest.approx(other.p_value)
    assert one.difference.low == pytest.approx(-other.difference.high)
    assert -1 <= one.difference.low <= one.difference.value <= one.difference.high <= 1
