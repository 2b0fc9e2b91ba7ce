"""An exam file's questions, and the account of everything else that it held."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from pipeline.records import Flag, Item


class ProblemKind(StrEnum):
    UNSUPPORTED = "unsupported"
    """A question of a kind that has no options to choose from, such as an essay."""
    UNREAD = "unread"
    KEY = "key problem"
    """The question was read, and its key was not."""
    COUNT_MISMATCH = "count mismatch"


@dataclass(frozen=True, slots=True)
class Problem:
    kind: ProblemKind
    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.place}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Exam:
    path: Path
    items: tuple[Item, ...]
    problems: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()
    """What was guessed or left out on purpose."""

    def summary(self) -> str:
        """A line of totals, then a line for each problem and note."""
        types = Counter(item.question.type for item in self.items)
        kinds = Counter(problem.kind for problem in self.problems)
        figures = sum(Flag.NEEDS_FIGURE in item.question.flags for item in self.items)
        by_type = ", ".join(f"{count} {name}" for name, count in types.items())
        totals = [
            f"{len(self.items)} read ({by_type})",
            f"{sum(item.key is not None for item in self.items)} with a key",
            *([f"{figures} flagged as needing a figure"] if figures else []),
            f"{kinds[ProblemKind.UNSUPPORTED]} unsupported",
            f"{kinds[ProblemKind.UNREAD]} unread",
        ]
        details = [*map(str, self.problems), *(f"note: {note}" for note in self.notes)]
        return "\n  ".join([f"{self.path}: {', '.join(totals)}", *details])
