"""Run a PyTorch network on a CPU with its frozen weights in int8, in training too.

An adapter needs no gradient for the base weights, so both of a frozen layer's matrix products,
forward and backward, have a constant side that can be quantised once.
"""

from __future__ import annotations

import platform
import warnings
from typing import Any

import torch
from torch import Tensor, nn

from pipeline.errors import InputError
from pipeline.readers.base_model import LARGEST_INT8_WEIGHT
from pipeline.words import Words


class _Product:
    """rows @ weight.T, with a scale for each row of either side."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        scales = weight.abs().amax(dim=1).clamp(min=1e-8) / LARGEST_INT8_WEIGHT
        zeros = torch.zeros(len(weight), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):  # PyTorch means to move these operators
            quantised = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(quantised, None)
        self._bias = torch.zeros(len(weight)) if bias is None else bias

    def __call__(self, rows: Tensor) -> Tensor:
        largest = torch.maximum(rows.amax(-1, True), -rows.amin(-1, True)).clamp(min=1e-20)
        product = torch.ops.quantized.linear_dynamic(rows / largest, self._packed, False)
        return torch.addcmul(self._bias, product, largest, out=product)


class _Frozen(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, layer: _Int8Linear) -> Tensor:
        context.layer = layer
        return layer.product(rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.transposed(gradient), None


class _Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.empty(0)  # T5 asks a layer's weight what type its input should have
        self.product = _Product(linear.weight.detach(), linear.bias)
        self.transposed = _Product(linear.weight.detach().T.contiguous())

    def forward(self, rows: Tensor) -> Tensor:
        return _Frozen.apply(rows, self)


def is_supported() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


def quantise_frozen_layers(network: nn.Module) -> None:
    if not is_supported():
        raise InputError(
            Words(
                "PyTorch multiplies in int8 only on an x86 CPU.",
                "PyTorch 只能在 x86 處理器上以 int8 運算。",
                ("int8", "runtime"),
            )
        )
    for parent in list(network.modules()):
        for name, child in list(parent.named_children()):
            # A frozen adapter is too small to be worth it.
            adapter = isinstance(parent, nn.ModuleDict)
            if isinstance(child, nn.Linear) and not (adapter or child.weight.requires_grad):
                setattr(parent, name, _Int8Linear(child))
