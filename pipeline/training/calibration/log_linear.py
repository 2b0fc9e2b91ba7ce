"""Fit the one kind of model that calibration uses: a softmax over rows of named features."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp

_PENALTY = 0.3


@dataclass(frozen=True, slots=True)
class Case:
    rows: Sequence[Mapping[str, float]]
    right: Sequence[bool]


def yes_or_no(features: Mapping[str, float], yes: bool) -> Case:
    """Against an empty row, a softmax is logistic regression."""
    return Case([features, {}], [yes, not yes])


def fit(
    cases: Sequence[Case],
    allowed: Sequence[str],
    bounds: Mapping[str, tuple[float, float]] | None = None,
) -> dict[str, float]:
    """Maximise the chance given to each case's right rows, with a small L2 penalty."""
    met = {name for case in cases for row in case.rows for name, value in row.items() if value}
    names = [name for name in allowed if name in met]
    shape = (len(cases), max(len(case.rows) for case in cases))
    values = np.zeros((*shape, len(names)))
    present, right = np.zeros(shape, bool), np.zeros(shape, bool)
    for number, case in enumerate(cases):
        size = len(case.rows)
        values[number, :size] = [[row.get(name, 0.0) for name in names] for row in case.rows]
        present[number, :size], right[number, :size] = True, case.right

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        total, slope = _PENALTY / 2 * weights @ weights, _PENALTY * weights
        for rows, sign in ((present, 1), (right, -1)):
            logits = np.where(rows, values @ weights, -np.inf)
            mass = logsumexp(logits, axis=1, keepdims=True)
            total += sign * mass.sum()
            slope += sign * np.einsum("cr,crf->f", np.exp(logits - mass), values)
        return float(total), slope

    ranges = [(bounds or {}).get(name, (None, None)) for name in names]
    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=ranges).x
    return {name: round(float(weight), 4) for name, weight in zip(names, best, strict=True)}
