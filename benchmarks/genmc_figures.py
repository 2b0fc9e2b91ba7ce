"""The sample, and the cells of the tables, that GenMC's two benchmarks share."""

from __future__ import annotations

import random
from collections.abc import Sequence
from pathlib import Path

from pipeline.evaluation.statistics import paired_test, share
from pipeline.exams import read_exam
from pipeline.records import Item


def sample(file: Path, size: int | None) -> list[Item]:
    """A smaller sample is the start of a larger one."""
    items = read_exam(file).items
    return random.Random(0).sample(items, len(items))[:size]


def accuracy(right: Sequence[bool]) -> str:
    got = share(right)
    return f"{got.value:.1%} ({got.low:.1%} to {got.high:.1%})"


def against(right: Sequence[bool], baseline: Sequence[bool] | None) -> str:
    if baseline is None or right is baseline:
        return ""
    test = paired_test(right, baseline)
    gap = test.difference
    chance = "< 0.001" if test.p_value < 0.001 else f"= {test.p_value:.3f}"
    return f"{gap.value:+.1%} ({gap.low:+.1%} to {gap.high:+.1%}), p {chance}"
