"""A user's own reader, in the place of ours."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from secrets import token_hex
from typing import Protocol

from pipeline.errors import InputError
from pipeline.readers.base import Prompt, Scores
from pipeline.words import Words, verbatim


class Reader(Protocol):
    def score(
        self, question: str, candidates: Sequence[str], evidence: Sequence[str]
    ) -> Sequence[float]:
        """A logit for each candidate: above 0 if it holds. Negation is applied afterwards."""


class OwnReader:
    batch_size = 1
    workers = 1

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._name = type(reader).__qualname__
        # Without a fingerprint nothing says that it is unchanged, so no kept score may be its own.
        self.fingerprint = f"{self._name}-{getattr(reader, 'fingerprint', None) or token_hex(8)}"

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return sys.maxsize

    def score(self, prompts: Sequence[Prompt]) -> list[Scores]:
        return [self._score(prompt) for prompt in prompts]

    def _score(self, prompt: Prompt) -> Scores:
        evidence = [citation.text for citation in prompt.evidence]
        logits = tuple(map(float, self._reader.score(prompt.stem, prompt.candidates, evidence)))
        wanted = len(prompt.candidates)
        if len(logits) != wanted or not all(map(math.isfinite, logits)):
            raise InputError(
                Words(
                    f"The reader returned {logits} for {wanted} candidates.",
                    f"模型對 {wanted} 個候選答案傳回了 {logits}。",
                ),
                verbatim(self._name),
                Words(
                    "Return a finite number for each.",
                    "請對每一個傳回一個有限的數字。",
                    ("reader",),
                ),
            )
        return Scores(logits, logits)
