"""Sequences of unequal length, as batches."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

_LONGEST_OVER_SHORTEST = 1.25


def pad(sequences: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """The batch, and a mask that is true where it is not padding."""
    batch = pad_sequence(list(sequences), batch_first=True)
    lengths = torch.tensor([len(sequence) for sequence in sequences], device=batch.device)
    return batch, torch.arange(batch.shape[1], device=batch.device) < lengths[:, None]


def by_length(sequences: Sequence[Tensor], run: Callable[[Tensor, Tensor], Tensor]) -> list[Tensor]:
    """`run` on groups of like length, so that little time goes on padding; none is returned."""
    groups: list[list[int]] = []
    for place in sorted(range(len(sequences)), key=lambda at: len(sequences[at])):
        shortest = len(sequences[groups[-1][0]]) if groups else 0
        if len(sequences[place]) > shortest * _LONGEST_OVER_SHORTEST:
            groups.append([])
        groups[-1].append(place)
    results = {
        place: row[: len(sequences[place])]
        for group in groups
        for place, row in zip(group, run(*pad([sequences[at] for at in group])), strict=True)
    }
    return [results[place] for place in range(len(sequences))]
