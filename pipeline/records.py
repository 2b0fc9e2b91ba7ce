"""The frozen records that pass between the stages."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from string import ascii_uppercase

from pipeline.text.folding import bare
from pipeline.words import NOTHING, Words

LETTERS = ascii_uppercase


class QuestionType(StrEnum):
    SINGLE = "single"
    MULTIPLE = "multiple"
    TRUE_FALSE = "true_false"
    FILL_IN = "fill_in"


class Source(StrEnum):
    """Where a passage comes from."""

    TEXTBOOK = "textbook"
    WIKIPEDIA = "wikipedia"
    GOLD = "gold"
    EXAM = "exam"


class Flag(StrEnum):
    """Something about a question or its answer that a person should look at."""

    NEEDS_FIGURE = "needs_figure"
    NOT_COVERED = "not_covered"
    DISAGREES_WITH_KEY = "disagrees_with_key"
    LOW_CONFIDENCE = "low_confidence"
    NO_EVIDENCE = "no_evidence"
    TOO_LONG = "too_long"
    ORDERING = "ordering"
    READER_FAILED = "reader_failed"


class Rule(StrEnum):
    """The selector's reason for an answer."""

    HIGHEST = "highest"
    NEGATION = "negation"
    ALL_OF_THE_ABOVE = "all_of_the_above"
    NONE_OF_THE_ABOVE = "none_of_the_above"
    COMBINATION = "combination"
    EACH_OPTION = "each_option"
    TRUE_FALSE = "true_false"
    FILL_IN = "fill_in"
    LANGUAGE_MODEL = "language_model"
    ABSTAINED = "abstained"


class Basis(StrEnum):
    """What an answer rests on."""

    TEXTBOOK = "textbook"
    PASSAGE = "passage"
    WIKIPEDIA = "wikipedia"
    GENERAL_KNOWLEDGE = "general_knowledge"


class Verdict(StrEnum):
    """What the evidence says of a claim."""

    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    NOT_STATED = "not_stated"


@dataclass(frozen=True, slots=True)
class Question:
    """What a pupil sees. It never holds the key, so no stage can leak it."""

    id: str
    stem: str
    options: tuple[str, ...] = ()
    type: QuestionType = QuestionType.SINGLE
    passage: str = ""
    negated: bool | None = None
    """None leaves it to detection."""
    flags: tuple[Flag, ...] = ()
    figures: tuple[bytes, ...] = field(default=(), repr=False)
    """Pictures cut from the paper, as PNG files. They are shown, and never read."""
    labels: tuple[str, ...] = field(default=(), compare=False)
    """What the paper calls its options, such as ①②③④, where that is not A, B, C."""

    def label(self, letter: str) -> str:
        """An option's name for a person. Keys and answers always hold its letter."""
        return self.labels[LETTERS.index(letter)] if self.labels else letter

    def bracketed(self, letter: str) -> str:
        """As it stands before its option: (A), or ① which needs no brackets."""
        label = self.label(letter)
        return label if "①" <= label <= "⑳" else f"({label})"


@dataclass(frozen=True, slots=True)
class Key:
    """The answers that score: "C", "AC" (letters in order), "T", "F" or a blank's text.

    With none at all, the question is voided.
    """

    accepted: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Item:
    """A question with what its author knows about it."""

    question: Question
    key: Key | None = None
    lesson: str = ""
    evidence: tuple[str, ...] | None = None
    """Gold evidence. Empty: none exists. None: not annotated."""
    explanation: str = ""
    own_fields: tuple[tuple[str, object], ...] = field(default=(), compare=False)
    """The fields of a JSON record that are the user's own, which the output keeps."""
    row: tuple[str, int] | None = field(default=None, compare=False)
    """In a table, the sheet's name and the row (from 1) where the question starts."""

    def grade(self, answer: str | None) -> bool | None:
        """Whether the answer scores; None when the question has no key or was voided."""
        if self.key is None or not self.key.accepted:
            return None
        if self.question.type is QuestionType.FILL_IN and answer is not None:
            return bare(answer) in map(bare, self.key.accepted)
        return answer in self.key.accepted


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph of a lesson or an article, as its author wrote it."""

    source: Source
    document: str
    text: str
    number: int = 0
    """Its place in the document, from 0."""
    title: str = ""
    file: str = ""
    page: int | None = None
    url: str = ""

    @property
    def id(self) -> str:
        return f"{self.source}:{self.document}:{self.number}"


@dataclass(frozen=True, slots=True)
class Hit:
    """A passage that a search found."""

    passage: Passage
    score: float
    """On the searcher's own scale, such as BM25. Only one search's scores can be compared."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """A passage, and the chance that it is evidence for a question."""

    passage: Passage
    chance: float
    by_claim: tuple[float, ...] = ()
    """The chance for each claim, where each was searched for on its own."""

    def chance_for(self, claim: int) -> float:
        return self.by_claim[claim] if self.by_claim else self.chance


@dataclass(frozen=True, slots=True)
class Citation:
    """The part of a passage that the reader saw."""

    passage: Passage
    text: str
    relevance: float = 1.0
    """The chance that the passage is evidence for the question."""
    support: str = ""
    """The sentence of `text` that decides the answer; set on one citation at most."""


@dataclass(frozen=True, slots=True)
class Judgment:
    """What the evidence says of one option, taken with its stem, or of a statement."""

    verdict: Verdict
    supported: float = 0.0
    contradicted: float = 0.0
    """The chances of those two verdicts; what is left is the chance of "not stated"."""
    support: str = ""
    """The sentence that supports or contradicts it."""
    passage: Passage | None = None
    """Where that sentence stands."""


@dataclass(frozen=True, slots=True)
class Answer:
    id: str
    answer: str | None
    """As a key is written; None when the system abstains, and then `reason` says why."""
    scores: tuple[float, ...]
    """For each option, the chance that it is right; (true, false) for a statement."""
    confidence: float
    rule: Rule
    evidence: tuple[Citation, ...] = ()
    flags: tuple[Flag, ...] = ()
    negated: bool = False
    reason: Words = NOTHING
    clue: str = ""
    basis: Basis = Basis.GENERAL_KNOWLEDGE
    judgments: tuple[Judgment, ...] = ()
    """One for each option, or one for a statement or a blank."""
