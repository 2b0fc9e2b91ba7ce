"""Fit the weights of the spans' features."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from pipeline.evidence.blanks.candidates import candidates
from pipeline.evidence.blanks.cloze import read_cloze
from pipeline.training.blanks.cases import Blank

_FEWEST_BLANKS = 25
_PENALTY = 6.0
_LEAST_WEIGHT = 0.05


def fit(blanks: Sequence[Blank], terms: Mapping[str, int]) -> dict[str, float]:
    """Maximise the chance of the key among all the spans of its blank, with an L2 penalty."""
    names: dict[str, int] = {}
    seen: Counter[str] = Counter()
    # Spans share rows of features, so the table is kept as two factors: spans by rows by names.
    columns, values, row_ends = array("i"), array("f"), array("i", [0])
    rows_of_spans = array("i")
    right: list[bool] = []
    starts, worth = [], []
    for blank in blanks:
        trust = [1.0] * len(blank.paragraphs)
        found = list(candidates(read_cloze(blank.stem), blank.paragraphs, trust, terms))
        if not any(one.text == blank.key for one in found):
            continue
        rows = {id(row): row for one in found for row in one.parts}
        numbers = {key: len(row_ends) - 1 + place for place, key in enumerate(rows)}
        for row in rows.values():
            columns.extend(names.setdefault(name, len(names)) for name in row)
            values.extend(row.values())
            row_ends.append(len(columns))
        seen.update({name for row in rows.values() for name in row})
        starts.append(len(right))
        worth.append(blank.weight)
        rows_of_spans.extend(numbers[id(row)] for one in found for row in one.parts)
        right += (one.text == blank.key for one in found)
    kept = [name for name in names if seen[name] >= _FEWEST_BLANKS]
    table = csr_matrix(tuple(map(np.asarray, (values, columns, row_ends))))
    table = table[:, [names[name] for name in kept]]
    parts, is_right = np.array(rows_of_spans).reshape(len(right), -1), np.array(right)
    owner = np.repeat(np.arange(len(starts)), np.diff([*starts, len(right)]))

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = (table @ weights.astype(np.float32))[parts].sum(axis=1, dtype=np.float64)
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-30
        every, keys = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_right, starts)
        error = odds / every[owner] - odds * is_right / keys[owner]
        error *= np.take(worth, owner)
        by_row = np.bincount(parts.ravel(), np.repeat(error, parts.shape[1]), table.shape[0])
        total = np.log(every / keys) @ worth + _PENALTY / 2 * weights @ weights
        return float(total), table.T @ by_row.astype(np.float32) + _PENALTY * weights

    best = minimize(loss, np.zeros(len(kept)), jac=True, method="L-BFGS-B", options={"maxiter": 70})
    weights = zip(kept, map(float, best.x), strict=True)
    return {name: round(w, 2) for name, w in sorted(weights) if abs(w) >= _LEAST_WEIGHT}
