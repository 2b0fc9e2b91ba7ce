"""A trained BERT reader on disk: a manifest and an adapter for a base model from the hub."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path

from pipeline.errors import InputError
from pipeline.readers.base_model import DEFAULT_BASE
from pipeline.readers.bert.encoding import Layout
from pipeline.readers.manifest import (
    CHECKPOINT,
    MANIFEST,
    base_stamps,
    is_model_folder,
    reading_manifest,
)

SHIPPED = Path(__file__).parents[2] / "models" / "bert"
ADAPTER = "adapter.safetensors"
LORA_SCALE = 2


@dataclass(frozen=True, slots=True)
class Architecture:
    base: str = DEFAULT_BASE
    layers: int = 10
    """The base model's lowest layers that are kept."""
    frozen: int = 3
    """The lowest layers that have no adapter. The overlap marks enter above them."""
    rank: int = 16
    layout: Layout = Layout.ONE_PASS
    evidence_layers: int = 5
    """Above these the evidence is still attended to, but its own states stay as they are."""


@dataclass(frozen=True, slots=True)
class ModelFolder:
    path: Path
    architecture: Architecture

    @property
    def adapter(self) -> Path:
        return self.path / ADAPTER

    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr(self.architecture).encode() + self.adapter.read_bytes())
        for name, size, changed in base_stamps(self.architecture.base):
            digest.update(f"{name} {size} {changed}".encode())
        return digest.hexdigest()[:16]


def holds_only_a_model(path: Path) -> bool:
    """Whether training may write here: the folder is empty, or holds a reader or a stopped run."""
    if not path.is_dir():
        return False
    names = {file.name for file in path.iterdir() if not file.name.startswith(".")}
    return not names or CHECKPOINT in names or {ADAPTER, MANIFEST} <= names or names == {ADAPTER}


def open_model(path: Path) -> ModelFolder:
    if not is_model_folder(path):
        raise InputError(
            f"{path} is not a trained reader: it has no {MANIFEST}. Leave --model out to use the "
            f"shipped reader, or make one with `textbook-qa train QUESTIONS --model {path} -o DIR`."
        )
    with reading_manifest(path, "bert") as manifest:
        fields = manifest["architecture"]
        model = ModelFolder(path, Architecture(**fields | {"layout": Layout(fields["layout"])}))
        _check_adapter(model.adapter)
    return model


def _check_adapter(file: Path) -> None:
    from safetensors import SafetensorError, safe_open

    try:
        safe_open(file, "numpy")
    except SafetensorError as error:
        raise ValueError(f"{file.name}: {error}") from error
