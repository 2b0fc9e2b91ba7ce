"""Where one core's time goes in answering, and how near its arithmetic comes to the peak."""

from __future__ import annotations

import time
import timeit
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper

from pipeline.answering.deciding import decide
from pipeline.answering.prompting import prompt_for
from pipeline.evidence.computed import reckon
from pipeline.evidence.excerpts import DEFAULT_BUDGET
from pipeline.evidence.sources import RetrievedEvidence
from pipeline.index.opened import Index
from pipeline.models.loading import load_model
from pipeline.planning.plan import make_plan
from pipeline.readers.base import Prompt, Scores
from pipeline.readers.bert.encoding import Encoded
from pipeline.readers.bert.families import encoder_of, network_of, tokenizer_of
from pipeline.readers.bert.folder import SHIPPED, open_model
from pipeline.readers.bert.network import Network
from pipeline.records import Item
from pipeline.selection.decision import Method
from pipeline.selection.signs import Signs

_WIDTH = 768


def report_stages(items: Sequence[Item], index_folder: Path) -> list[Prompt]:
    """Print the time of each stage, and return the prompts for the baseline to read too."""
    spent: Counter[str] = Counter()

    @contextmanager
    def stage(name: str) -> Iterator[None]:
        started = time.perf_counter_ns()
        yield
        spent[name] += time.perf_counter_ns() - started

    model, prompts = load_model(runtime="int8"), []
    with Index(index_folder) as index:
        source = RetrievedEvidence(index, model.rarity, model.calibration.ranking)
        for item in items:
            with stage("plan"):
                plan = make_plan(item.question)
            with stage("retrieve"):
                found = source.find(plan)
            with stage("excerpt"):
                prompts.append(prompt_for(model.rarity, plan, found, DEFAULT_BUDGET))
            with stage("network"):
                [scores] = model.reader.score(prompts[-1:])
            assert isinstance(scores, Scores)
            with stage("compute"):
                reckonings = reckon(plan, found)
            with stage("select"):
                signs = Signs(model.rarity, model.precedents, prompts[-1], scores, reckonings)
                decide(model.calibration, signs, scores, Method.DEFAULT)
    times = ", ".join(f"{name} {ns / 1e6 / len(items):.1f}" for name, ns in spent.items())
    print(f"ms a question on one core: {times}")

    shipped = open_model(SHIPPED)
    architecture = shipped.architecture
    encoder = encoder_of(architecture.family, tokenizer_of(architecture), architecture.layout)
    sequences = [sequence for prompt in prompts for sequence in encoder.encode(prompt)]
    operations = _operations(network_of(architecture, shipped.trimming), sequences)
    print(
        f"one core: the network achieves {operations / spent['network']:.0f} GOP/s; "
        f"matrix products peak at {_int8_peak():.0f} in int8 and {_fp32_peak():.0f} in fp32"
    )
    return prompts


def _operations(network: Network, sequences: Sequence[Encoded]) -> int:
    """Of the matrix products that a layer's weights take part in."""
    total = 0
    for depth, layer in enumerate(network.layers):
        attended, neurons = (
            part.dense.in_features for part in (layer.attention.output, layer.output)
        )
        seen = sum(len(sequence.tokens) for sequence in sequences)
        computed = seen - sum(network.starts(depth, sequences))
        total += 4 * _WIDTH * (seen * attended + computed * (attended + neurons))
    return total


def _peak(product: Callable[[], object]) -> float:
    return 2 * 512 * _WIDTH**2 / min(timeit.repeat(product, number=1, repeat=50)) / 1e9


def _fp32_peak() -> float:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    rows, weight = torch.randn(512, _WIDTH), torch.randn(_WIDTH, _WIDTH)
    peak = _peak(lambda: rows @ weight)
    torch.set_num_threads(threads)
    return peak


def _int8_peak() -> float:
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["rows", "weight"], ["product"])],
        "peak",
        [helper.make_tensor_value_info("rows", TensorProto.UINT8, [512, _WIDTH])],
        [helper.make_tensor_value_info("product", TensorProto.INT32, [512, _WIDTH])],
        [numpy_helper.from_array(np.ones((_WIDTH, _WIDTH), np.int8), "weight")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    rows = np.ones((512, _WIDTH), np.uint8)
    return _peak(lambda: session.run(None, {"rows": rows}))
