"""Write BERT-MC as a fused int8 graph for ONNX Runtime. It mirrors `network.BertMC.forward`."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from pipeline.errors import InputError
from pipeline.readers.base_model import LARGEST_INT8_WEIGHT, base_folder
from pipeline.readers.bert.folder import LORA_SCALE, ModelFolder

Array = NDArray[np.float32]

_FUSED = "com.microsoft"
_INPUTS = {
    "tokens": (TensorProto.INT64, [1, "length"]),
    "positions": (TensorProto.INT64, [1, "length"]),
    "segments": (TensorProto.INT64, [1, "length"]),
    "marks": (TensorProto.INT64, [1, "length"]),
    "bias": (TensorProto.FLOAT, [1, 1, "length", "length"]),
    "evidence_length": (TensorProto.INT64, [1]),
    "context_length": (TensorProto.INT64, [1]),
    "pooling": (TensorProto.FLOAT, ["candidates", "scored"]),
}


def write_graph(model: ModelFolder, file: Path) -> None:
    base = base_folder(model.architecture.base)
    config = json.loads((base / "config.json").read_text(encoding="utf-8"))
    graph = _Graph(_base_weights(base) | load_file(model.adapter), config)
    layers = min(model.architecture.layers, config["num_hidden_layers"])
    frozen = min(model.architecture.frozen, layers - 1)
    try:
        logits = graph.network(layers, frozen, model.architecture.evidence_layers)
    except (KeyError, ValueError) as error:
        raise InputError(f"{model.adapter} does not fit the base model ({error}).") from error
    inputs = [helper.make_tensor_value_info(name, *form) for name, form in _INPUTS.items()]
    output = helper.make_tensor_value_info(logits, TensorProto.FLOAT, [1, "candidates", 2])
    whole = helper.make_graph(graph.nodes, "bert-mc", inputs, [output], graph.constants)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    onnx.save_model(helper.make_model(whole, opset_imports=opsets, ir_version=9), file, "protobuf")


class _Graph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, weights: dict[str, Array], config: Mapping[str, Any]) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._weights = weights
        self._heads = config["num_attention_heads"]
        self._epsilon = config.get("layer_norm_eps", 1e-12)

    def network(self, layers: int, frozen: int, evidence_layers: int) -> str:
        words, positions, segments = (
            self._node("Gather", self._stored(f"bert.embeddings.{table}_embeddings.weight"), ids)
            for table, ids in (
                ("word", "tokens"),
                ("position", "positions"),
                ("token_type", "segments"),
            )
        )
        states = self._norm("bert.embeddings", words, self._node("Add", positions, segments))
        for depth in range(layers):
            if depth == frozen:
                marks = self._node("Gather", self._stored("marks.weight"), "marks")
                states = self._node("Add", states, marks)
            name = f"bert.encoder.layer.{depth}"
            if depth == layers - 1:
                states = self._layer_from("context_length", name, states)
            elif depth >= evidence_layers:
                evidence = self._slice(states, self._whole_number(0), "evidence_length", axis=1)
                rest = self._layer_from("evidence_length", name, states)
                states = self._node("Concat", evidence, rest, axis=1)
            else:
                states = self._layer(name, states, states, "bias")
        pooled = self._node("MatMul", "pooling", states)
        product = self._node("MatMul", pooled, self._constant(self._take("head.weight").T))
        return self._node("Add", product, self._stored("head.bias"))

    def _layer_from(self, start: str, name: str, states: str) -> str:
        """A layer that computes only the tokens from `start` on, which still attend to all."""
        end = self._whole_number(np.iinfo(np.int64).max)
        bias = self._slice("bias", start, end, axis=2)
        return self._layer(name, self._slice(states, start, end, axis=1), states, bias)

    def _layer(self, name: str, asking: str, seen: str, bias: str) -> str:
        query = self._linear(f"{name}.attention.self.query", asking)
        key = self._linear(f"{name}.attention.self.key", seen)
        value = self._linear(f"{name}.attention.self.value", seen)
        mixed = self._node(
            "MultiHeadAttention",
            query,
            key,
            value,
            "",
            "",
            bias,
            num_heads=self._heads,
            domain=_FUSED,
        )
        attended = self._output(f"{name}.attention.output", mixed, asking)
        widened = self._linear(f"{name}.intermediate.dense", attended)
        return self._output(f"{name}.output", self._node("Gelu", widened, domain=_FUSED), attended)

    def _output(self, name: str, states: str, residual: str) -> str:
        return self._norm(name, self._linear(f"{name}.dense", states), residual)

    def _norm(self, name: str, states: str, residual: str) -> str:
        scale, shift = (self._stored(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        total = self._node("Add", states, residual)
        return self._node("LayerNormalization", total, scale, shift, epsilon=self._epsilon)

    def _linear(self, name: str, states: str) -> str:
        weight = self._take(f"{name}.weight")
        if f"{name}.lora_A.default.weight" in self._weights:
            down, up = (self._take(f"{name}.lora_{side}.default.weight") for side in "AB")
            weight = weight + LORA_SCALE * up @ down
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-8) / LARGEST_INT8_WEIGHT
        quantised = self._constant(np.rint(weight.T / scales).astype(np.int8))
        bias = self._stored(f"{name}.bias")
        return self._node(
            "DynamicQuantizeMatMul",
            states,
            quantised,
            self._constant(scales),
            "",
            bias,
            domain=_FUSED,
        )

    def _slice(self, values: str, start: str, end: str, axis: int) -> str:
        return self._node("Slice", values, start, end, self._whole_number(axis))

    def _whole_number(self, value: int) -> str:
        return self._constant(np.array([value], np.int64))

    def _take(self, name: str) -> Array:
        return self._weights.pop(name).astype(np.float32, copy=False)

    def _stored(self, name: str) -> str:
        return self._constant(self._take(name))

    def _constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name


def _base_weights(folder: Path) -> dict[str, Array]:
    if (folder / "model.safetensors").is_file():
        stored = load_file(folder / "model.safetensors")
    else:
        import torch

        tensors = torch.load(folder / "pytorch_model.bin", map_location="cpu", weights_only=True)
        stored = {name: tensor.float().numpy() for name, tensor in tensors.items()}
    return {_current_name(name): value for name, value in stored.items()}


def _current_name(name: str) -> str:
    """The original BERT checkpoints keep TensorFlow's names for a norm's scale and shift."""
    name = name.replace("LayerNorm.gamma", "LayerNorm.weight")
    return "bert." + name.replace("LayerNorm.beta", "LayerNorm.bias").removeprefix("bert.")
