"""The dev sets and probes, each with the index that it is answered from."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pipeline.evidence.sources import Searchable
from pipeline.exams import read_exam
from pipeline.files import json_lines, write_text
from pipeline.index.build import build_index
from pipeline.index.opened import Index
from pipeline.records import Hit, Item, Key, Question, QuestionType, Source
from pipeline.text.folding import sentences
from pipeline.training.calibration.question_sets import (
    GOLD,
    RETRIEVED,
    STATEMENTS,
    QuestionSet,
    derived_statements,
)

ORIGINAL, REVISED, KINDS, TEACHER = "original", "revised", "kinds", "teacher"
GRADE_3, JUNIOR, ABSENT, OFFICIAL = "grade 3", "junior", "lesson absent", "official papers"
COMPARED = (RETRIEVED, GRADE_3, JUNIOR)


def records(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def revised_lessons(data: Path, edits: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    lessons = {lesson["id"]: lesson for lesson in records(data / "ssqa/lessons/dev.jsonl")}
    for edit in edits:
        paragraphs, at = lessons[edit["lesson"]]["paragraphs"], edit["paragraph"]
        paragraphs[at] = paragraphs[at].replace(edit["old"], edit["new"])
    return list(lessons.values())


def question_sets(data: Path, folder: Path, stack: ExitStack) -> list[QuestionSet]:
    """The indexes are built in `folder`, and stay open until `stack` closes."""

    def index(name: str, *textbooks: Path, wikipedia: Sequence[Path] = ()) -> Index:
        build_index(folder / name, textbooks, wikipedia)
        return stack.enter_context(Index(folder / name))

    edits, articles = records(data / "probes/edits.jsonl"), [data / "wikipedia/articles.jsonl"]
    editions = [revised_lessons(data, []), revised_lessons(data, edits)]
    write_text(folder / "revised.jsonl", "".join(json_lines(editions[1])))
    ssqa = index("ssqa", data / "ssqa/lessons", wikipedia=articles)
    revised = index(
        "revised", folder / "revised.jsonl", data / "ssqa/lessons/train.jsonl", wikipedia=articles
    )
    teacher = index("teacher", data / "probes/invented-lessons.jsonl", data / "textbooks")
    junior = index("junior", data / "school/junior-notes.jsonl")
    gkmc = index("gkmc", data / "gkmc/lessons.jsonl")

    dev = _keyed(data / "ssqa/dev.jsonl")
    annotated = [item for item in dev if item.evidence]
    before, after = (list(_statements(edits, editions[at], bool(at))) for at in (0, 1))
    papers = [
        *_keyed(data / "exams/cap-111S-social.pdf", data / "exams/cap-111S-key.pdf"),
        *_keyed(data / "exams/gsat-114-social.txt"),
    ]
    return [
        QuestionSet(ORIGINAL, before, ssqa, ranks=True),
        QuestionSet(REVISED, after, revised),
        QuestionSet("edits withheld", before, ssqa, withheld=True),
        QuestionSet(KINDS, _keyed(data / "probes/kinds.jsonl"), ssqa, ranks=True),
        QuestionSet(TEACHER, _keyed(data / "probes/teacher-paper.jsonl"), teacher, ranks=True),
        QuestionSet(GRADE_3, _keyed(data / "school/grade3-dev.jsonl"), ssqa),
        QuestionSet(JUNIOR, _keyed(data / "school/junior-dev.jsonl"), junior),
        QuestionSet(GOLD, annotated, None),
        QuestionSet(RETRIEVED, dev, ssqa, ranks=True),
        QuestionSet(ABSENT, annotated, gkmc, ranks=True),
        QuestionSet(STATEMENTS, list(derived_statements(annotated))[::3], ssqa),
        QuestionSet(OFFICIAL, papers, junior),
    ]


def wikipedia_sets(
    usual: Sequence[QuestionSet], data: Path, folder: Path, stack: ExitStack
) -> Iterator[QuestionSet]:
    """Three sets without Wikipedia, and the same with every article of the sample."""
    build_index(folder / "articles", [], [data / "wikipedia"])
    articles = stack.enter_context(Index(folder / "articles"))
    for one in usual:
        if one.name in COMPARED and one.index:
            both = replace(one, index=_Beside(one.index, articles), ranks=False, only_measured=True)
            yield replace(both, name=f"{one.name} without", sources=[Source.TEXTBOOK])
            yield replace(both, name=f"{one.name} with")


@dataclass(frozen=True, slots=True)
class _Beside:
    textbooks: Searchable
    articles: Searchable

    def search(self, source: Source, query: str, k: int) -> list[Hit]:
        index = self.articles if source is Source.WIKIPEDIA else self.textbooks
        return index.search(source, query, k)


def field(item: Item, name: str) -> str:
    return str(dict(item.own_fields).get(name, ""))


def _keyed(file: Path, key: Path | None = None) -> list[Item]:
    """Without a lesson, the questions of one paper or group share a fold."""
    return [
        replace(
            item,
            question=replace(item.question, id=f"{file.stem}:{item.question.id}"),
            lesson=item.lesson or field(item, "paper") or field(item, "group"),
        )
        for item in read_exam(file, key=key).items
        if item.key and item.key.accepted
    ]


def _statements(
    edits: Sequence[dict[str, Any]], lessons: Sequence[dict[str, Any]], revised: bool
) -> Iterator[Item]:
    paragraphs = {lesson["id"]: lesson["paragraphs"] for lesson in lessons}
    for edit in edits:
        text = paragraphs[edit["lesson"]][edit["paragraph"]]
        words = edit["new" if revised else "old"]
        yield Item(
            Question(edit["id"], edit["statement"], type=QuestionType.TRUE_FALSE),
            Key(("T" if (edit["answer_original"] == "T") != revised else "F",)),
            edit["lesson"],
            tuple(sentence for sentence in sentences(text) if words in sentence) or (text,),
            own_fields=(("kind", edit["kind"]),),
        )
