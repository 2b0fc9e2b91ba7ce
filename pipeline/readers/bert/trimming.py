"""A base model with some of its attention heads and neurons taken out.

The file holds, for each narrowed linear layer, the rows or columns that are kept. Where columns
go, the others are changed to make up for them, and that change is stored in 8 bits.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from pipeline.files import replacing

Array = NDArray[np.float32]


class Trimming:
    def __init__(self, stored: Mapping[str, NDArray[Any]] = {}) -> None:
        self._stored = dict(stored)

    @classmethod
    def load(cls, file: Path | None) -> Trimming:
        return cls(load_file(file) if file else {})

    def save(self, file: Path) -> None:
        with replacing(file) as scratch:
            scratch.write_bytes(save(self._stored))

    @property
    def linears(self) -> set[str]:
        return {name.rpartition(".")[0] for name in self._stored}

    def keep_rows(self, linear: str, rows: NDArray[np.int64]) -> None:
        self._stored[f"{linear}.rows"] = rows.astype(np.int32)

    def keep_columns(
        self, linear: str, columns: NDArray[np.int64], change: Array, bias: Array
    ) -> None:
        steps = np.maximum(np.abs(change).max(axis=1, keepdims=True), 1e-8) / 127
        parts = {
            "columns": columns.astype(np.int32),
            "change": np.rint(change / steps).astype(np.int8),
            "steps": steps,
            "bias": bias,
        }
        self._stored |= {f"{linear}.{n}": np.ascontiguousarray(part) for n, part in parts.items()}

    def applied(self, name: str, whole: NDArray[Any]) -> NDArray[Any]:
        """What is left of the base model's weight or bias of this name."""
        linear, stored = name.rpartition(".")[0], self._stored
        if (rows := stored.get(f"{linear}.rows")) is not None:
            return whole[rows]
        if (columns := stored.get(f"{linear}.columns")) is None:
            return whole
        if name in stored:
            return stored[name]
        return np.asarray(
            whole[:, columns] + stored[f"{linear}.change"] * stored[f"{linear}.steps"]
        )
