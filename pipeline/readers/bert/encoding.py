"""Prompts as BERT's input, in either layout. Training and every runtime share this."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from pipeline.readers.base import Prompt
from pipeline.readers.bert.marks import candidate_marks, context_marks
from pipeline.records import Source
from pipeline.text.folding import fold

MAX_POSITIONS = 512


class Layout(StrEnum):
    ONE_PASS = "one-pass"
    PER_OPTION = "per-option"


@dataclass(frozen=True, slots=True)
class Encoded:
    """One sequence: the context (evidence and stem), then candidates."""

    tokens: NDArray[np.int64]
    positions: NDArray[np.int64]
    segments: NDArray[np.int64]
    marks: NDArray[np.int64]
    owners: NDArray[np.int64]
    """0 for the context, and n for the nth candidate."""
    layout: Layout

    @property
    def context_length(self) -> int:
        return int((self.owners == 0).sum())

    @property
    def evidence_length(self) -> int:
        return int((self.segments == 0).sum())

    def attention_bias(self) -> NDArray[np.float32]:
        """In one pass a candidate is seen only by itself, so no other can change its score."""
        visible = (self.owners == 0)[None, :] | (self.owners[:, None] == self.owners[None, :])
        return np.where(visible | (self.layout is Layout.PER_OPTION), 0, -1e4).astype(np.float32)

    def pooling(self) -> NDArray[np.float32]:
        """Weights that average the tokens after the context into one row for each candidate."""
        owners = self.owners[self.context_length :]
        members = np.arange(1, owners[-1] + 1)[:, None] == owners[None, :]
        return (members / members.sum(axis=1, keepdims=True)).astype(np.float32)


class Encoder:
    """[CLS] textbook [SEP] wikipedia [SEP] stem [SEP] candidate [SEP] candidate [SEP] ..."""

    def __init__(self, tokenizer: str, layout: Layout) -> None:
        self.layout = layout
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # A "[SEP]" typed in an exam is text, not a separator.
        self._tokenizer.encode_special_tokens = True
        self._cls, self._sep = self._tokenizer.encode("").ids

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        longest = max(len(self._ids(candidate)) for candidate in candidates)
        return MAX_POSITIONS - len(self._ids(stem)) - longest - 5

    def encode(self, prompt: Prompt) -> list[Encoded]:
        """One sequence for all the candidates, or one for each."""
        evidence, stem = self._fuse(prompt), self._ids(prompt.stem)
        candidates = [self._ids(candidate) for candidate in prompt.candidates]
        if self.layout is Layout.ONE_PASS:
            return [self._sequence(evidence, stem, candidates)]
        return [self._sequence(evidence, stem, [candidate]) for candidate in candidates]

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(fold(text), add_special_tokens=False).ids)

    def _fuse(self, prompt: Prompt) -> list[int]:
        textbook: list[int] = []
        wikipedia: list[int] = []
        for citation in prompt.evidence:
            side = wikipedia if citation.passage.source is Source.WIKIPEDIA else textbook
            side += self._ids(citation.text)
        return [*textbook, self._sep, *wikipedia] if wikipedia else textbook

    def _sequence(
        self, evidence: list[int], stem: list[int], candidates: list[list[int]]
    ) -> Encoded:
        tokens = [self._cls, *evidence, self._sep, *stem, self._sep]
        marks, context = context_marks(evidence, stem), len(tokens)
        positions, owners = list(range(context)), [0] * context
        for owner, (candidate, own) in enumerate(
            zip(candidates, candidate_marks(evidence, stem, candidates), strict=True), start=1
        ):
            tokens += [*candidate, self._sep]
            marks += own
            # Every candidate starts at the same position, so their order cannot matter.
            positions += range(context, context + len(own))
            owners += [owner] * len(own)
        segments = np.arange(len(tokens)) >= len(evidence) + 2
        columns = np.array([tokens, positions, segments, marks, owners], dtype=np.int64)
        return Encoded(columns[0], columns[1], columns[2], columns[3], columns[4], self.layout)
