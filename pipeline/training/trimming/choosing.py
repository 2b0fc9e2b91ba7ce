"""Choose the units to keep: those go first whose loss the others can best make up for.

Within a part this is the optimal brain surgeon (Hassibi and Stork, 1993), on whole heads and on
small groups of neurons. Between parts, the least harm for the time saved goes first.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import torch
from torch import Tensor

from pipeline.readers.bert.deberta_network import DebertaMC
from pipeline.training.trimming.sensitivity import Part, Sensitivity

_NEURONS_AT_ONCE = 16
_DAMPING = 0.003
# Attending takes about as long again as a head's query and output columns take to multiply.
_ATTENDING = 1.2


@dataclass(frozen=True, slots=True)
class _Cut:
    columns: Tensor
    harm: float


def choose(
    network: DebertaMC, measured: Mapping[Part, Sensitivity], tokens: int, share: float
) -> dict[Part, Tensor]:
    """For each part, the columns of its output layer that stay, to take `share` of the time."""
    kept, costs, cuts = {}, {}, {}
    for part, sensitivity in measured.items():
        weight = network.get_submodule(part.output).weight
        computed = sum(map(len, sensitivity.weights))
        # Keys and values are made of every token, even of those that the layer does not compute.
        costs[part] = tokens + (1 + _ATTENDING) * computed if part.attends else computed
        kept[part] = torch.ones(weight.shape[1], dtype=torch.bool)
        cuts[part] = _cuts(weight, sensitivity, network.head_width if part.attends else 1)
    offered = {part: cut for part in cuts if (cut := next(cuts[part], None))}

    def cost() -> float:
        return sum(costs[part] * int(columns.sum()) for part, columns in kept.items())

    allowed = share * cost()
    while offered and cost() > allowed:
        part = min(offered, key=lambda p: offered[p].harm / len(offered[p].columns) / costs[p])
        kept[part][offered.pop(part).columns] = False
        if cut := next(cuts[part], None):
            offered[part] = cut
    return {part: columns.nonzero()[:, 0] for part, columns in kept.items()}


def damping(moments: Tensor) -> Tensor:
    """For the diagonal. Without it, a unit that hardly fired here could get any weight at all."""
    return _DAMPING * moments.diagonal()[:-1].mean() * torch.eye(len(moments), dtype=moments.dtype)


def _cuts(weight: Tensor, sensitivity: Sensitivity, width: int) -> Iterator[_Cut]:
    """In order, until one more would leave nothing. A unit is `width` columns."""
    moments, weights = sensitivity.moments.double(), torch.cat(sensitivity.weights)
    inverse = torch.linalg.inv(moments + damping(moments))[:-1, :-1].contiguous()
    sizes, directions = torch.linalg.eigh(sensitivity.gradients.double())
    sizes = sizes.clamp(min=0) * weights.square().sum() / weights.sum() ** 2
    felt = (directions * sizes.sqrt()).T @ weight.double()
    units = torch.arange(weight.shape[1]).view(-1, width)
    at_once = _NEURONS_AT_ONCE if width == 1 else 1
    while len(units) > at_once:
        blocks, own = inverse[units[:, :, None], units[:, None, :]], felt.T[units]
        order = (torch.linalg.solve(blocks, own) * own).sum(dim=(1, 2)).argsort()
        columns, units = units[order[:at_once]].flatten(), units[order[at_once:]]
        block, lost = torch.linalg.inv(inverse[columns][:, columns]), felt[:, columns]
        yield _Cut(columns, float((lost @ block * lost).sum()))
        made_up = block @ inverse[columns]
        felt.addmm_(lost, made_up, alpha=-1)
        inverse.addmm_(inverse[:, columns], made_up, alpha=-1)
