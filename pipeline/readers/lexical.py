"""The word-overlap baseline. It needs no model."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from pipeline.readers.base import Prompt, Scores
from pipeline.text.overlap import Rarity, terms_of

# Turns a share of 0 to 1 into a logit: a candidate counts as entailed when half of it is found.
_STEEPNESS = 6


class LexicalReader:
    fingerprint = "lexical"
    batch_size = 1
    workers = 1

    def __init__(self, rarity: Rarity) -> None:
        self._rarity = rarity

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return sys.maxsize

    def score(self, prompts: Sequence[Prompt]) -> list[Scores]:
        return [_score(self._rarity, prompt) for prompt in prompts]


def _score(rarity: Rarity, prompt: Prompt) -> Scores:
    passages = [terms_of(citation.text) for citation in prompt.evidence]
    logits = tuple(
        _STEEPNESS * (max(map(wanted.share_in, passages), default=0.0) - 0.5)
        for wanted in rarity.inquiry(prompt.stem, prompt.candidates).candidates
    )
    return Scores(logits, logits)
