"""GenMC as an enhancer: its scores join another reader's, and the answer carries its clue."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pipeline.readers.base import Prompt, Reader, Result, Scores

# Chosen beforehand, not fitted: GenMC is the smaller model and has had less training.
GENMC_SHARE = 0.25


class EnhancedReader:
    """A weighted mean keeps the scale that the first reader's calibration was fitted to."""

    def __init__(self, reader: Reader, genmc: Reader) -> None:
        self._reader, self._genmc = reader, genmc
        self.batch_size, self.workers = reader.batch_size, reader.workers
        self.fingerprint = f"{reader.fingerprint}+{GENMC_SHARE}*{genmc.fingerprint}"

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return min(self._reader.room(stem, candidates), self._genmc.room(stem, candidates))

    def score(self, prompts: Sequence[Prompt]) -> list[Result]:
        return list(map(_join, self._reader.score(prompts), self._genmc.score(prompts)))


def _join(first: Result, genmc: Result) -> Result:
    if not isinstance(first, Scores):
        return first
    if not isinstance(genmc, Scores):
        return genmc
    return replace(
        first,
        choice=tuple(map(_mean, first.choice, genmc.choice)),
        entailment=tuple(map(_mean, first.entailment, genmc.entailment)),
        clue=genmc.clue,
    )


def _mean(first: float, genmc: float) -> float:
    return (1 - GENMC_SHARE) * first + GENMC_SHARE * genmc
