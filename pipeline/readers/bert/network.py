"""BERT-MC in PyTorch: a base model, a LoRA adapter, overlap marks and the scoring heads."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file, save
from torch import Tensor, nn
from transformers.utils import logging as transformers_logging

from pipeline.files import replacing
from pipeline.readers.bert.encoding import Encoded
from pipeline.readers.bert.folder import LORA_SCALE, Architecture, misfit
from pipeline.readers.bert.marks import MARK_COUNT


class Network(nn.Module):
    """What the two families of base model share. Each gives its embedding, attention and heads."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.frozen, self.evidence_layers = architecture.frozen, architecture.evidence_layers
        self._rank = architecture.rank
        # Leaving out the upper layers and the pre-training heads is meant, so it needs no warning.
        transformers_logging.set_verbosity_error()
        transformers_logging.disable_progress_bar()

    @property
    def layers(self) -> Sequence[nn.Module]:
        raise NotImplementedError

    def embed(self, batch: Sequence[Encoded]) -> Tensor:
        raise NotImplementedError

    def attend(
        self, depth: int, asking: Tensor, seen: Tensor, batch: Sequence[Encoded], starts: list[int]
    ) -> Tensor:
        """Attention for each sequence's tokens from its start on, which `asking` holds."""
        raise NotImplementedError

    def score(self, pooled: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, batch: Sequence[Encoded]) -> Tensor:
        """A row of logits for each candidate of each sequence, as `Scores.of_rows` takes them.

        The sequences are laid end to end, so no time goes on padding.
        """
        states = self.embed(batch)
        for depth in range(len(self.layers)):
            states, rows, starts = self.entering(depth, states, batch)
            asking = states[rows] if any(starts) else states
            computed = self.run_layer(depth, asking, states, batch, starts)
            states = states.index_put((rows,), computed) if any(starts) else computed
        pooling = torch.block_diag(*(torch.from_numpy(sequence.pooling()) for sequence in batch))
        return self.score(pooling.to(states) @ computed).float()

    def entering(
        self, depth: int, states: Tensor, batch: Sequence[Encoded]
    ) -> tuple[Tensor, Tensor, list[int]]:
        """The states that a layer sees, which it computes, and their start in each sequence."""
        if depth == self.frozen:
            states = states + self.marks(self.joined([sequence.marks for sequence in batch]))
        starts = self.starts(depth, batch)
        rows = [np.arange(len(s.tokens)) >= at for s, at in zip(batch, starts, strict=True)]
        return states, self.joined(rows), starts

    def starts(self, depth: int, batch: Sequence[Encoded]) -> list[int]:
        if depth == len(self.layers) - 1:  # only the scored states are needed
            return [sequence.context_length for sequence in batch]
        return [sequence.evidence_length * (depth >= self.evidence_layers) for sequence in batch]

    def run_layer(
        self, depth: int, asking: Tensor, seen: Tensor, batch: Sequence[Encoded], starts: list[int]
    ) -> Tensor:
        layer = self.layers[depth]
        attended = layer.attention.output(self.attend(depth, asking, seen, batch, starts), asking)
        return layer.output(layer.intermediate(attended), attended).to(seen.dtype)

    def joined(self, arrays: Sequence[NDArray[Any]]) -> Tensor:
        return torch.from_numpy(np.concatenate(arrays)).to(self.marks.weight.device)

    def add_adapter(self, base: nn.Module, projections: list[str]) -> None:
        self.frozen = min(self.frozen, len(self.layers) - 1)
        lora = LoraConfig(
            r=self._rank,
            lora_alpha=self._rank * LORA_SCALE,
            target_modules=[*projections, "dense"],
            layers_to_transform=list(range(self.frozen, len(self.layers))),
        )
        inject_adapter_in_model(lora, base)
        self.marks = nn.Embedding(MARK_COUNT, base.config.hidden_size)
        nn.init.zeros_(self.marks.weight)

    def adapter(self) -> dict[str, nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def save_adapter(self, file: Path) -> None:
        halved = {name: value.detach().half().cpu() for name, value in self.adapter().items()}
        with replacing(file) as scratch:
            scratch.write_bytes(save(halved))  # save_file would make it unreadable to other users

    def load_adapter(self, file: Path) -> None:
        saved = load_file(file)
        shapes = {name: value.shape for name, value in self.adapter().items()}
        if shapes != {name: value.shape for name, value in saved.items()}:
            raise misfit(file)
        self.load_state_dict(saved, strict=False)

    def merge_adapter(self) -> None:
        """Fold the adapter into the base weights, after which it costs nothing."""
        for module in self.modules():
            if isinstance(module, LoraLayer):
                module.merge()


def by_head(states: Tensor, width: int, lengths: list[int]) -> list[Tensor]:
    """For each sequence, its states as (head, token, width)."""
    return [part.transpose(0, 1) for part in states.unflatten(1, (-1, width)).split(lengths)]


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
