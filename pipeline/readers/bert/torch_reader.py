"""BERT-MC on PyTorch: full precision on a CPU, batched half precision on a GPU."""

from __future__ import annotations

from collections.abc import Sequence

import torch

from pipeline.readers.base import Prompt, Scores
from pipeline.readers.bert.encoding import Layout
from pipeline.readers.bert.families import encoder_of, tokenizer_of, trained_network
from pipeline.readers.bert.folder import ModelFolder
from pipeline.readers.bert.network import best_device


class TorchBertReader:
    workers = 1

    def __init__(self, model: ModelFolder, layout: Layout) -> None:
        device, architecture = best_device(), model.architecture
        self._encoder = encoder_of(architecture.family, tokenizer_of(architecture), layout)
        self._network = trained_network(model)
        on_cpu = device.type == "cpu"
        self._network.to(device, torch.float32 if on_cpu else torch.float16).eval()
        # One question already keeps a CPU busy, and alone it cannot be affected by others.
        self.batch_size = 1 if on_cpu else 32
        self.fingerprint = f"bert-{model.fingerprint()}-{layout}-{'fp32' if on_cpu else 'fp16'}"

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return self._encoder.room(stem, candidates)

    def score(self, prompts: Sequence[Prompt]) -> list[Scores]:
        if not prompts:
            return []
        with torch.inference_mode():
            logits = self._network([part for p in prompts for part in self._encoder.encode(p)])
        rows = logits.cpu().split([len(prompt.candidates) for prompt in prompts])
        return [Scores.of_rows(row.tolist()) for row in rows]
