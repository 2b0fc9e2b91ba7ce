"""Refit what is left of each part, from the bottom up, to give the whole network's states."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor
from tqdm import trange

from pipeline.readers.bert.deberta_network import DebertaMC
from pipeline.readers.bert.encoding import Encoded
from pipeline.training.trimming.choosing import damping
from pipeline.training.trimming.sensitivity import Part, Sensitivity, with_constant


class _Pass:
    """One network's states for all the sequences, a part at a time."""

    def __init__(self, network: DebertaMC, sequences: Sequence[Encoded]) -> None:
        self._network, self._sequences = network, sequences
        self._states = network.embed(sequences)

    def units(self, part: Part) -> Tensor:
        network, depth = self._network, part.depth
        if not part.attends:
            return network.layers[depth].intermediate(self.residual)
        self._states, self._rows, starts = network.entering(depth, self._states, self._sequences)
        self.residual: Tensor = self._states[self._rows]
        return network.attend(depth, self.residual, self._states, self._sequences, starts)

    def finish(self, part: Part, units: Tensor) -> Tensor:
        """Returns the sum that the part's norm is given."""
        total = self._network.get_submodule(part.output)(units) + self.residual
        norm = self._network.get_submodule(part.output.replace("dense", "LayerNorm"))
        self.residual = self._states[self._rows] = norm(total)
        return total


@torch.no_grad()
def refit(
    whole: DebertaMC,
    trimmed: DebertaMC,
    sequences: Sequence[Encoded],
    measured: Mapping[Part, Sensitivity],
) -> None:
    """Each part is fitted on the trimmed network's own states, so it also mends earlier errors."""
    wanted, own = _Pass(whole, sequences), _Pass(trimmed, sequences)
    parts = list(measured)
    for part in (parts[at] for at in trange(len(parts), desc="Refitting", mininterval=10)):
        linear, units = trimmed.get_submodule(part.output), own.units(part)
        error = wanted.finish(part, wanted.units(part)) - own.residual - linear(units)
        root = torch.cat(measured[part].weights).sqrt()
        given = with_constant(units).mul_(root)
        moments = (given.T @ given).double()
        change = torch.linalg.solve(moments + damping(moments), (given.T @ (error * root)).double())
        linear.weight.add_(change[:-1].T.float())
        linear.bias.add_(change[-1].float())
        own.finish(part, units)
