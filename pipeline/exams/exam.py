"""An exam file's questions, and the account of everything else that it held."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from pipeline.records import Flag, Item, QuestionType
from pipeline.words import NOTHING, Words, joined, verbatim


class ProblemKind(StrEnum):
    UNSUPPORTED = "unsupported"
    """A question of a kind that the product does not answer, such as an essay."""
    UNREAD = "unread"
    KEY = "key problem"
    """The question was read, and its key was not."""
    COUNT_MISMATCH = "count mismatch"

    @property
    def words(self) -> Words:
        return Words(self.value, _CHINESE[self])


_CHINESE: dict[StrEnum, str] = {
    ProblemKind.UNSUPPORTED: "題型不支援",
    ProblemKind.UNREAD: "無法讀取",
    ProblemKind.KEY: "答案有問題",
    ProblemKind.COUNT_MISMATCH: "題數不符",
    QuestionType.SINGLE: "單選",
    QuestionType.MULTIPLE: "多選",
    QuestionType.TRUE_FALSE: "是非",
    QuestionType.FILL_IN: "填充",
}
_NOTE = Words("note", "附註")


@dataclass(frozen=True, slots=True)
class Problem:
    kind: ProblemKind
    place: Words
    reason: Words
    ids: tuple[str, ...] = ()
    """Of the questions that it is about, where those are known."""

    @property
    def words(self) -> Words:
        return labelled(self.kind.words, self.place, self.reason)

    def __str__(self) -> str:
        return str(self.words)


@dataclass(frozen=True, slots=True)
class Exam:
    path: Path
    """As its user knows the file, which for an upload is only a name."""
    items: Sequence[Item]
    problems: tuple[Problem, ...] = ()
    notes: tuple[Words, ...] = ()
    """What was guessed or left out on purpose."""

    def summary(self) -> Words:
        """A line of totals, then a line for each problem and note."""
        lines = [labelled(verbatim(self.path), self._totals())]
        lines += (problem.words for problem in self.problems)
        lines += (labelled(_NOTE, note) for note in self.notes)
        return joined(lines, "\n  ", "\n  ")

    def _totals(self) -> Words:
        types = Counter(item.question.type for item in self.items)
        kinds = Counter(problem.kind for problem in self.problems)
        keyed = sum(item.key is not None for item in self.items)
        figures = sum(Flag.NEEDS_FIGURE in item.question.flags for item in self.items)
        by_type = joined(Words(f"{n} {name}", f"{_CHINESE[name]} {n}") for name, n in types.items())
        read = len(self.items)
        totals = [
            Words(f"{read} read ({by_type})", f"讀到 {read} 題（{by_type.chinese}）"),
            Words(f"{keyed} with a key", f"{keyed} 題有答案"),
            Words(f"{figures} flagged as needing a figure", f"{figures} 題需要看圖表")
            if figures
            else NOTHING,
        ]
        for kind in (ProblemKind.UNSUPPORTED, ProblemKind.UNREAD):
            totals.append(Words(f"{kinds[kind]} {kind}", f"{kinds[kind]} 題{_CHINESE[kind]}"))
        return joined(totals)


def labelled(*parts: Words) -> Words:
    """Each part introduces the next, as in "line 3: no options were found"."""
    return joined(parts, ": ", "：")
