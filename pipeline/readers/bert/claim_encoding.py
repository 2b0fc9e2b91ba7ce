"""Prompts as the input of a DeBERTa that was pretrained to judge a claim against a text."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pipeline.readers.base import Prompt
from pipeline.readers.bert.encoding import Encoded, Encoder, Layout
from pipeline.readers.bert.marks import candidate_marks, context_marks
from pipeline.records import Citation, Source

_WORD_START = "▁"


@dataclass(frozen=True, slots=True)
class EncodedClaims(Encoded):
    """Evidence, stem and candidates, and last a [CLS] for each candidate, at position 0.

    With one candidate this is the pretraining's own input, in another order.
    """

    @property
    def context_length(self) -> int:
        return len(self.tokens) - self._candidates

    @property
    def evidence_length(self) -> int:
        # A claim that is read alone is short enough to have its evidence computed throughout.
        return int((self.segments == 0).sum()) if self._candidates > 1 else 0

    @property
    def _candidates(self) -> int:
        return int(self.owners[-1])

    def attention_bias(self) -> NDArray[np.float32]:
        """A candidate sees the context and itself; the context sees the candidates' average."""
        shared = self.owners == 0
        visible = shared[None, :] | (self.owners[:, None] == self.owners[None, :])
        hidden = np.where(shared, -math.log(self._candidates), -1e4)[:, None]
        return np.where(visible, 0, hidden).astype(np.float32)

    def pooling(self) -> NDArray[np.float32]:
        return np.eye(self._candidates, dtype=np.float32)


class ClaimEncoder(Encoder):
    """[CLS] textbook [SEP] wikipedia [SEP] stem candidate [SEP]"""

    def encode(self, prompt: Prompt) -> list[Encoded]:
        plan = prompt.plan
        stem = self._ids(plan.affirmed_stem)
        candidates = [self._ids(text, continuing=bool(stem)) for text in plan.candidates]
        if self.layout is Layout.ONE_PASS and not plan.apart:
            return [self._claims(self._evidence(prompt.evidence), stem, candidates)]
        return [
            self._claims(self._evidence(prompt.evidence_for(place)), stem, [candidate])
            for place, candidate in enumerate(candidates)
        ]

    def _ids(self, text: str, *, continuing: bool = False) -> list[int]:
        ids = super()._ids(text)
        bare_start = ids[:1] == [self._tokenizer.token_to_id(_WORD_START)]
        return ids[1:] if continuing and bare_start else ids

    def _evidence(self, evidence: Sequence[Citation]) -> list[int]:
        textbook, wikipedia = (
            self._ids(
                "".join(c.text for c in evidence if (c.passage.source is Source.WIKIPEDIA) is side)
            )
            for side in (False, True)
        )
        return (
            [*textbook, self._sep, *wikipedia] if textbook and wikipedia else textbook + wikipedia
        )

    def _claims(
        self, evidence: list[int], stem: list[int], candidates: list[list[int]]
    ) -> EncodedClaims:
        tokens = [*evidence, self._sep, *stem]
        context = len(tokens)
        marks = context_marks(evidence, stem)[1:-1]
        positions, owners = list(range(1, context + 1)), [0] * context
        for owner, (candidate, own) in enumerate(
            zip(candidates, candidate_marks(evidence, stem, candidates), strict=True), start=1
        ):
            tokens += [*candidate, self._sep]
            marks += own
            # Every candidate starts at the same position, so their order cannot matter.
            positions += range(context + 1, context + 1 + len(own))
            owners += [owner] * len(own)
        count = len(candidates)
        columns = np.array(
            [
                tokens + [self._cls] * count,
                positions + [0] * count,
                np.arange(len(tokens) + count) > len(evidence),
                marks + [0] * count,
                owners + list(range(1, count + 1)),
            ],
            dtype=np.int64,
        )
        return EncodedClaims(
            columns[0], columns[1], columns[2], columns[3], columns[4], self.layout
        )
