"""Fit the linear model of which words go together: logistic regression, by AdaGrad."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from pipeline.planning.plan import make_plan
from pipeline.records import Item
from pipeline.selection.associations import SLOTS, associations

_EPOCHS, _BATCHES, _RATE, _FIRST_SQUARE = 3, 60, 0.7, 0.3
# A statement would otherwise count for a quarter of a question with four options.
_STATEMENT_WEIGHT = 3


def fit_associations(items: Iterable[Item]) -> NDArray[np.float32]:
    """A weight for each slot. The items need keys."""
    inputs, cases = [], []
    for item in items:
        assert item.key is not None
        plan = make_plan(item.question)
        holding, count = plan.holding(item.key.accepted[0]), len(plan.ordinary)
        # How many options hold follows from the kind of question, and is no word's doing.
        prior = math.log((len(holding) or 1) / (count - len(holding) or 1))
        for place in plan.ordinary:
            inputs.append(associations(plan.topic, plan.candidates[place]))
            cases.append((place in holding, prior, _STATEMENT_WEIGHT if count == 1 else 1))
    slots, values = zip(*inputs, strict=True)
    starts = np.cumsum([0, *map(len, slots)])
    rows = csr_array((np.concatenate(values), np.concatenate(slots), starts), (len(cases), SLOTS))
    holds, priors, counts = np.array(cases, np.float32).T
    weights, squares = np.zeros(SLOTS, np.float32), np.full(SLOTS, _FIRST_SQUARE, np.float32)
    chance = np.random.default_rng(0)
    for _ in range(_EPOCHS):
        for batch in np.array_split(chance.permutation(len(cases)), min(_BATCHES, len(cases))):
            errors = expit(rows[batch] @ weights + priors[batch]) - holds[batch]
            slope = rows[batch].T @ (errors * counts[batch])
            squares += slope**2
            weights -= _RATE * slope / np.sqrt(squares)
    return weights
