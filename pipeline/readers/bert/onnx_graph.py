"""Write BERT-MC as an int8 graph for ONNX Runtime. It mirrors `Network.forward`."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import onnx
from onnx import TensorProto, helper

from pipeline.readers.bert.distances import Distances
from pipeline.readers.bert.families import tokenizer_of
from pipeline.readers.bert.folder import Architecture, Family, ModelFolder, misfit
from pipeline.readers.bert.onnx_layers import FUSED, Layers
from pipeline.readers.bert.onnx_weights import Weights, weights_of
from pipeline.readers.bert.trimming import Array
from pipeline.readers.bert.vocabulary import narrowed

_Inputs = dict[str, tuple[int, list[int | str]]]
_INPUTS: _Inputs = {
    "tokens": (TensorProto.INT64, [1, "length"]),
    "marks": (TensorProto.INT64, [1, "length"]),
    "bias": (TensorProto.FLOAT, [1, 1, "length", "length"]),
    "evidence_length": (TensorProto.INT64, [1]),
    "context_length": (TensorProto.INT64, [1]),
    "pooling": (TensorProto.FLOAT, ["candidates", "scored"]),
}

_SMALLEST_APART = 50_000


def write_graph(model: ModelFolder, file: Path, weights: Path) -> None:
    """The tokenizer and the configuration go in too, so that answering needs no base model.

    Large constants go to `weights`, in the same folder. ONNX Runtime maps that file, so the rows of
    words that no question uses cost neither time nor memory.
    """
    architecture, config = model.architecture, model.architecture.base_config()
    kind = _Deberta if architecture.family is Family.DEBERTA else _Bert
    graph = kind(weights_of(model, kind.prefix), config, architecture)
    try:
        logits = graph.network(config["num_hidden_layers"])
    except (LookupError, ValueError) as error:
        raise misfit(model.adapter) from error
    inputs = [
        helper.make_tensor_value_info(n, *form) for n, form in (_INPUTS | kind.inputs).items()
    ]
    output = helper.make_tensor_value_info(logits, TensorProto.FLOAT, [1, "candidates", "heads"])
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
    whole = helper.make_model(
        helper.make_graph(graph.nodes, "bert-mc", inputs, [output]),
        opset_imports=opsets,
        ir_version=9,
    )
    while graph.constants:  # one at a time, so that the weights are never held twice
        whole.graph.initializer.append(graph.constants.pop())
    notes = {"tokenizer": tokenizer_of(architecture), "config": json.dumps(config)}
    helper.set_model_props(whole, notes)
    onnx.save_model(
        whole,
        file,
        save_as_external_data=True,
        location=weights.name,
        size_threshold=_SMALLEST_APART,
    )
    weights.touch()  # A very small model has nothing to put there.


class _Graph(Layers):
    prefix: ClassVar[str]
    inputs: ClassVar[_Inputs]
    projections: ClassVar[tuple[str, str, str]]

    def __init__(
        self, weights: Weights, config: Mapping[str, Any], architecture: Architecture
    ) -> None:
        super().__init__(weights, config)
        self.architecture = architecture

    def embed(self) -> str:
        raise NotImplementedError

    def attend(self, name: str, query: str, key: str, value: str, start: str) -> str:
        raise NotImplementedError

    def score(self, pooled: str) -> str:
        return self.exact_linear("head", pooled)

    def network(self, available: int) -> str:
        architecture = self.architecture
        layers = min(architecture.layers, available)
        states = self.norm(f"{self.prefix}.embeddings", self.embed())
        for depth in range(layers):
            if depth == min(architecture.frozen, layers - 1):
                marks = self.node("Gather", self.stored("marks.weight"), "marks")
                states = self.node("Add", states, marks)
            name = f"{self.prefix}.encoder.layer.{depth}"
            if depth == layers - 1:
                states = self._layer(name, states, "context_length")
            elif depth >= architecture.evidence_layers:
                evidence = self.slice(states, self.numbers(0), "evidence_length", axis=1)
                rest = self._layer(name, states, "evidence_length")
                states = self.node("Concat", evidence, rest, axis=1)
            else:
                states = self._layer(name, states, "")
        return self.score(self.node("MatMul", "pooling", states))

    def heads_in(self, attention: str) -> int:
        return len(self.weights[f"{attention}.{self.projections[0]}.bias"]) // self.head_width

    def rows_from(self, start: str, pairs: str) -> str:
        return self.slice(pairs, start, None, axis=2) if start else pairs

    def _layer(self, name: str, states: str, start: str) -> str:
        """It computes only the tokens from `start` on, which still attend to all."""
        asking = self.slice(states, start, None, axis=1) if start else states
        seen, attention = self.rounded(states), f"{name}.attention.self"
        query, key, value = (
            self.linear(f"{attention}.{projection}", rounded)
            for projection, rounded in zip(
                self.projections, (self.rounded(asking) if start else seen, seen, seen), strict=True
            )
        )
        return self.after_attention(name, self.attend(attention, query, key, value, start), asking)


class _Bert(_Graph):
    prefix = "bert"
    inputs: ClassVar[_Inputs] = dict.fromkeys(("positions", "segments"), _INPUTS["tokens"])
    projections = ("query", "key", "value")

    def embed(self) -> str:
        tables = {"word": "tokens", "position": "positions", "token_type": "segments"}
        rows = (
            self.node("Gather", self.stored(f"bert.embeddings.{table}_embeddings.weight"), ids)
            for table, ids in tables.items()
        )
        return self.node("Sum", *rows)

    def attend(self, name: str, query: str, key: str, value: str, start: str) -> str:
        return self.attention(query, key, value, self.rows_from(start, "bias"), self.heads_in(name))


class _Deberta(_Graph):
    prefix = "deberta"
    inputs: ClassVar[_Inputs] = {
        "first_distance": (TensorProto.INT64, [1]),
        "last_distance": (TensorProto.INT64, [1]),
        "distances": (TensorProto.INT32, [1, 1, "length", "length"]),
    }
    projections = ("query_proj", "key_proj", "value_proj")

    def __init__(
        self, weights: Weights, config: Mapping[str, Any], architecture: Architecture
    ) -> None:
        super().__init__(weights, config, architecture)
        self._scale = 1 / math.sqrt(3 * self.head_width)
        self._buckets = Distances(config, coarse=architecture.trimmed)

    def embed(self) -> str:
        kept = narrowed(self.architecture.base_folder() / "tokenizer.json")[1]
        table = self.weights.load("deberta.embeddings.word_embeddings.weight")[kept]
        rows = self.node("Gather", self.constant(table.astype(np.float16)), "tokens")
        return self.node("Cast", rows, to=TensorProto.FLOAT)

    def attend(self, name: str, query: str, key: str, value: str, start: str) -> str:
        def by_head(states: str, *order: int) -> str:
            split = self.node("Reshape", states, self.numbers(0, 0, -1, self.head_width))
            return self.node("Transpose", split, perm=order)

        def in_use(table: Array, axis: int) -> str:
            return self.slice(self.constant(table), "first_distance", "last_distance", axis)

        position_keys = in_use(self._positions(f"{name}.key_proj").transpose(1, 2, 0), 2)
        position_queries = in_use(self._positions(f"{name}.query_proj").transpose(1, 0, 2), 1)
        heads = self.heads_in(name)
        index = self.node(
            "Expand", self.rows_from(start, "distances"), self.numbers(1, heads, 1, 1)
        )
        to_positions = self.node("MatMul", by_head(query, 0, 2, 1, 3), position_keys)
        from_positions = self.node("MatMul", position_queries, by_head(key, 0, 2, 3, 1))
        both = self.node(
            "Add",
            self.node("GatherElements", to_positions, index, axis=3),
            self.node("GatherElements", from_positions, index, axis=2),
        )
        bias = self.node("Add", both, self.rows_from(start, "bias"))
        return self.attention(query, key, value, bias, heads, scale=self._scale)

    def score(self, pooled: str) -> str:
        dense = self.exact_linear("pooler.dense", pooled)
        return super().score(self.node("Gelu", dense, domain=FUSED))

    def _positions(self, projection: str) -> Array:
        """As (distance, head, width), projected without the adapter, as in training."""
        table = self.weights["deberta.encoder.rel_embeddings.weight"]
        centred = table - table.mean(axis=1, keepdims=True)
        normal = centred / np.sqrt(centred.var(axis=1, keepdims=True) + self.epsilon)
        scale, shift = (self.weights[f"deberta.encoder.LayerNorm.{p}"] for p in ("weight", "bias"))
        weight, bias = (self.weights[f"{projection}.{part}"] for part in ("weight", "bias"))
        projected = (self._buckets.table(normal * scale + shift) @ weight.T + bias) * self._scale
        return np.asarray(projected.reshape(len(projected), -1, self.head_width), np.float32)
