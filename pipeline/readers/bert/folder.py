"""A trained BERT reader on disk: a manifest and an adapter for a base model from the hub."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from pipeline.errors import InputError
from pipeline.readers.base_model import PAPERS_BASE, base_folder, revision_of, unusable_base
from pipeline.readers.bert.encoding import Layout
from pipeline.readers.manifest import MANIFEST, base_stamps, is_model_folder, reading_manifest
from pipeline.words import Words, verbatim

SHIPPED = Path(__file__).parents[2] / "models" / "bert"
SHIPPED_WHOLE = SHIPPED.with_name("bert-whole")
"""What the shipped reader was trimmed from."""
ADAPTER, TRIMMING = "adapter.safetensors", "trimming.safetensors"
LORA_SCALE = 2
_VERDICT_LABELS = ("entailment", "contradiction", "neutral")


class Family(StrEnum):
    """By the base model's `model_type`."""

    BERT = "bert"
    DEBERTA = "deberta-v2"


@dataclass(frozen=True, slots=True)
class Architecture:
    base: str = PAPERS_BASE
    _: KW_ONLY
    revision: str = ""
    """The base model's commit on the hub. An adapter fits no other weights than its own."""
    family: Family = Family.BERT
    layers: int = 10
    """The base model's lowest layers that are kept."""
    frozen: int = 3
    """The lowest layers that have no adapter. The overlap marks enter above them."""
    rank: int = 16
    layout: Layout = Layout.ONE_PASS
    evidence_layers: int = 5
    """Above these the evidence is still attended to, but its own states stay as they are."""
    trimmed: bool = False
    """Whether it lacks some of the base model's heads and neurons, and has coarse distances."""

    def base_folder(self) -> Path:
        return base_folder(self.base, self.revision)

    def base_config(self) -> dict[str, Any]:
        return dict(json.loads((self.base_folder() / "config.json").read_text(encoding="utf-8")))


@dataclass(frozen=True, slots=True)
class ModelFolder:
    path: Path
    architecture: Architecture

    @property
    def adapter(self) -> Path:
        return self.path / ADAPTER

    @property
    def trimming(self) -> Path | None:
        return self.path / TRIMMING if self.architecture.trimmed else None

    @property
    def weights(self) -> list[Path]:
        return [file for file in (self.adapter, self.trimming) if file]

    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr(self.architecture).encode())
        for file in self.weights:
            digest.update(file.read_bytes())
        for name, size, changed in base_stamps(self.architecture.base):
            digest.update(f"{name} {size} {changed}".encode())
        return digest.hexdigest()[:16]


def architecture_for(base: str) -> Architecture:
    """The usual shape of a new reader on this base model."""
    pinned = Architecture(base, revision=revision_of(base))
    config = pinned.base_config()
    if config.get("hidden_act") == "gelu" and config.get("model_type") == Family.BERT:
        return pinned
    if not _is_deberta_v3(config) or not set(_VERDICT_LABELS) <= set(_labels(config)):
        raise unusable_base(base, Words("It is of another kind.", "不支援這種模型。"))
    # Its verdicts come from the top layer, so every layer is kept.
    layers = config["num_hidden_layers"]
    return replace(pinned, family=Family.DEBERTA, layers=layers, frozen=4, evidence_layers=7)


def verdict_rows(config: Mapping[str, Any]) -> tuple[int, int, int]:
    """The pretrained classifier's rows for supported, contradicted and not stated."""
    supported, contradicted, not_stated = (_labels(config)[name] for name in _VERDICT_LABELS)
    return supported, contradicted, not_stated


def open_model(path: Path) -> ModelFolder:
    if not is_model_folder(path):
        raise InputError(
            Words(
                f"It is not a trained reader: it has no {MANIFEST}.",
                f"其中沒有 {MANIFEST}，不是訓練好的模型。",
            ),
            verbatim(path),
            Words(
                "Name no model, to use the shipped reader, or train one.",
                "不指定模型即可使用內建的模型，也可以自行訓練。",
                ("model",),
                "train",
            ),
        )
    with reading_manifest(path, "bert") as manifest:
        fields = manifest["architecture"]
        named = {"layout": Layout(fields["layout"]), "family": Family(fields.get("family", "bert"))}
        model = ModelFolder(path, Architecture(**fields | named))
        for file in model.weights:
            _check_weights(file)
    return model


def misfit(adapter: Path) -> InputError:
    what = Words(
        "It does not fit the base model that its manifest names.", "與所記載的基礎模型不符。"
    )
    return InputError(what, verbatim(adapter))


def _is_deberta_v3(config: Mapping[str, Any]) -> bool:
    expected = {
        "model_type": Family.DEBERTA,
        "hidden_act": "gelu",
        "share_att_key": True,
        "position_biased_input": False,
        "norm_rel_ebd": "layer_norm",
    }
    return expected.items() <= config.items() and not config.get("conv_kernel_size")


def _labels(config: Mapping[str, Any]) -> dict[str, int]:
    return {label.lower(): int(row) for row, label in config.get("id2label", {}).items()}


def _check_weights(file: Path) -> None:
    from safetensors import SafetensorError, safe_open

    try:
        safe_open(file, "numpy")
    except SafetensorError as error:
        raise ValueError(f"{file.name}: {error}") from error
