"""A reader's weights by name, read one at a time from the base model and the reader's folder."""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

from pipeline.readers.bert.folder import ModelFolder
from pipeline.readers.bert.trimming import Array, Trimming


@dataclass(frozen=True, slots=True)
class Weights:
    names: Container[str]
    load: Callable[[str], NDArray[Any]]

    def __getitem__(self, name: str) -> Array:
        return self.load(name).astype(np.float32, copy=False)


def weights_of(model: ModelFolder, prefix: str) -> Weights:
    folder, adapter = model.architecture.base_folder(), load_file(model.adapter)
    if (folder / "model.safetensors").is_file():
        stored = safe_open(folder / "model.safetensors", "numpy")
        names, read = stored.keys(), stored.get_tensor
    else:
        import torch

        tensors = torch.load(folder / "pytorch_model.bin", map_location="cpu", weights_only=True)
        names, read = list(tensors), lambda name: tensors[name].float().numpy()
    written = {_current_name(name, prefix): name for name in names}
    trimming = Trimming.load(model.trimming)

    def load(name: str) -> NDArray[Any]:
        return adapter[name] if name in adapter else trimming.applied(name, read(written[name]))

    return Weights(adapter, load)


def _current_name(name: str, prefix: str) -> str:
    """The original BERT checkpoints keep TensorFlow's names for a norm's scale and shift."""
    name = name.replace("LayerNorm.gamma", "LayerNorm.weight")
    name = name.replace("LayerNorm.beta", "LayerNorm.bias")
    return f"{prefix}.{name}" if name.startswith(("embeddings", "encoder")) else name
