"""How far confidence can be trusted. Each outcome is (confidence, whether it was right)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

_BINS = 10


def calibration_error(outcomes: Sequence[tuple[float, bool]]) -> float:
    """Expected calibration error over ten bins of equal width."""
    gaps: defaultdict[int, float] = defaultdict(float)
    for confidence, right in outcomes:
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - right
    return sum(map(abs, gaps.values())) / len(outcomes)


def confident_half_accuracy(outcomes: Sequence[tuple[float, bool]]) -> float:
    half = sorted(outcomes, key=lambda outcome: -outcome[0])[: (len(outcomes) + 1) // 2]
    return sum(right for _, right in half) / len(half)
