"""The ONNX nodes of a transformer's layers, with int8 products and the adapter merged in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from pipeline.readers.base_model import LARGEST_INT8_WEIGHT
from pipeline.readers.bert.folder import LORA_SCALE
from pipeline.readers.bert.onnx_weights import Weights
from pipeline.readers.bert.trimming import Array

FUSED = "com.microsoft"

_SIGNED_ZERO = 128
# GELU gives nothing below -0.17, so its output can have nearly all of the 256 levels above zero.
_GELU_ZERO, _GELU_LEAST = 16, 0.17


@dataclass(frozen=True, slots=True)
class Rounded:
    """States in 8 bits. With a scale for each token, one large state costs no other its detail."""

    values: str
    scales: str
    zero: int


class Layers:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, weights: Weights, config: Mapping[str, Any]) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.weights = weights
        self.head_width: int = config["hidden_size"] // config["num_attention_heads"]
        self.epsilon: float = config.get("layer_norm_eps", 1e-12)

    def after_attention(self, layer: str, mixed: str, asking: str) -> str:
        attended = self._output(f"{layer}.attention.output", self.rounded(mixed), asking)
        widened = self.linear(f"{layer}.intermediate.dense", self.rounded(attended))
        active = self.node("Gelu", widened, domain=FUSED)
        largest = self.node("ReduceMax", active, axes=[2])
        steps = self._in_steps(active, largest, _GELU_ZERO, _GELU_LEAST / _GELU_ZERO)
        return self._output(f"{layer}.output", steps, attended)

    def rounded(self, states: str) -> Rounded:
        largest = self.node("ReduceMax", self.node("Abs", states), axes=[2])
        return self._in_steps(states, largest, _SIGNED_ZERO, 1e-8)

    def linear(self, name: str, states: Rounded) -> str:
        weight = self._merged(name)
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-8) / LARGEST_INT8_WEIGHT
        product = self.node(
            "MatMulIntegerToFloat",
            states.values,
            self.constant(np.rint(weight.T / scales).astype(np.int8)),
            self.constant(np.ones(1, np.float32)),
            self.constant(scales),
            self.constant(np.array([states.zero], np.uint8)),
            domain=FUSED,
        )
        scaled = self.node("Mul", product, states.scales)
        return self.node("Add", scaled, self.stored(f"{name}.bias"))

    def exact_linear(self, name: str, states: str) -> str:
        product = self.node("MatMul", states, self.constant(self._merged(name).T))
        return self.node("Add", product, self.stored(f"{name}.bias"))

    def attention(
        self, query: str, key: str, value: str, bias: str, heads: int, **scale: float
    ) -> str:
        inputs = (query, key, value, "", "", bias)
        return self.node("MultiHeadAttention", *inputs, num_heads=heads, domain=FUSED, **scale)

    def norm(self, name: str, states: str) -> str:
        """Step by step, since ONNX Runtime's own operator takes a number at a time."""
        scale, shift = (self.stored(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        centred = self.node("Sub", states, self.node("ReduceMean", states, axes=[2]))
        variance = self.node("ReduceMean", self.node("Mul", centred, centred), axes=[2])
        padded = self.node("Add", variance, self.constant(np.array([self.epsilon], np.float32)))
        normal = self.node("Mul", centred, self.node("Reciprocal", self.node("Sqrt", padded)))
        return self.node("Add", self.node("Mul", normal, scale), shift)

    def slice(self, values: str, start: str, end: str | None, axis: int) -> str:
        end = end or self.numbers(np.iinfo(np.int64).max)
        return self.node("Slice", values, start, end, self.numbers(axis))

    def numbers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def stored(self, name: str) -> str:
        return self.constant(self.weights[name])

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def _merged(self, name: str) -> Array:
        weight = self.weights[f"{name}.weight"]
        if f"{name}.lora_A.default.weight" not in self.weights.names:
            return weight
        down, up = (self.weights[f"{name}.lora_{side}.default.weight"] for side in "AB")
        return weight + LORA_SCALE * up @ down

    def _output(self, name: str, states: Rounded, residual: str) -> str:
        return self.norm(name, self.node("Add", self.linear(f"{name}.dense", states), residual))

    def _in_steps(self, states: str, largest: str, zero: int, finest: float) -> Rounded:
        step = self.node("Div", largest, self.constant(np.array([255 - zero], np.float32)))
        scales = self.node("Max", step, self.constant(np.array([finest], np.float32)))
        flat = self.node("Reshape", scales, self.numbers(-1))
        level = numpy_helper.from_array(np.array([zero], np.uint8))
        zeros = self.node("ConstantOfShape", self.node("Shape", flat), value=level)
        return Rounded(self.node("QuantizeLinear", states, flat, zeros, axis=1), scales, zero)
