"""From a whole reader's folder to a trimmed one's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from pipeline.readers.bert.deberta_network import DebertaMC
from pipeline.readers.bert.encoding import Encoded
from pipeline.readers.bert.folder import TRIMMING, ModelFolder
from pipeline.readers.bert.trimming import Trimming
from pipeline.readers.manifest import write_manifest
from pipeline.training.trimming.choosing import choose
from pipeline.training.trimming.refitting import refit
from pipeline.training.trimming.sensitivity import Part, measure


def write_trimmed(
    model: ModelFolder, sequences: Sequence[Encoded], share: float, output: Path
) -> None:
    torch.manual_seed(0)
    whole = DebertaMC(model.architecture, Trimming())
    whole.load_adapter(model.adapter)
    adapter = {name: value.detach() for name, value in whole.adapter().items()}
    whole.merge_adapter()
    whole.requires_grad_(False)
    measured = measure(whole, sequences)
    kept = choose(whole, measured, sum(len(sequence.tokens) for sequence in sequences), share)

    folder, trimming = ModelFolder(output, replace(model.architecture, trimmed=True)), Trimming()
    for part, columns in kept.items():
        for name in part.inputs:
            trimming.keep_rows(name, columns.numpy())
        bias = whole.get_submodule(part.output).bias.numpy().copy()
        unchanged = np.zeros((len(bias), len(columns)), np.float32)
        trimming.keep_columns(part.output, columns.numpy(), unchanged, bias)
    trimmed = DebertaMC(folder.architecture, trimming)
    trimmed.load_state_dict(_narrowed(adapter, kept), strict=False)
    before = {part: trimmed.get_submodule(part.output).weight.clone() for part in kept}
    refit(whole, trimmed, sequences, measured)
    for part, columns in kept.items():
        linear = trimmed.get_submodule(part.output)
        change = linear.weight - before[part]
        trimming.keep_columns(part.output, columns.numpy(), change.numpy(), linear.bias.numpy())

    trimming.save(output / TRIMMING)
    trimmed.save_adapter(folder.adapter)
    training = {"share": share, "sequences": len(sequences)}
    write_manifest(
        output, "bert", {"architecture": asdict(folder.architecture), "training": training}
    )


def _narrowed(adapter: Mapping[str, Tensor], kept: Mapping[Part, Tensor]) -> dict[str, Tensor]:
    sides = {}
    for part, columns in kept.items():
        sides[f"{part.output}.lora_A.default.weight"] = 1, columns
        sides |= {f"{name}.lora_B.default.weight": (0, columns) for name in part.inputs}
    return {
        name: torch.index_select(value, *sides[name]) if name in sides else value
        for name, value in adapter.items()
    }
