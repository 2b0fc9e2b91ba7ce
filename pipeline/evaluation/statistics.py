"""Figures with 95% intervals, and the paired test."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from scipy import stats

_UPPER_TAIL = 0.975


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float
    high: float
    n: int


@dataclass(frozen=True, slots=True)
class PairedTest:
    difference: Estimate
    """The first's accuracy less the second's."""
    only_first: int
    only_second: int
    p_value: float


def share(outcomes: Sequence[bool]) -> Estimate:
    """With Wilson's interval, which stays sound on a subset of a dozen questions."""
    right, n = sum(outcomes), len(outcomes)
    low, high = stats.binomtest(right, n).proportion_ci(method="wilson")
    return Estimate(right / n, float(low), float(high), n)


def mean(values: Sequence[float]) -> Estimate:
    """Of values between 0 and 1, with Student's interval."""
    value, n = fmean(values), len(values)
    margin = float(stats.t.ppf(_UPPER_TAIL, n - 1)) * stdev(values) / math.sqrt(n) if n > 1 else 1
    return Estimate(value, max(0.0, value - margin), min(1.0, value + margin), n)


def paired_test(first: Sequence[bool], second: Sequence[bool]) -> PairedTest:
    """McNemar's exact two-sided test, with Agresti and Min's interval for the difference."""
    pairs = list(zip(first, second, strict=True))
    wins, losses, n = pairs.count((True, False)), pairs.count((False, True)), len(pairs)
    p_value = float(stats.binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
    # Half a question is added to each of the four cells, so the interval never has zero width.
    centre = (wins - losses) / (n + 2)
    error = math.sqrt(wins + losses + 1 - (wins - losses) * centre) / (n + 2)
    margin = float(stats.norm.ppf(_UPPER_TAIL)) * error
    low, high = max(-1.0, centre - margin), min(1.0, centre + margin)
    return PairedTest(Estimate((wins - losses) / n, low, high, n), wins, losses, p_value)
