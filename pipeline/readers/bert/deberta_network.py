"""BERT-MC on a DeBERTa that was pretrained to judge claims. Its three verdicts are kept."""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from transformers import AutoConfig, DebertaV2ForSequenceClassification

from pipeline.readers.bert.distances import Distances
from pipeline.readers.bert.encoding import Encoded
from pipeline.readers.bert.folder import Architecture, verdict_rows
from pipeline.readers.bert.network import Network, by_head
from pipeline.readers.bert.trimming import Trimming
from pipeline.readers.bert.vocabulary import narrowed


class DebertaMC(Network):
    def __init__(self, architecture: Architecture, trimming: Trimming) -> None:
        super().__init__(architecture)
        folder = architecture.base_folder()
        config = AutoConfig.from_pretrained(folder)
        config.num_hidden_layers = min(architecture.layers, config.num_hidden_layers)
        config.hidden_dropout_prob = 0.0
        base = DebertaV2ForSequenceClassification.from_pretrained(
            folder, config=config, dtype=torch.float32
        ).requires_grad_(False)
        self.deberta, self.pooler = base.deberta, base.pooler
        self.head_width: int = config.hidden_size // config.num_attention_heads
        self._distances = Distances(config.to_dict(), coarse=architecture.trimmed)
        for name in trimming.linears:
            _trim(base.get_submodule(name), name, trimming)
        words = base.get_input_embeddings().weight[narrowed(folder / "tokenizer.json")[1]]
        base.set_input_embeddings(nn.Embedding.from_pretrained(words))
        # Positions are projected once, without the adapter, and so cost nothing in a step.
        pretrained = self.deberta.encoder.get_rel_embedding().numpy()
        table = torch.from_numpy(self._distances.table(pretrained))
        for attention in (layer.attention.self for layer in self.layers):
            projected = [
                by_head(projection(table), self.head_width, [len(table)])[0]
                for projection in (attention.query_proj, attention.key_proj)
            ]
            attention.register_buffer("positions", torch.stack(projected), persistent=False)
        self.add_adapter(self.deberta, ["query_proj", "key_proj", "value_proj"])
        self.head = _head_from(base.classifier, verdict_rows(config.to_dict()))

    @property
    def layers(self) -> Sequence[nn.Module]:
        return self.deberta.encoder.layer

    def embed(self, batch: Sequence[Encoded]) -> Tensor:
        return self.deberta.embeddings(self.joined([sequence.tokens for sequence in batch])[None])[
            0
        ]

    def attend(
        self, depth: int, asking: Tensor, seen: Tensor, batch: Sequence[Encoded], starts: list[int]
    ) -> Tensor:
        attention = self.layers[depth].attention.self
        columns = [len(sequence.tokens) for sequence in batch]
        rows = [length - start for length, start in zip(columns, starts, strict=True)]
        mixed = []
        for query, key, value, sequence, start in zip(
            by_head(attention.query_proj(asking), self.head_width, rows),
            by_head(attention.key_proj(seen), self.head_width, columns),
            by_head(attention.value_proj(seen), self.head_width, columns),
            batch,
            starts,
            strict=True,
        ):
            used, places = self._distances.between(sequence.positions)
            index = self.joined([places[start:]]).expand(len(query), -1, -1)
            position_queries, position_keys = attention.positions[:, :, used]
            logits = (
                query @ key.mT
                + (query @ position_keys.mT).gather(2, index)
                + (position_queries @ key.mT).gather(1, index)
            ) / math.sqrt(3 * query.shape[-1])
            bias = torch.from_numpy(sequence.attention_bias()[start:]).to(logits)
            mixed.append((logits + bias).softmax(dim=-1) @ value)
        return torch.cat(mixed, dim=1).transpose(0, 1).flatten(1)

    def score(self, pooled: Tensor) -> Tensor:
        return self.head(self.pooler(pooled[:, None]))


def _trim(linear: nn.Linear, name: str, trimming: Trimming) -> None:
    for part, whole in list(linear.named_parameters()):
        kept = torch.from_numpy(trimming.applied(f"{name}.{part}", whole.numpy()))
        setattr(linear, part, nn.Parameter(kept.contiguous(), requires_grad=False))
    linear.out_features, linear.in_features = linear.weight.shape


def _head_from(classifier: nn.Linear, rows: tuple[int, int, int]) -> nn.Linear:
    """Every output starts as what the pretrained verdicts already say of it."""
    mixing = torch.zeros(4, 3)
    # Columns: supported, contradicted, not stated. Rows: as `Scores.of_rows` takes them.
    mixing[:, list(rows)] = torch.tensor([[0.4, -0.4, 0], [0.4, -0.4, 0], [1, 0, -1], [0, 1, -1]])
    head = nn.Linear(classifier.in_features, 4)
    head.load_state_dict({name: mixing @ value for name, value in classifier.state_dict().items()})
    return head
