"""GenMC as a reader."""

from __future__ import annotations

import threading
from collections.abc import Sequence

import torch

from pipeline.planning.plan import Plan
from pipeline.readers.base import Prompt, Result, Scores, Unread
from pipeline.readers.genmc.backbone import Clue
from pipeline.readers.genmc.network import GenMC
from pipeline.readers.genmc.vocabulary import in_script_of
from pipeline.words import Words


class GenMCReader:
    workers = 1

    def __init__(self, network: GenMC, fingerprint: str, batch_size: int = 1) -> None:
        self.fingerprint, self.batch_size = fingerprint, batch_size
        self._network, self._words = network, network.backbone.vocabulary
        # As an enhancer it is called from the other reader's threads.
        self._lock = threading.RLock()

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        with self._lock:
            return self._network.room(stem, candidates)

    def clue(self, plan: Plan) -> str:
        """The clue alone, which needs no evidence and so can help to find some."""
        with self._lock, torch.inference_mode():
            if not self._can_read(plan) or self.room(plan.stem, plan.candidates) < 0:
                return ""
            _, [clue] = self._network.write_clues([plan.stem])
            return self._shown(plan, clue)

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
                tuple(output.choice[at].tolist()),
                tuple(self._network.entailment(output.features[at])[:, 0].tolist()),
                self._shown(prompt.plan, output.clues[at]) if output.clues else "",
            )
            for at, prompt in enumerate(prompts)
        ]

    def _can_read(self, plan: Plan) -> bool:
        return self._words.represents([plan.topic, *plan.candidates])

    def _shown(self, plan: Plan, clue: Clue) -> str:
        """A statement's stem is our own wording, so its clue says nothing."""
        wording = "".join([plan.stem, *plan.candidates])
        return in_script_of(wording, self._words.text(clue.tokens)) if plan.topic else ""
