"""The enhanced reader's new layers: the paper's equations 2 and 3."""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pipeline.readers.genmc.padding import by_length, pad

_HEAD_WIDTH = 64


class Fusion(nn.Module):
    """One BERT-style layer over [question; clue]."""

    def __init__(self, width: int, inner_width: int) -> None:
        super().__init__()
        heads = width // math.gcd(width, _HEAD_WIDTH)
        self.layer = nn.TransformerEncoderLayer(
            width, heads, inner_width, dropout=0.0, activation="gelu", batch_first=True
        )

    def forward(self, questions: Sequence[Tensor], clues: Sequence[Tensor]) -> list[Tensor]:
        joined = [torch.cat(both) for both in zip(questions, clues, strict=True)]
        return by_length(joined, lambda rows, mask: self.layer(rows, src_key_padding_mask=~mask))


class DualAttention(nn.Module):
    """One head without projections, in two hops, and then max-pooling."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.to_pair, self.to_clue = nn.Linear(2 * width, width), nn.Linear(2 * width, width)
        self.pair_norm, self.clue_norm = nn.LayerNorm(width), nn.LayerNorm(width)

    def forward(self, question_pairs: Sequence[Tensor], fused: Tensor) -> Tensor:
        """[f_QO; f_QC] for each of one question's pairs."""
        pairs, mask = pad(question_pairs)
        clue = fused.expand(len(pairs), -1, -1)
        affinity = pairs @ clue.mT / math.sqrt(fused.shape[1])
        over_clue = affinity.softmax(dim=2)
        over_pair = _without_padding(affinity, mask).softmax(dim=1).mT
        joined_pairs = torch.cat([pairs, over_clue @ clue], dim=2)
        joined_clue = torch.cat([clue, over_pair @ pairs], dim=2)
        pairs = self.pair_norm(pairs + self.to_pair(over_clue @ joined_clue))
        clue = self.clue_norm(clue + self.to_clue(over_pair @ joined_pairs))
        return torch.cat([_without_padding(pairs, mask).amax(dim=1), clue.amax(dim=1)], dim=1)


def _without_padding(rows: Tensor, mask: Tensor) -> Tensor:
    return rows.masked_fill(~mask[:, :, None], -math.inf)
