"""What every reader takes and returns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from pipeline.records import Citation


@dataclass(frozen=True, slots=True)
class Prompt:
    stem: str
    candidates: tuple[str, ...]
    evidence: tuple[Citation, ...]


@dataclass(frozen=True, slots=True)
class Scores:
    """Logits for each candidate. They say whether it holds; negation is the selector's job."""

    choice: tuple[float, ...]
    """Trained through a softmax, so only the differences mean anything."""
    entailment: tuple[float, ...]
    """A yes or no for each candidate on its own: above 0 is entailed."""
    clue: str = ""


class Reader(Protocol):
    @property
    def fingerprint(self) -> str:
        """Changes whenever the scores could."""

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        """Tokens left for evidence; negative when the question alone is too long."""

    def score(self, prompts: Sequence[Prompt]) -> list[Scores]: ...
