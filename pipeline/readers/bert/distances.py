"""DeBERTa's relative positions: near ones exactly, and far ones in buckets of growing width."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.readers.bert.encoding import MAX_POSITIONS


class Distances:
    def __init__(self, config: Mapping[str, Any]) -> None:
        buckets, furthest = config["position_buckets"], config["max_position_embeddings"]
        exact, gaps = buckets // 2, np.arange(-MAX_POSITIONS, MAX_POSITIONS + 1)
        size = np.maximum(np.abs(gaps), exact)
        far = exact + np.ceil(np.log(size / exact) / np.log((furthest - 1) / exact) * (exact - 1))
        bucket = np.where(np.abs(gaps) <= exact, gaps, np.sign(gaps) * far)
        self._rows = (bucket + buckets).clip(0, 2 * buckets - 1).astype(np.int64)

    def between(self, positions: NDArray[np.int64]) -> tuple[slice, NDArray[np.int64]]:
        """The rows of the position table in use, and each pair of tokens' place among those."""
        rows = self._rows[positions[:, None] - positions[None, :] + MAX_POSITIONS]
        first = int(rows.min())
        return slice(first, int(rows.max()) + 1), rows - first
