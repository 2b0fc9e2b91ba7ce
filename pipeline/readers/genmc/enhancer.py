"""GenMC as an enhancer: its scores join another reader's, and the answer carries its clue."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pipeline.readers.base import Prompt, Reader, Result, Scores


class EnhancedReader:
    """A weighted mean keeps the scale that the first reader's calibration was fitted to."""

    def __init__(self, reader: Reader, genmc: Reader, share: float) -> None:
        self._reader, self._genmc, self._share = reader, genmc, share
        self.batch_size, self.workers = reader.batch_size, reader.workers
        self.fingerprint = f"{reader.fingerprint}+{share}*{genmc.fingerprint}"

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return min(self._reader.room(stem, candidates), self._genmc.room(stem, candidates))

    def score(self, prompts: Sequence[Prompt]) -> list[Result]:
        both = zip(self._reader.score(prompts), self._genmc.score(prompts), strict=True)
        return [joined(first, genmc, self._share) for first, genmc in both]


def joined(first: Result, genmc: Result, share: float) -> Result:
    if not isinstance(first, Scores):
        return first
    if not isinstance(genmc, Scores):
        return genmc

    def mean(one: float, other: float) -> float:
        return (1 - share) * one + share * other

    return replace(
        first,
        choice=tuple(map(mean, first.choice, genmc.choice)),
        entailment=tuple(map(mean, first.entailment, genmc.entailment)),
        clue=genmc.clue,
    )
