"""What answering and checking give. Each can be shown and downloaded with no index open."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from pipeline.checking.records import Audit
from pipeline.records import Answer, Item, Passage
from pipeline.reports.answers.files import write_answers
from pipeline.reports.answers.lessons import lessons_around
from pipeline.reports.answers.page import answer_view
from pipeline.reports.answers.record import answer_to_json
from pipeline.reports.checks.banks import Bank
from pipeline.reports.checks.files import write_audit
from pipeline.reports.checks.page import check_view
from pipeline.reports.checks.record import check_to_json, coverage_to_json
from pipeline.reports.presentation import Presentation
from pipeline.words import Language

LessonOf = Callable[[Passage], Sequence[Passage]]


class Task(StrEnum):
    ANSWERS = "answers"
    CHECK = "check"


@dataclass(frozen=True, slots=True)
class Answered:
    pairs: tuple[tuple[Item, Answer], ...]
    paragraphs: tuple[Passage, ...]
    """Those that are cited and those around them, each once."""

    @classmethod
    def of(cls, pairs: Sequence[tuple[Item, Answer]], lesson_of: LessonOf) -> Answered:
        around = {each for lesson in lessons_around(pairs, lesson_of).values() for each in lesson}
        return cls(tuple(pairs), tuple(sorted(around, key=lambda p: (p.document, p.number))))

    def to_json(self, language: Language) -> dict[str, Any]:
        return {"answers": [answer_to_json(*pair) for pair in self.pairs]}

    def view(self, presentation: Presentation) -> str:
        return answer_view(self.pairs, lessons_around(self.pairs, self._lesson_of()), presentation)

    def write(self, path: Path, presentation: Presentation) -> None:
        write_answers(path, self.pairs, self._lesson_of(), presentation)

    def _lesson_of(self) -> LessonOf:
        lessons = defaultdict(list)
        for paragraph in self.paragraphs:
            lessons[paragraph.document].append(paragraph)
        return lambda passage: lessons[passage.document]


@dataclass(frozen=True, slots=True)
class Audited:
    audit: Audit

    def to_json(self, language: Language) -> dict[str, Any]:
        checks = [check_to_json(checked, language) for checked in self.audit.by_doubt]
        return {"checks": checks, "coverage": coverage_to_json(self.audit)}

    def view(self, presentation: Presentation) -> str:
        return check_view(self.audit, presentation)

    def write(self, path: Path, presentation: Presentation, banks: Sequence[Bank] = ()) -> None:
        write_audit(path, self.audit, presentation, banks)


Result = Answered | Audited
RESULTS: dict[Task, type[Result]] = {Task.ANSWERS: Answered, Task.CHECK: Audited}
