"""BERT-MC in int8 on ONNX Runtime: the fast path for a CPU. It imports no PyTorch."""

from __future__ import annotations

import logging
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from filelock import FileLock
from numpy.typing import NDArray

from pipeline.files import cache_folder, replacing, write_text
from pipeline.readers.base import Prompt, Scores
from pipeline.readers.base_model import tokenizer_file
from pipeline.readers.bert.encoding import Encoded, Encoder, Layout
from pipeline.readers.bert.folder import ModelFolder

_GRAPH_VERSION = 1
_MOST_WORKERS = 8
_log = logging.getLogger(__name__)


class OnnxBertReader:
    # Activations are quantised by their range in the call, so in a batch one question would move
    # another's scores. A question to each core is also faster than all cores on one question.
    batch_size = 1

    def __init__(self, model: ModelFolder, layout: Layout) -> None:
        name = f"bert-{model.fingerprint()}-int8-v{_GRAPH_VERSION}"
        self.fingerprint = f"{name}-{layout}"
        # One more than the cores, since a worker sometimes waits for Lucene.
        self.workers = min(_cores() + 1, _MOST_WORKERS)
        # A copy, because merely importing the hub's client to find it takes a quarter of a second.
        tokenizer = cache_folder("readers") / f"{name}.tokenizer.json"
        if not tokenizer.is_file():
            write_text(tokenizer, tokenizer_file(model.architecture.base).read_text("utf-8"))
        self._encoder = Encoder(tokenizer, layout)
        self._session = _cached_session(model, cache_folder("readers") / f"{name}.onnx")

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return self._encoder.room(stem, candidates)

    def score(self, prompts: Sequence[Prompt]) -> list[Scores]:
        scores = []
        for prompt in prompts:
            logits = np.concatenate([self._run(part) for part in self._encoder.encode(prompt)])
            scores.append(Scores(tuple(logits[:, 0].tolist()), tuple(logits[:, 1].tolist())))
        return scores

    def _run(self, sequence: Encoded) -> NDArray[np.float32]:
        inputs = {
            "tokens": sequence.tokens[None],
            "positions": sequence.positions[None],
            "segments": sequence.segments[None],
            "marks": sequence.marks[None],
            "bias": sequence.attention_bias()[None, None],
            "evidence_length": np.array([sequence.evidence_length], np.int64),
            "context_length": np.array([sequence.context_length], np.int64),
            "pooling": sequence.pooling(),
        }
        return np.asarray(self._session.run(None, inputs)[0][0])


def _cached_session(model: ModelFolder, file: Path) -> onnxruntime.InferenceSession:
    with FileLock(file.with_suffix(".lock")):
        if file.exists():
            try:
                return _open(file)
            except Exception:  # ONNX Runtime's errors share no narrower base
                _log.warning("The cached reader %s is damaged.", file)
        _log.info("Preparing the fast reader, once; this takes some seconds.")
        from pipeline.readers.bert.onnx_graph import write_graph

        for abandoned in file.parent.glob(f".{file.stem}.*"):
            abandoned.unlink()
        with replacing(file) as scratch:
            write_graph(model, scratch)
        return _open(file)


def _open(file: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Memory plans are kept for each input shape, and hardly two questions share one.
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
