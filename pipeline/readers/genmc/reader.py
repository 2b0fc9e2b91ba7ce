"""GenMC as a reader, and as the writer of clues."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence

import torch

from pipeline.planning.plan import Plan
from pipeline.readers.base import Prompt, Result, Scores, Unread
from pipeline.readers.genmc.choosing import ChoosingGenMC
from pipeline.readers.genmc.decoding import DecodingGenMC
from pipeline.readers.genmc.folder import Generator, Trained
from pipeline.readers.genmc.network import GenMC
from pipeline.records import Evidence
from pipeline.words import Words


def open_network(trained: Trained) -> GenMC:
    """Ready to answer, and no longer to train."""
    design = trained.design
    network = (ChoosingGenMC if design.generator is Generator.TERMS else DecodingGenMC)(design)
    network.load(trained)
    network.merge_adapters()
    return network


class GenMCReader:
    workers = 1

    def __init__(self, network: GenMC, fingerprint: str, batch_size: int = 1) -> None:
        self.fingerprint, self.batch_size = fingerprint, batch_size
        self._network = network
        # As an enhancer it is called from the other reader's threads.
        self._lock = threading.RLock()

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        with self._lock:
            return self._network.room(stem, candidates)

    def clue(self, plan: Plan, look_up: Callable[[], Sequence[Evidence]]) -> str:
        with self._lock, torch.inference_mode():
            if not self._can_read(plan) or self.room(plan.stem, plan.candidates) < 0:
                return ""
            return self._network.clue(plan, look_up)

    def score(self, prompts: Sequence[Prompt]) -> list[Result]:
        base = self._network.design.base
        unread = Unread(
            Words(
                f"The tokenizer of {base} cannot represent this question's language; use a model "
                "trained on another backbone.",
                f"{base} 的斷詞器無法表示這一題的語言；請改用以其他基礎模型訓練的模型。",
            )
        )
        with self._lock, torch.inference_mode():
            readable = [prompt for prompt in prompts if self._can_read(prompt.plan)]
            scores = iter(self._score(readable) if readable else ())
            return [next(scores) if self._can_read(p.plan) else unread for p in prompts]

    def _score(self, prompts: Sequence[Prompt]) -> list[Scores]:
        output = self._network(prompts)
        return [
            Scores(
                tuple(choice.tolist()),
                tuple(self._network.entailment(features)[:, 0].tolist()),
                prompt.plan.clue,
            )
            for prompt, choice, features in zip(
                prompts, output.choice, output.features, strict=True
            )
        ]

    def _can_read(self, plan: Plan) -> bool:
        return self._network.vocabulary.represents([plan.topic, *plan.candidates])
