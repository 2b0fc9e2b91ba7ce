"""What every reader takes and returns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from pipeline.planning.plan import Plan
from pipeline.records import Citation, Flag
from pipeline.words import Words


@dataclass(frozen=True, slots=True)
class Prompt:
    plan: Plan
    evidence: tuple[Citation, ...]
    by_claim: tuple[tuple[Citation, ...], ...] = ()
    """Where claims are read apart, the part of the evidence that bears on each."""

    def evidence_for(self, candidate: int) -> tuple[Citation, ...]:
        ordinary = self.plan.ordinary
        if self.by_claim and candidate in ordinary:
            return self.by_claim[ordinary.index(candidate)]
        # The words "none of the above" are in no book.
        return () if self.by_claim and candidate < len(self.plan.roles) else self.evidence

    @property
    def stem(self) -> str:
        return self.plan.stem

    @property
    def candidates(self) -> tuple[str, ...]:
        return self.plan.candidates


@dataclass(frozen=True, slots=True)
class Scores:
    """Logits for each candidate. They say whether it holds; negation is the selector's job."""

    choice: tuple[float, ...]
    """Trained through a softmax, so only the differences mean anything."""
    entailment: tuple[float, ...]
    """A yes or no for each candidate on its own: above 0 is entailed."""
    clue: str = ""
    supported: tuple[float, ...] = ()
    contradicted: tuple[float, ...] = ()
    """What the evidence says, each against "not stated". Not every reader can tell."""

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[float]]) -> Scores:
        """From a network's row for each candidate: choice and entailment, then any verdicts."""
        choice, entailment, *verdicts = zip(*rows, strict=True)
        return cls(choice, entailment, "", *verdicts)


@dataclass(frozen=True, slots=True)
class Reply:
    """A language model's reply: the answer itself, where other readers give scores."""

    answer: str
    confidence: float
    support: str = ""
    """The sentence that it says it took from the evidence, which it may have made up."""
    measured: bool = False
    """Whether the confidence comes from log-probabilities, and not from the model's own word."""
    chances: tuple[float, ...] = ()
    """For each letter, where log-probabilities give them."""


@dataclass(frozen=True, slots=True)
class Unread:
    """A prompt that could not be scored. Its question is flagged, never guessed."""

    reason: Words
    flag: Flag = Flag.READER_FAILED


Result = Scores | Reply | Unread


class Reader(Protocol):
    @property
    def batch_size(self) -> int:
        """How many prompts `score` likes to be given."""

    @property
    def workers(self) -> int:
        """How many threads may usefully call `score` at once."""

    @property
    def fingerprint(self) -> str:
        """Changes whenever the scores could."""

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        """Tokens left for evidence; negative when the question alone is too long."""

    def score(self, prompts: Sequence[Prompt]) -> Sequence[Result]: ...
