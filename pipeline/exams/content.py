"""What a file holds, before its drafts are finished."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pipeline.exams.draft import Draft
from pipeline.exams.exam import Problem
from pipeline.words import Words

if TYPE_CHECKING:
    from pipeline.exams.keys.entries import Entry


@dataclass(slots=True)
class Paper:
    drafts: Sequence[Draft] = ()
    problems: list[Problem] = field(default_factory=list)
    notes: list[Words] = field(default_factory=list)
    titles: dict[int, str] = field(default_factory=dict)
    """Each section's heading, by the section's number."""
    cover: str = ""
    """All that stands before the first question."""


@dataclass(frozen=True, slots=True)
class Content:
    paper: Paper
    entries: Sequence[Entry] = ()
    """The keys that the file lists apart from its questions."""
    own_format: bool = False
