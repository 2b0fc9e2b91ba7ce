"""How much the reader's logits depend on each part of each layer, measured on real inputs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from tqdm import trange

from pipeline.readers.bert.deberta_network import DebertaMC
from pipeline.readers.bert.encoding import Encoded

_BATCH = 6


@dataclass(frozen=True, slots=True)
class Part:
    """A layer's attention or its feed-forward half: units, and a linear layer that sums them."""

    depth: int
    attends: bool

    @property
    def output(self) -> str:
        return f"deberta.encoder.layer.{self.depth}.{'attention.' * self.attends}output.dense"

    @property
    def inputs(self) -> list[str]:
        projections = [f"attention.self.{name}_proj" for name in ("query", "key", "value")]
        names = projections if self.attends else ["intermediate.dense"]
        return [f"deberta.encoder.layer.{self.depth}.{name}" for name in names]


def parts_of(network: DebertaMC) -> Iterator[Part]:
    """The last layer computes only a token for each candidate, so it stays whole."""
    for depth in range(len(network.layers) - 1):
        yield from (Part(depth, attends=True), Part(depth, attends=False))


@dataclass(slots=True)
class Sensitivity:
    """The two factors of a Kronecker approximation to the Fisher matrix of a part's output layer.

    A token counts by the length of its gradient. By the square, a few would stand for all.
    """

    moments: Tensor
    """Of the units and, last, a constant 1."""
    gradients: Tensor
    weights: list[Tensor] = field(default_factory=list)

    def add(self, units: Tensor, gradient: Tensor) -> None:
        weight = gradient.norm(dim=1, keepdim=True).clamp(min=1e-12)
        weighted, direction = with_constant(units) * weight.sqrt(), gradient / weight.sqrt()
        self.moments.addmm_(weighted.T, weighted)
        self.gradients.addmm_(direction.T, direction)
        self.weights.append(weight)


def with_constant(units: Tensor) -> Tensor:
    return nn.functional.pad(units, (0, 1), value=1.0)


def measure(network: DebertaMC, sequences: Sequence[Encoded]) -> dict[Part, Sensitivity]:
    """Each backward pass is of a random sum of the logits, so that all of them count."""
    linears = {part: network.get_submodule(part.output) for part in parts_of(network)}
    found = {
        part: Sensitivity(
            torch.zeros([linear.in_features + 1] * 2), torch.zeros([linear.out_features] * 2)
        )
        for part, linear in linears.items()
    }
    units: list[Tensor] = []
    sums: list[Tensor] = []

    def note(_: nn.Module, given: tuple[Tensor], output: Tensor) -> None:
        units.append(given[0].detach())
        sums.append(output.requires_grad_())

    hooks = [linear.register_forward_hook(note) for linear in linears.values()]
    for start in trange(0, len(sequences), _BATCH, desc="Measuring", mininterval=10):
        logits = network(sequences[start : start + _BATCH])
        gradients = torch.autograd.grad((logits * torch.randn_like(logits)).sum(), sums)
        for sensitivity, given, gradient in zip(found.values(), units, gradients, strict=True):
            sensitivity.add(given, gradient)
        units.clear()
        sums.clear()
    for hook in hooks:
        hook.remove()
    return found
