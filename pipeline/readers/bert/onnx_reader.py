"""BERT-MC in int8 on ONNX Runtime: the fast path for a CPU. It imports no PyTorch."""

from __future__ import annotations

import json
import logging
import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from filelock import FileLock
from numpy.typing import NDArray

from pipeline.files import cache_folder, write_text
from pipeline.readers.base import Prompt, Scores
from pipeline.readers.bert.distances import Distances
from pipeline.readers.bert.encoding import Encoded, Layout
from pipeline.readers.bert.families import encoder_of
from pipeline.readers.bert.folder import Family, ModelFolder
from pipeline.words import Words

_GRAPH_VERSION = 5
_MOST_WORKERS = 8
_log = logging.getLogger(__name__)


class OnnxBertReader:
    # A question to each core is faster than all cores on one question.
    batch_size = 1

    def __init__(self, model: ModelFolder, layout: Layout) -> None:
        name, family = (
            f"bert-{model.fingerprint()}-int8-v{_GRAPH_VERSION}",
            model.architecture.family,
        )
        self.fingerprint = f"{name}-{layout}"
        # One more than the cores, since a worker sometimes waits for Lucene.
        self.workers = min(_cores() + 1, _MOST_WORKERS)
        self._session = _cached_session(model, cache_folder("readers") / f"{name}.onnx")
        notes = self._session.get_modelmeta().custom_metadata_map
        self._encoder = encoder_of(family, notes["tokenizer"], layout)
        self._distances = (
            Distances(json.loads(notes["config"]), coarse=model.architecture.trimmed)
            if family is Family.DEBERTA
            else None
        )

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return self._encoder.room(stem, candidates)

    def score(self, prompts: Sequence[Prompt]) -> list[Scores]:
        return [
            Scores.of_rows([row for part in self._encoder.encode(p) for row in self._run(part)])
            for p in prompts
        ]

    def _run(self, sequence: Encoded) -> list[list[float]]:
        inputs = self._positions(sequence) | {
            "tokens": sequence.tokens[None],
            "marks": sequence.marks[None],
            "bias": sequence.attention_bias()[None, None],
            "evidence_length": np.array([sequence.evidence_length], np.int64),
            "context_length": np.array([sequence.context_length], np.int64),
            "pooling": sequence.pooling(),
        }
        return list(self._session.run(None, inputs)[0][0].tolist())

    def _positions(self, sequence: Encoded) -> dict[str, NDArray[Any]]:
        if self._distances is None:
            return {"positions": sequence.positions[None], "segments": sequence.segments[None]}
        used, places = self._distances.between(sequence.positions)
        return {
            "first_distance": np.array([used.start], np.int64),
            "last_distance": np.array([used.stop], np.int64),
            "distances": places.astype(np.int32)[None, None],
        }


def _cached_session(model: ModelFolder, file: Path) -> onnxruntime.InferenceSession:
    # Damaged weights still load, and only give other scores.
    checksum, parts = file.with_suffix(".crc"), (file, file.with_suffix(".weights"))
    with FileLock(file.with_suffix(".lock")):
        if not (
            all(map(Path.exists, (checksum, *parts)))
            and checksum.read_bytes() == _crc(parts).encode()
        ):
            _log.info(
                Words(
                    "Preparing the fast reader, once; this takes some seconds.",
                    "正在準備模型，只需要做這一次，請稍候。",
                )
            )
            from pipeline.readers.bert.onnx_graph import write_graph

            for stale in (checksum, *parts):
                stale.unlink(missing_ok=True)
            write_graph(model, *parts)
            write_text(checksum, _crc(parts))
        return _open(file)


def _crc(files: Sequence[Path]) -> str:
    total = 0
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(1 << 20):
                total = zlib.crc32(block, total)
    return str(total)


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
