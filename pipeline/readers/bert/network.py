"""BERT-MC in PyTorch: a base model, a LoRA adapter, overlap marks and two scoring heads."""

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
from torch.nn import functional
from transformers import AutoConfig, BertModel
from transformers.utils import logging as transformers_logging

from pipeline.errors import InputError
from pipeline.files import replacing
from pipeline.readers.base_model import base_folder
from pipeline.readers.bert.encoding import MARK_COUNT, Encoded
from pipeline.readers.bert.folder import LORA_SCALE, Architecture


class BertMC(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.bert = _load_base(architecture)
        layers = self.bert.encoder.layer
        self.frozen = min(architecture.frozen, len(layers) - 1)
        self.evidence_layers = architecture.evidence_layers
        lora = LoraConfig(
            r=architecture.rank,
            lora_alpha=architecture.rank * LORA_SCALE,
            target_modules=["query", "key", "value", "dense"],
            layers_to_transform=list(range(self.frozen, len(layers))),
        )
        inject_adapter_in_model(lora, self.bert)
        self.marks = nn.Embedding(MARK_COUNT, self.bert.config.hidden_size)
        nn.init.zeros_(self.marks.weight)
        self.head = nn.Linear(self.bert.config.hidden_size, 2)

    def forward(self, batch: Sequence[Encoded]) -> Tensor:
        """A (choice, entailment) row for each candidate of each sequence.

        The sequences are laid end to end, so no time goes on padding.
        """

        def joined(arrays: list[NDArray[Any]]) -> Tensor:
            return torch.from_numpy(np.concatenate(arrays)).to(self.head.weight.device)

        states = self.bert.embeddings(
            input_ids=joined([sequence.tokens for sequence in batch])[None],
            token_type_ids=joined([sequence.segments for sequence in batch])[None],
            position_ids=joined([sequence.positions for sequence in batch])[None],
        )[0]
        biases = [torch.from_numpy(sequence.attention_bias()).to(states) for sequence in batch]
        layers = self.bert.encoder.layer
        for depth, layer in enumerate(layers):
            if depth == self.frozen:
                states = states + self.marks(joined([sequence.marks for sequence in batch]))
            if depth == len(layers) - 1:  # only the candidates' states are scored
                starts = [sequence.context_length for sequence in batch]
            elif depth >= self.evidence_layers:
                starts = [sequence.evidence_length for sequence in batch]
            else:
                states = self.run_layer(layer, states, states, biases)
                continue
            rows = joined([s.positions >= start for s, start in zip(batch, starts, strict=True)])
            tails = [bias[start:] for bias, start in zip(biases, starts, strict=True)]
            computed = self.run_layer(layer, states[rows], states, tails)
            states = states.index_put((rows,), computed.to(states.dtype))
        pooling = torch.block_diag(*(torch.from_numpy(sequence.pooling()) for sequence in batch))
        return self.head(pooling.to(states) @ computed).float()

    def run_layer(
        self, layer: nn.Module, asking: Tensor, seen: Tensor, biases: list[Tensor]
    ) -> Tensor:
        def by_head(projection: nn.Module, states: Tensor, side: int) -> tuple[Tensor, ...]:
            heads = projection(states).unflatten(1, (self.bert.config.num_attention_heads, -1))
            parts = heads.split([bias.shape[side] for bias in biases])
            return tuple(part.transpose(0, 1)[None] for part in parts)

        attention = layer.attention.self
        mixed = [
            functional.scaled_dot_product_attention(query, key, value, bias)[0].transpose(0, 1)
            for query, key, value, bias in zip(
                by_head(attention.query, asking, 0),
                by_head(attention.key, seen, 1),
                by_head(attention.value, seen, 1),
                biases,
                strict=True,
            )
        ]
        attended = layer.attention.output(torch.cat(mixed).flatten(1), asking)
        return layer.output(layer.intermediate(attended), attended)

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
            raise InputError(f"{file} does not fit the model that its manifest names.")
        self.load_state_dict(saved, strict=False)

    def merge_adapter(self) -> None:
        """Fold the adapter into the base weights, after which it costs nothing."""
        for module in self.modules():
            if isinstance(module, LoraLayer):
                module.merge()


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def _load_base(architecture: Architecture) -> BertModel:
    # Leaving out the upper layers and the pre-training heads is meant, so it needs no warning.
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    folder = base_folder(architecture.base)
    config = AutoConfig.from_pretrained(folder)
    if config.model_type != "bert" or config.hidden_act != "gelu":
        raise InputError(
            f"{architecture.base} is not a standard BERT model; name one such as "
            "google-bert/bert-base-chinese or hfl/chinese-roberta-wwm-ext."
        )
    config.num_hidden_layers = min(architecture.layers, config.num_hidden_layers)
    # An adapter this small needs no dropout, which is slow on a CPU.
    config.hidden_dropout_prob = 0.0
    return BertModel.from_pretrained(
        folder, config=config, add_pooling_layer=False, dtype=torch.float32
    )
