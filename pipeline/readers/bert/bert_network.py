"""BERT-MC on the paper's kind of base model, a standard BERT."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoConfig, BertModel

from pipeline.readers.bert.encoding import Encoded
from pipeline.readers.bert.folder import Architecture
from pipeline.readers.bert.network import Network, by_head


class BertMC(Network):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        folder = architecture.base_folder()
        config = AutoConfig.from_pretrained(folder)
        config.num_hidden_layers = min(architecture.layers, config.num_hidden_layers)
        # An adapter this small needs no dropout, which is slow on a CPU.
        config.hidden_dropout_prob = 0.0
        self.bert = BertModel.from_pretrained(
            folder, config=config, add_pooling_layer=False, dtype=torch.float32
        )
        self.add_adapter(self.bert, ["query", "key", "value"])
        self.head = nn.Linear(config.hidden_size, 2)

    @property
    def layers(self) -> Sequence[nn.Module]:
        return self.bert.encoder.layer

    def embed(self, batch: Sequence[Encoded]) -> Tensor:
        return self.bert.embeddings(
            input_ids=self.joined([sequence.tokens for sequence in batch])[None],
            token_type_ids=self.joined([sequence.segments for sequence in batch])[None],
            position_ids=self.joined([sequence.positions for sequence in batch])[None],
        )[0]

    def attend(
        self, depth: int, asking: Tensor, seen: Tensor, batch: Sequence[Encoded], starts: list[int]
    ) -> Tensor:
        attention = self.layers[depth].attention.self
        width = attention.attention_head_size
        biases = [
            torch.from_numpy(sequence.attention_bias()[start:]).to(seen)
            for sequence, start in zip(batch, starts, strict=True)
        ]
        rows, columns = ([bias.shape[side] for bias in biases] for side in (0, 1))
        mixed = [
            functional.scaled_dot_product_attention(query[None], key[None], value[None], bias)[0]
            for query, key, value, bias in zip(
                by_head(attention.query(asking), width, rows),
                by_head(attention.key(seen), width, columns),
                by_head(attention.value(seen), width, columns),
                biases,
                strict=True,
            )
        ]
        return torch.cat(mixed, dim=1).transpose(0, 1).flatten(1)

    def score(self, pooled: Tensor) -> Tensor:
        return self.head(pooled)
