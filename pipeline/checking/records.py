"""What a check finds. The records hold all that a report needs, so it needs no index."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from pipeline.records import Answer, Item, Passage
from pipeline.sequences import spooled
from pipeline.words import Words

Marked = tuple[tuple[str, bool], ...]
"""A text in pieces, each with whether it is marked."""


class Finding(StrEnum):
    KEY_CONTRADICTED = "key_contradicted"
    KEY_NOT_STATED = "key_not_stated"
    SEVERAL_RIGHT = "several_right"
    DUPLICATE_OPTIONS = "duplicate_options"
    DUPLICATE_QUESTION = "duplicate_question"
    OUT_OF_SCOPE = "out_of_scope"
    EVIDENCE_CHANGED = "evidence_changed"
    EVIDENCE_REMOVED = "evidence_removed"


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    passage: Passage


@dataclass(frozen=True, slots=True)
class Change:
    old: Sentence
    new: Sentence | None
    """None if the new edition has nothing in its place."""


@dataclass(frozen=True, slots=True)
class Quote:
    label: Words
    pieces: Marked
    passage: Passage | None = None


@dataclass(frozen=True, slots=True)
class Remark:
    finding: Finding | None
    """None for what is worth saying and is no fault, such as that a question has no key."""
    words: Words
    quotes: tuple[Quote, ...] = ()
    doubt: float = 0.0
    """The chance that this alone makes an editor change the question."""


@dataclass(frozen=True, slots=True)
class Checked:
    item: Item
    answer: Answer
    doubt: float
    """The chance that an editor must change the question or its key."""
    remarks: tuple[Remark, ...] = ()
    changes: tuple[Change, ...] = ()
    explanation: tuple[Sentence, ...] = ()
    """The sentences that the answer rests on, the deciding one first."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(dict.fromkeys(remark.finding for remark in self.remarks if remark.finding))


@dataclass(frozen=True, slots=True)
class LessonCoverage:
    lesson: str
    title: str
    questions: tuple[str, ...]
    """The ids of those that rest on it."""
    tested: int
    """The number of paragraphs that they rest on."""
    untested: tuple[Passage, ...]

    @property
    def paragraphs(self) -> int:
        return self.tested + len(self.untested)


@dataclass(frozen=True, slots=True)
class Audit:
    checked: Sequence[Checked]
    """In the bank's order."""
    coverage: tuple[LessonCoverage, ...] = ()

    @property
    def by_doubt(self) -> Sequence[Checked]:
        doubts = [one.doubt for one in self.checked]
        order = sorted(range(len(doubts)), key=lambda at: -doubts[at])
        return spooled(self.checked[at] for at in order)
