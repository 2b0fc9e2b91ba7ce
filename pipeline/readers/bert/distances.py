"""DeBERTa's relative positions: near ones exactly, and far ones in buckets of growing width."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.readers.bert.encoding import MAX_POSITIONS

# The base model tells 128 distances apart exactly, and attending to them all takes an eighth of
# its time. Coarse ones are exact this far, and then each bucket is a quarter wider than the last.
_NEAR, _GROWTH = 12, 1.25


class Distances:
    def __init__(self, config: Mapping[str, Any], *, coarse: bool) -> None:
        buckets, furthest = config["position_buckets"], config["max_position_embeddings"]
        exact, gaps = buckets // 2, np.arange(-MAX_POSITIONS, MAX_POSITIONS + 1)
        growth = ((furthest - 1) / exact) ** (1 / (exact - 1))
        self._own = (_bucketed(gaps, exact, growth) + buckets).clip(0, 2 * buckets - 1)
        groups = _bucketed(gaps, _NEAR, _GROWTH) if coarse else self._own
        self._rows = np.unique(groups, return_inverse=True)[1].astype(np.int64)

    def table(self, pretrained: NDArray[np.float32]) -> NDArray[np.float32]:
        """A row for each bucket: the mean of the base model's rows for its distances."""
        members = (self._own[self._rows == row] for row in range(self._rows[-1] + 1))
        return np.stack([pretrained[own].mean(axis=0) for own in members])

    def between(self, positions: NDArray[np.int64]) -> tuple[slice, NDArray[np.int64]]:
        """The rows of the table in use, and each pair of tokens' place among those."""
        rows = self._rows[positions[:, None] - positions[None, :] + MAX_POSITIONS]
        first = int(rows.min())
        return slice(first, int(rows.max()) + 1), rows - first


def _bucketed(gaps: NDArray[np.int64], exact: int, growth: float) -> NDArray[np.int64]:
    size = np.maximum(np.abs(gaps), exact)
    far = exact + np.ceil(np.log(size / exact) / np.log(growth))
    return np.where(np.abs(gaps) <= exact, gaps, np.sign(gaps) * far).astype(np.int64)
