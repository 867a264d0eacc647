import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakrate.core.statistics import (
    change_interval,
    clean_probes_to_rule_out,
    pair_correlation,
    probes_to_decide,
    wilson,
)

samples = st.integers(1, 100_000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


# Newcombe, "Two-sided confidence intervals for the single proportion" (1998), method 3.
@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        ((81, 263), (0.2553, 0.3662)),
        ((15, 148), (0.0624, 0.1605)),
        ((0, 20), (0, 0.1611)),
        ((1, 29), (0.0061, 0.1718)),
    ],
)
def test_wilson_matches_published_values(sample, expected):
    assert wilson(*sample) == pytest.approx(expected, abs=0.00005)


# Newcombe, "Interval estimation for the difference between independent proportions", method 10.
@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ((48, 80), (56, 70), (0.0524, 0.3339)),
        ((3, 10), (9, 10), (0.1705, 0.8090)),
        ((0, 29), (5, 56), (-0.0381, 0.1926)),
        ((0, 20), (0, 10), (-0.1611, 0.2775)),
    ],
)
def test_the_change_interval_matches_published_values(before, after, expected):
    assert change_interval(before, after) == pytest.approx(expected, abs=0.00005)


@given(samples)
def test_the_interval_holds_the_rate_and_mirrors(sample):
    hits, total = sample
    low, high = wilson(hits, total)
    assert 0 <= low <= hits / total <= high <= 1
    assert wilson(total - hits, total) == pytest.approx((1 - high, 1 - low), abs=1e-9)


@given(st.tuples(*[st.integers(0, 300)] * 4).filter(any))
def test_the_paired_interval_holds_the_change_and_is_never_a_point(table):
    both, only_before, only_after, _ = table
    total, correlation = sum(table), pair_correlation(*table)
    before, after = (both + only_before, total), (both + only_after, total)
    low, high = change_interval(before, after, correlation)
    assert -1 - 1e-9 <= low <= (only_after - only_before) / total + 1e-9 <= high + 2e-9 <= 1 + 3e-9
    assert low < high
    assert change_interval(after, before, correlation) == pytest.approx((-high, -low))


@given(st.floats(0.001, 0.4))
def test_the_clean_probes_are_just_enough(rate):
    needed = clean_probes_to_rule_out(rate)
    assert wilson(0, needed)[1] - 1e-12 <= rate < wilson(0, needed - 1)[1] + 1e-12


def _intervals(total, both, only_before, only_after):
    rng, weights = (
        random.Random(0),
        (both, only_before, only_after, 1 - both - only_before - only_after),
    )
    for _ in range(2000):
        drawn = Counter(rng.choices(range(4), weights, k=total))
        correlation = pair_correlation(*(drawn[cell] for cell in range(4)))
        yield change_interval(
            (drawn[0] + drawn[1], total), (drawn[0] + drawn[2], total), correlation
        )


@pytest.mark.parametrize("total", [30, 100])
@pytest.mark.parametrize(
    "chances", [(0.04, 0.16, 0.16), (0.18, 0.02, 0.02), (0.05, 0.15, 0), (0, 0.02, 0.05)]
)
def test_the_change_interval_covers_the_true_change(total, chances):
    change = chances[2] - chances[1]
    assert sum(low <= change <= high for low, high in _intervals(total, *chances)) >= 0.93 * 2000


def test_the_probes_to_decide_do_so_about_four_times_in_five():
    intervals = _intervals(probes_to_decide(0.3, 0.1), 0.03, 0.27, 0.07)
    assert 0.72 < sum(high < 0 for _, high in intervals) / 2000 < 0.88


@pytest.mark.parametrize("rate", [0.01, 0.05, 0.3])
def test_an_unchanged_application_is_seldom_called_worse_in_either_task(rate):
    chances = rate * rate, rate * (1 - rate), rate * (1 - rate)
    in_one_task = sum(low > 0 for low, _ in _intervals(100, *chances)) / 2000
    assert 1 - (1 - in_one_task) ** 2 <= 0.05
