"""What is saved of an exam. A change to these records' fields is a change of the stored format."""

from __future__ import annotations

from dataclasses import dataclass

from pipeline.exams import Problem
from pipeline.records import Item
from pipeline.words import Words


@dataclass(frozen=True, slots=True)
class File:
    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Reading:
    """How the exam's files were read, and what came of it besides the questions."""

    encoding: str | None = None
    first_index: int | None = None
    problems: tuple[Problem, ...] = ()
    notes: tuple[Words, ...] = ()
    dismissed: tuple[Problem, ...] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    """A question on the teacher's list."""

    item: Item
    as_read: Item | None
    """None for one that she added."""
    checked: bool = False
    deleted: bool = False


@dataclass(frozen=True, slots=True)
class Summary:
    id: str
    name: str
    questions: int
    changed: float
    deleted: float | None


@dataclass(frozen=True, slots=True)
class SavedExam:
    id: str
    name: str
    key_name: str | None
    reading: Reading
    entries: dict[int, Entry]
    """In order, by numbers that stay when a question's id is corrected."""
    lessons: tuple[str, ...]
    """Those chosen for it; none means all."""

    @property
    def items(self) -> tuple[Item, ...]:
        return tuple(entry.item for entry in self.entries.values() if not entry.deleted)

    @property
    def checked(self) -> frozenset[str]:
        return frozenset(
            entry.item.question.id
            for entry in self.entries.values()
            if entry.checked and not entry.deleted
        )
